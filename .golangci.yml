version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nestif
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      # Commands write to buffered or standard streams, whose errors are checked when they are flushed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 45
    gocritic:
      # One statement a line: no call in the header of an if, and no assignment that hides in one.
      enabled-checks: [initClause, sloppyReassign]
    nestif:
      min-complexity: 8
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # avo is made to be imported so, for a generator to read like assembly.
      - linters: [revive]
        text: dot-imports
        source: mmcloughlin/avo

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
