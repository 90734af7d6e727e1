PREFIX ?= $(HOME)/.local
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/muster-dev
export PATH := $(PATH):/usr/local/go/bin

# gcc spends minutes on cgo's questions about the OpenGL binding, looking for a spelling to suggest for each name. clang takes seconds.
ifeq ($(origin CC),default)
export CC = $(if $(shell command -v clang),clang,cc)
endif

# With no Mac, all is checked for macOS but the icon and the windows, which need its C libraries.
FOR_MAC := GOOS=darwin GOARCH=arm64 CGO_ENABLED=0
FOR_WINDOWS := GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC='clang --target=x86_64-w64-mingw32'
SCREENLESS := . ./app/... ./assets ./notify ./platform/... ./tray
# The commands come first, since they take longest.
QUICK := ./e2e/commands ./app/... ./tray ./windows/...
RELEASE_TESTS := ^(TestThePackages|TestTheREADME|TestTheWindowsProgram)

.PHONY: run build check cover test test-core test-release test-reboot lint docs bench drill fuzz demo package install uninstall icons

# A step of its own, so that CC is chosen after clang has been installed.
setup-%:
	@.ci/setup $*

run: build ## start the tray
	./muster

build: setup-build ## it names each package as it compiles it
	go build -v -o muster .

check: setup-build ## the core, the commands and the views, under the race detector
	GORACE=atexit_sleep_ms=0 go test -count=1 -race -short -parallel 8 -tags headless $(QUICK)

cover: setup-build ## how much of each package those tests reach, with the thorough ones; SHORT=1 leaves these out
	@counts=$$(mktemp -d) && trap 'rm -r $$counts' EXIT && \
	go test -count=1 $(if $(SHORT),-short) -parallel 8 ./e2e/commands -args -counts $$counts && \
	go test -short -tags headless -coverpkg ./app/... ./app/... ./tray -args -test.gocoverdir=$$counts >/dev/null && \
	go tool covdata percent -i $$counts

test: setup-test check ## that, the thorough tests, and all that needs real parts: the agents' CLIs, restarts, sshd and a desktop
	go test -count=1 -timeout 30m -parallel 8 $$(go list ./... | grep -v '/e2e$$')
	go test -count=1 -timeout 70m -parallel 4 ./e2e

test-core: setup-build ## the tests that need no desktop, which run on a Mac too
	go test -count=1 -tags headless $(SCREENLESS)

test-release: setup-release drill ## the long drill, the packages, the README's commands, and the Windows program under Wine
	go test ./e2e -count=1 -timeout 2h -tags release -run '$(RELEASE_TESTS)'

test-reboot: setup-reboot ## as root: the .deb in a guest that really reboots; ONLY=PATTERN chooses cases
	e2e/reboot/build-root $(TOOLS)/guest/root
	rm -rf $(TOOLS)/guest/dist
	assets/package/build linux $(TOOLS)/guest/dist
	go test ./e2e/reboot -count=1 -v -timeout 8h -run 'TestGuest/($(ONLY))' -root $(TOOLS)/guest/root -deb $(TOOLS)/guest/dist/*.deb

lint: setup-lint
	go build ./...
	go vet -tags release ./...
	go vet -tags headless $(SCREENLESS) ./windows
	$(FOR_MAC) go build -tags headless -o /dev/null .
	$(FOR_MAC) go vet -tags headless $(SCREENLESS)
	$(FOR_WINDOWS) go vet $(SCREENLESS) ./windows/...
	$(TOOLS)/bin/golangci-lint run
	$(FOR_MAC) $(TOOLS)/bin/golangci-lint run --build-tags headless ./notify ./platform/... ./tray
	$(FOR_WINDOWS) $(TOOLS)/bin/golangci-lint run ./notify ./platform/... ./tray
	@! git grep -n 'map\[bool\]' -- '*.go' || { echo 'Write an if, not a map of bool.' >&2; exit 1; }
	shellcheck -s sh .ci/run .ci/setup app/source/hosted/supervisor.sh app/machine/install.sh app/agent/copilot/hook.sh \
		assets/package/build assets/package/install.sh assets/package/notices \
		e2e/demo/* e2e/testdata/stand-ins/* e2e/reboot/build-root e2e/reboot/guest/*
	$(TOOLS)/bin/actionlint .github/workflows/*.yml
	desktop-file-validate assets/muster.desktop

docs: setup-build ## docs/reference.md and docs/openapi.yaml
	go run -tags headless ./app/reference

bench: setup-test ## each figure beside its baseline; CHURN=1h for the whole hour
	go test ./e2e -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x -timeout 3h -churn $(or $(CHURN),5m)

drill: setup-test ## random commands and kills; SEED=N repeats another's choices
	go test ./e2e -count=1 -v -run '^TestDrill' -timeout 3h -rounds $(or $(ROUNDS),1000) -seed $(or $(SEED),1)

fuzz: setup-build ## each fuzz target for FUZZTIME
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=: read -r file name; do \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$${name#func }$$" -fuzztime $(or $(FUZZTIME),30s) || exit; done

demo: build ## scripted stand-in agents on a scratch home; BUILDERS=60 WORKSPACES=22 for volume
	e2e/demo/demo.sh ./muster $(or $(BUILDERS),14) $(or $(WORKSPACES),6)

package: setup-package ## into dist: on Linux a .deb, a tarball, the headless builds and Windows's; on a Mac the .app
	assets/package/build all dist

install: setup-build
	assets/package/build install "$(PREFIX)" "$(DESTDIR)"

uninstall: ## builders and their state stay
	assets/package/build uninstall "$(PREFIX)" "$(DESTDIR)"

icons: ## needs rsvg-convert and ImageMagick
	rsvg-convert -w 256 assets/icon.svg -o assets/icon.png
	rsvg-convert -w 512 assets/icon.svg -o assets/icon-large.png
	convert assets/icon.png -define icon:auto-resize=256,48,32,16 assets/icon.ico
	rsvg-convert -w 64 assets/tray.svg -o assets/tray.png
	rsvg-convert -w 64 assets/icon-attention.svg -o assets/tray-attention.png
	$(call count-icons,waiting,ED7C48)
	$(call count-icons,inbox,D9A84C)

define count-icons
	for n in 1 2 3 4 5 6 7 8 9; do \
		sed "s/ED7C48/$(2)/; s/>1</>$$n</" assets/icon-waiting.svg | rsvg-convert -w 64 -o assets/$(1)/$$n.png; \
	done
	sed 's/ED7C48/$(2)/; s/>1</>9+</; s/size="29"/size="21"/; s/y="31.5"/y="28.5"/' assets/icon-waiting.svg | \
		rsvg-convert -w 64 -o assets/$(1)/10.png
endef
