version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [mosquitto, permisions, premission] # a program, and slips that the settings must catch
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
