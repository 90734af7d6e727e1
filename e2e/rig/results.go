package rig

import (
	"fmt"
	"strings"
)

// TrashListing is `trash list --json`.
type TrashListing struct {
	Trash []struct {
		ID, Path string
		Purging  bool
	}
}

// Fingerprint covers every byte, mode and link of a worktree, its index and its submodules.
func (m *Machine) Fingerprint(dir string) string {
	m.T.Helper()
	return m.In(dir).Shell(`find . -printf '%p %m %l\n' | sort; find . -type f -exec sha256sum {} + | sort
git --no-optional-locks status --porcelain --ignored; git ls-files --stage; git rev-parse HEAD; git submodule status`)
}

// Rows sums a listing up, as in "a@local:working b@box:unknown".
func (l Listing) Rows() string {
	var words []string
	for _, b := range l.Builders {
		words = append(words, b.ID+"@"+b.Machine+":"+b.Status)
	}
	return strings.Join(words, " ")
}

// AwaitRows waits, since on a busy machine an answer may once come late.
func (m *Machine) AwaitRows(want string) (listing Listing) {
	m.T.Helper()
	defer func() {
		if listing.Rows() != want {
			m.T.Logf("the rows are %q, on %+v", listing.Rows(), listing.Machines)
		}
	}()
	Await(m.T, "the rows are "+want, func() bool { listing = m.List(); return listing.Rows() == want })
	return listing
}

// Examine returns each check as "name: status: detail; fix", a line each.
func (m *Machine) Examine(status int, args ...string) (lines string) {
	m.T.Helper()
	result := m.TryMuster(append([]string{"doctor", "--json"}, args...)...)
	report := Decode[struct {
		OK     bool
		Checks []struct{ Name, Status, Detail, Fix string }
	}](m, result.Stdout)
	for _, check := range report.Checks {
		lines += fmt.Sprintf("%s: %s: %s; %s\n", check.Name, check.Status, check.Detail, check.Fix)
		if (check.Fix == "") != (check.Status == "ok" || check.Status == "absent") {
			m.T.Fatalf("only a warning or a fault has a fix, and each has one: %+v", check)
		}
	}
	if result.Status != status || report.OK != (status == 0) {
		m.T.Fatalf("exit %d, want %d:\n%s%s", result.Status, status, lines, result.Stderr)
	}
	return lines
}
