version: 2
project_name: autogate

builds:
  - &program
    id: autogate
    main: ./cmd/autogate
    binary: autogate
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/autogate/autogate/internal/cli.release={{ .Version }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  - <<: *program
    id: autogate-hook
    main: ./cmd/autogate-hook
    binary: autogate-hook

# The hook looks for autogate beside itself, so both go in one archive.
archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, README.md, CHANGELOG.md, docs/*.*, docs/hosts/*]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
