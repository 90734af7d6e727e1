// Package expect has the few assertions that the tests share.
package expect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// OK fails the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless two values are equal.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// Contains fails the test unless a text has each of some parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// Thorough leaves a test out of `make check`, whose minute goes to the tests that reach the most code for their cost.
func Thorough(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("`make test` runs it")
	}
}

// File writes a file and its folders, or fails the test.
func File(t testing.TB, path, content string) {
	t.Helper()
	OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	OK(t, os.WriteFile(path, []byte(content), 0o600))
}

// Lacks fails the test if a text has any of some words.
func Lacks(t testing.TB, what, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Fatalf("%s has %q", what, word)
		}
	}
}
