version: "2"
run:
  timeout: 20m
  build-tags: [release]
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
        model-is-innermost:
          files: ["**/app/builder/**", "**/app/base/**", "!$test"]
          list-mode: lax
          allow: [github.com/muster-app/muster/app/base/, github.com/muster-app/muster/app/builder]
          deny: [{ pkg: github.com/muster-app/muster/app, desc: the model and the base import nothing above them }]
        agents-and-tools:
          files: ["**/app/agent/**", "**/app/tool/**", "**/app/config/**", "**/app/store/**", "**/app/role/**", "**/app/locate/**", "!$test"]
          deny:
            - { pkg: github.com/muster-app/muster/app/source, desc: sources stand above agents and tools }
            - { pkg: github.com/muster-app/muster/app/action, desc: the door stands above agents and tools }
            - { pkg: github.com/muster-app/muster/app/feature, desc: features stand above agents and tools }
        sources:
          files: ["**/app/source/**", "**/app/live/**", "!$test"]
          deny:
            - { pkg: github.com/muster-app/muster/app/action, desc: the door stands above the sources }
            - { pkg: github.com/muster-app/muster/app/feature, desc: features stand above the sources }
        door-and-machines:
          files: ["**/app/action/**", "**/app/machine/**", "**/app/api/wire/**", "!$test"]
          deny:
            - { pkg: github.com/muster-app/muster/app/feature, desc: an action declares its own route and lock }
            - { pkg: github.com/muster-app/muster/app/source/, desc: ask for an interface of the package source }
        features:
          files: ["**/app/feature/**", "!$test"]
          deny:
            - { pkg: github.com/muster-app/muster/app/source/, desc: ask for an interface of the package source }
            - { pkg: github.com/muster-app/muster/app/api, desc: surfaces stand above features }
            - { pkg: github.com/muster-app/muster/app/cli, desc: surfaces stand above features }
        surfaces-decide-nothing:
          files: ["**/tray/**", "**/windows/**", "!$test"]
          deny:
            - { pkg: github.com/muster-app/muster/app/store, desc: policy and what it remembers belong to a feature }
            - { pkg: github.com/muster-app/muster/app/cli, desc: one surface does not use another }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
