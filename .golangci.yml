version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [mosquitto, permisions] # a program, and a slip that the settings must catch
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
