package commands

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// found sums the matches of a search up, as in "a:idle:words".
func found(m *rig.Machine, args ...string) string {
	m.T.Helper()
	var words []string
	for _, match := range rig.Decode[struct {
		Matches []struct {
			ID    string `json:"id"`
			State string `json:"state"`
			In    string `json:"in"`
		} `json:"matches"`
	}](m, m.Muster(append([]string{"search", "--json"}, args...)...)).Matches {
		words = append(words, match.ID+":"+match.State+":"+match.In)
	}
	return strings.Join(words, " ")
}

func TestASearchFindsBuildersPastAndPresentAndNothingPurged(t *testing.T) {
	m := newMachine(t)
	a := m.SpawnClaude("a", "--title", "Round the tax")
	b := m.SpawnClaude("b")
	m.Turn(a, "why is the Café's total off?", "It rounds zanzibarish halves. 税率を直しました", "mkdir src; echo 1 > src/rounding.go")
	m.Turn(b, `what does "NEAR(a b)" do?`, "Nothing zanzibarish.", "true")
	m.Muster("cleanup", "a")
	for query, want := range map[string]string{
		"cafe": "a:dropped:words", "TOTAL why": "a:dropped:words", "zanzib": "b:idle:words a:dropped:words", "税率": "a:dropped:words",
		"tax round": "a:dropped:title", "rounding.go": "a:dropped:file", `"NEAR(a b)"`: "b:idle:words", "absent": "",
		`"`: "", "*": "", "said: OR ^ NOT -": "", "'; DROP TABLE texts; --": "",
	} {
		expect.Equal(t, "the matches of "+query, found(m, "--", query), want)
	}
	expect.Equal(t, "the matches of a file", found(m, "--file", "src/rounding.go"), "a:dropped:file")

	m.Turn(b, "and now?", "A quokka.", "true")
	expect.Equal(t, "the matches of a later turn", found(m, "quokka"), "b:idle:words")
	m.Shell(`yes damage | head -c 50000 > "$MUSTER_HOME/search.db"`)
	expect.Equal(t, "the matches with a damaged index", found(m, "cafe"), "a:dropped:words")

	m.Muster("trash", "purge", "a", "--yes")
	expect.Equal(t, "what a purge leaves", m.Shell(`grep -rlaiE 'halves|rounding' "$MUSTER_HOME" || true`), "")
	expect.Equal(t, "the matches after the purge", found(m, "zanzibarish"), "b:idle:words")
}

func TestASearchFindsRuns(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.WithHeadlessClaude("echo 1 > rates.txt")
	run := m.RunJSON("run", "--agent", "claude", "Add the aardvark rates")
	expect.Equal(t, "by its goal", found(m, "aardvark"), run.ID+":succeeded:title")
	expect.Equal(t, "by its file", found(m, "--file", "rates.txt"), run.ID+":succeeded:file")
}
