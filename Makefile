PREFIX ?= $(HOME)/.local
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/muster-dev
export PATH := $(PATH):/usr/local/go/bin

.PHONY: run build test lint bench demo install uninstall icons

run: build ## start the tray
	./muster

build:
	@.ci/setup build
	go build -o muster .

test: ## every test, with the real agent CLIs and a real desktop under Xvfb
	@.ci/setup test
	go test -count=1 -timeout 30m -parallel 3 ./...

lint:
	@.ci/setup lint
	go build ./...
	go vet ./...
	$(TOOLS)/bin/golangci-lint run
	shellcheck -s sh .ci/run .ci/setup app/source/hosted/supervisor.sh e2e/demo/* e2e/testdata/stand-ins/*
	desktop-file-validate assets/muster.desktop

bench: ## each figure beside its baseline
	@.ci/setup test
	go test ./e2e -run '^$$' -bench . -benchtime 1x -timeout 30m

demo: build ## scripted stand-in agents on a scratch home; BUILDERS=60 WORKSPACES=22 for volume
	e2e/demo/demo.sh ./muster $(or $(BUILDERS),14) $(or $(WORKSPACES),6)

install: build
	install -Dm755 muster "$(DESTDIR)$(PREFIX)/bin/muster"
	install -Dm644 assets/icon.svg "$(DESTDIR)$(PREFIX)/share/icons/hicolor/scalable/apps/muster.svg"
	install -d "$(DESTDIR)$(PREFIX)/share/applications"
	sed 's|^Exec=.*|Exec="$(PREFIX)/bin/muster"|' assets/muster.desktop > "$(DESTDIR)$(PREFIX)/share/applications/muster.desktop"

uninstall: ## builders and their state stay
	rm -f "$(DESTDIR)$(PREFIX)/bin/muster" "$(DESTDIR)$(PREFIX)/share/applications/muster.desktop" \
		"$(DESTDIR)$(PREFIX)/share/icons/hicolor/scalable/apps/muster.svg"

icons: ## needs rsvg-convert
	rsvg-convert -w 256 assets/icon.svg -o assets/icon.png
	rsvg-convert -w 64 assets/icon.svg -o assets/tray.png
	rsvg-convert -w 64 assets/icon-attention.svg -o assets/tray-attention.png
	for n in 1 2 3 4 5 6 7 8 9; do sed "s/>1</>$$n</" assets/icon-waiting.svg | rsvg-convert -w 64 -o assets/waiting/$$n.png; done
	sed 's/>1</>9+</; s/size="29"/size="21"/; s/y="31.5"/y="28.5"/' assets/icon-waiting.svg | rsvg-convert -w 64 -o assets/waiting/10.png
