version: "2"
run:
  timeout: 10m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gocyclo
    - lll
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    lll:
      line-length: 140
      tab-width: 4
    gocyclo:
      min-complexity: 18
    errcheck:
      exclude-functions:
        # Printing to the terminal, and closing what was only read.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - (*os.File).Close
        - (*database/sql.DB).Close
        - (*database/sql.Rows).Close
        - (*github.com/godbus/dbus/v5.Conn).Close
    # Imports point inward.
    depguard:
      rules:
        fyne-only-in-windows:
          files: ["!**/windows/**"]
          deny: [{ pkg: fyne.io/fyne, desc: only windows may import Fyne }]
        systray-only-in-tray:
          files: ["!**/tray/**"]
          deny: [{ pkg: fyne.io/systray, desc: only tray may import systray }]
        app-has-no-screen:
          files: ["**/app/**", "**/platform/**"]
          deny:
            - { pkg: github.com/muster-app/muster/tray, desc: app has no screen }
            - { pkg: github.com/muster-app/muster/windows, desc: app has no screen }
            - { pkg: github.com/muster-app/muster/notify, desc: app has no screen }
formatters:
  enable: [gofmt, golines]
  settings:
    golines:
      max-len: 140
      tab-len: 4
      reformat-tags: false
      chain-split-dots: false
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
