version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - nolintlint
    - unconvert
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Nothing can be done about a message that cannot be printed. Tables report the error when flushed.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
