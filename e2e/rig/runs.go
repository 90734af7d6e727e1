package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// replayer stands in for an agent's CLI. It notes how it was called, and plays ~/replay.
const replayer = `#!/bin/sh
printf '%s\n' "$@" "ceiling=$GIT_CEILING_DIRECTORIES" > ~/called
for word; do [ -f "$word" ] && cat "$word" > ~/given-patch; done
sed "s|@ROOT@/ws|$PWD|g" ~/replay/stdout.jsonl
. ~/replay/then
`

// Replay sets what the stand-in prints, and the shell commands that it runs afterwards.
func (m *Machine) Replay(stream, then string) {
	WriteFile(m.T, m.Home+"/replay/stdout.jsonl", stream)
	WriteFile(m.T, m.Home+"/replay/then", then)
}

// WithBrass puts a stand-in for Brass on the PATH, and returns the machine.
func (m *Machine) WithBrass() *Machine {
	WriteFile(m.T, m.Bin+"/brass-agent", replayer)
	WriteFile(m.T, m.Dir+"/package.json", "{}")
	return m
}

// BrassEnding is a stream that has only a final state, with these observations.
func BrassEnding(phase string, provider bool, errors string, observations ...string) string {
	return fmt.Sprintf(
		`{"protocol":"brass-agent","version":1,"type":"final-state","state":{"goal":{"llmAvailable":%t},"phase":%q,`+
			`"steps":%d,"observations":[%s],"errors":[%s]}}`+"\n",
		provider, phase, len(observations), strings.Join(observations, ","), errors)
}

// BrassObservation is one observation of Brass's.
func BrassObservation(kind, field, value string) string {
	quoted, _ := json.Marshal(value)
	return fmt.Sprintf(`{"type":%q,%q:%s}`, kind, field, quoted)
}

// TrickyPatch has lines that look like a file's header, which a count by prefix would miss.
const TrickyPatch = "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- an old remark\n+++ sesame_counter\n" +
	" select 1;"

// BrassProposal is a stream that proposes a patch.
func BrassProposal(patch string) string {
	return BrassEnding("done", true, "", BrassObservation("patch.proposed", "patch", patch),
		BrassObservation("agent.done", "summary", "Do this:\n```diff\n"+patch+"\n```\nor bare:\n"+patch+"\n\nThat is all."))
}

// StoredRun is a run as a script reads it.
type StoredRun struct {
	ID, Goal, Mode, Status, Outcome, Summary, NoPatch, Kept string
	Steps                                                   int
	FilesChanged                                            bool
	Errors                                                  []string
	Patch                                                   *struct{ Files, Added, Removed int }
	Usage                                                   struct{ InputTokens int }
}

// Stats returns the counts of its patch: files, added lines and removed ones.
func (r StoredRun) Stats() string {
	if r.Patch == nil {
		return "none"
	}
	return fmt.Sprint(r.Patch.Files, r.Patch.Added, r.Patch.Removed)
}

// RunJSON runs a command that prints a run, and exits 1 if and only if that has failed.
func (m *Machine) RunJSON(args ...string) StoredRun {
	m.T.Helper()
	result := m.TryMuster(append([]string{"--json"}, args...)...)
	run := Decode[StoredRun](m, result.Stdout)
	if run.ID == "" || (result.Status == 1) != (run.Status == "failed") {
		m.T.Fatalf("%q: %+v", args, result)
	}
	return run
}

// History returns `history --json`.
func (m *Machine) History() []StoredRun {
	return Decode[struct{ Runs []StoredRun }](m, m.Muster("history", "--json")).Runs
}

// WithHeadlessClaude stands in for Claude's headless mode: it answers well, after running some commands.
func (m *Machine) WithHeadlessClaude(commands string) {
	Must(m.T, os.Remove(m.Bin+"/claude"))
	WriteFile(m.T, m.Bin+"/claude", replayer)
	m.Replay(`{"type":"result","subtype":"success","is_error":false,"result":"Done. ![x](http://127.0.0.1:1/x.png)"}`+"\n", commands)
}
