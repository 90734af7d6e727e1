name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The tests are written against Debian 12's desktop, and make namespaces and mounts of their own.
    container:
      image: debian:12
      options: --privileged --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git make xz-utils
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run
      - run: make test-release package
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: dist/*

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: brew install tmux
      - run: make test-core
      - run: make package
      - name: Check the app
        run: |
          plutil -lint dist/Muster.app/Contents/Info.plist
          codesign --verify --strict dist/Muster.app
          dist/Muster.app/Contents/MacOS/muster --version
      # An artifact keeps neither a file's mode nor a signature, so the app travels in an archive.
      - run: ditto -c -k --keepParent dist/Muster.app "dist/Muster-macos-$(go env GOARCH).zip"
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.zip

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the program's version
        run: grep -Fx "Version = \"${GITHUB_REF_NAME#v}\"" FyneApp.toml
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sums=$(cd dist && sha256sum -- *)
          echo "$sums" >dist/SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md dist/*
