# packaging/release.py runs this, with the version and the flags in packaging/goflags.
version: 2
project_name: autogate

builds:
  - &program
    id: autogate
    main: ./cmd/autogate
    binary: autogate
    env: [CGO_ENABLED=0]
    ldflags: ["-s -w -X github.com/autogate/autogate/internal/cli.release={{ .Version }}"]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
  - <<: *program
    id: autogate-hook
    main: ./cmd/autogate-hook
    binary: autogate-hook

# Snapshot mode publishes nothing and needs no tag.
snapshot:
  version_template: "{{ .Env.AUTOGATE_VERSION }}"

# The hook looks for autogate beside itself, so every package holds both.
archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, README.md, CHANGELOG.md, docs/*.*, docs/hosts/*]
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: &description Permission gate for coding agents
    maintainer: The autogate authors
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/autogate/copyright }

homebrew_casks:
  - description: *description
    skip_upload: true
    repository: { owner: unpublished, name: unpublished }
    url:
      template: "{{ .Env.AUTOGATE_DOWNLOADS }}/{{ .ArtifactName }}"
    binary: autogate
    custom_block: binary "autogate-hook"
    hooks:
      post:
        # The programs are not notarised, and macOS kills a quarantined hook.
        install: |
          system_command "/usr/bin/xattr", args: ["-dr", "com.apple.quarantine", staged_path] if OS.mac?

checksum:
  disable: true

changelog:
  disable: true
