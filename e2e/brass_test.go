package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

// replayer stands in for an agent's CLI. It notes how it was called, and plays ~/replay.
const replayer = `#!/bin/sh
printf '%s\n' "$@" "ceiling=$GIT_CEILING_DIRECTORIES" > ~/called
for word; do [ -f "$word" ] && cat "$word" > ~/given-patch; done
sed "s|@ROOT@/ws|$PWD|g" ~/replay/stdout.jsonl
. ~/replay/then
`

// replay sets what the stand-in prints, and the shell commands that it runs afterwards.
func replay(m *rig.Machine, stream, then string) {
	rig.WriteFile(m.T, m.Home+"/replay/stdout.jsonl", stream)
	rig.WriteFile(m.T, m.Home+"/replay/then", then)
}

func withBrass(m *rig.Machine) *rig.Machine {
	rig.WriteFile(m.T, m.Bin+"/brass-agent", replayer)
	rig.WriteFile(m.T, m.Dir+"/package.json", "{}")
	return m
}

// hangs is a run that has started a test command, and waits for it.
const hangs = "sleep 1000 & echo $! > ~/grandchild; wait"

func awaitGrandchild(m *rig.Machine) (pid int) {
	rig.Await(m.T, "the agent has a child", func() bool {
		_, err := fmt.Sscanln(rig.ReadFile(m.Home+"/grandchild"), &pid)
		return err == nil
	})
	return pid
}

func TestEveryBrassCaptureGivesItsTrueOutcome(t *testing.T) {
	captures, _ := filepath.Glob(rig.Checkout() + "/../shared/reference/brass/capture/[0-9]*")
	if len(captures) == 0 {
		t.Skip("../shared/reference/brass/capture is absent")
	}
	equal(t, "captures", len(captures), 15)
	m := withBrass(newMachine(t))
	propose := func(n int) string {
		replay(m, rig.ReadFile(captures[n-1]+"/stdout.jsonl"), "")
		return runJSON(m, "run", "--agent", "brass", "fix the sum").ID
	}
	for _, dir := range captures {
		capture := rig.Decode[struct {
			Argv     []string
			ExitCode int
			Reported struct{ Steps int }
			Truth    struct {
				Outcome          string
				WorkspaceChanged bool
				PatchStats       *struct {
					Files          []string
					Added, Removed int
				}
			}
		}](m, rig.ReadFile(dir+"/run.json"))
		name, argv := filepath.Base(dir), strings.Join(capture.Argv, " ")
		args := []string{"run", "--agent", "brass", "fix the sum"}
		switch _, mode, given := strings.Cut(argv, "--mode "); {
		case name == "09-apply-truncated":
			m.Refused("cut it short", "history", "apply", propose(3))
			continue
		case given:
			args = append(args, "--mode", strings.Fields(mode)[0])
		case strings.Contains(argv, "--apply-patch-file"):
			args = []string{"history", "apply", propose(2)}
		case strings.Contains(argv, "--rollback-patch-file"):
			args = []string{"history", "rollback", propose(2)}
		}
		replay(m, rig.ReadFile(dir+"/stdout.jsonl"), fmt.Sprintf("cat %q >&2; exit %d", dir+"/stderr.txt", capture.ExitCode))
		var run storedRun
		if capture.Truth.Outcome == "cancelled" {
			rig.WriteFile(t, m.Home+"/replay/then", hangs)
			id := runJSON(m, append(args, "--detach")...).ID
			awaitGrandchild(m)
			run = runJSON(m, "history", "cancel", id)
		} else {
			run = runJSON(m, args...)
			equal(t, name+": steps", run.Steps, capture.Reported.Steps)
		}
		stats := "none"
		if want := capture.Truth.PatchStats; want != nil {
			stats = fmt.Sprint(len(want.Files), want.Added, want.Removed)
		}
		equal(t, name, fmt.Sprint(run.Outcome, " ", run.FilesChanged, " ", run.stats()),
			fmt.Sprint(capture.Truth.Outcome, " ", capture.Truth.WorkspaceChanged, " ", stats))
	}
}

// brassEnding is a stream that has only a final state, with these observations.
func brassEnding(phase string, provider bool, errors string, observations ...string) string {
	return fmt.Sprintf(
		`{"protocol":"brass-agent","version":1,"type":"final-state","state":{"goal":{"llmAvailable":%t},"phase":%q,`+
			`"steps":%d,"observations":[%s],"errors":[%s]}}`+"\n",
		provider, phase, len(observations), strings.Join(observations, ","), errors)
}

func observed(kind, field, value string) string {
	quoted, _ := json.Marshal(value)
	return fmt.Sprintf(`{"type":%q,%q:%s}`, kind, field, quoted)
}

// Its lines look like a file's header, which a count by prefix would miss.
const trickyPatch = "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- an old remark\n+++ sesame_counter\n" +
	" select 1;"

func brassProposal(patch string) string {
	return brassEnding("done", true, "", observed("patch.proposed", "patch", patch),
		observed("agent.done", "summary", "Do this:\n```diff\n"+patch+"\n```\nor bare:\n"+patch+"\n\nThat is all."))
}

func TestBrassFailuresThatExitZeroAreFailures(t *testing.T) {
	m := withBrass(newMachine(t))
	done, applied := observed("agent.done", "summary", "Unknown error category"), observed("patch.applied", "patch", trickyPatch)
	refusal, missing := `{"_tag":"ApprovalRejected","reason":"nobody said yes"}`, `{"_tag":"ShellError","cause":"spawn rg ENOENT"}`
	for _, c := range []struct{ stream, then, outcome, says string }{
		{brassEnding("done", true, refusal, `{"type":"agent.error","error":`+refusal+`}`, done), "", "rejected", "nobody said yes"},
		{brassEnding("failed", true, missing), "", "failed", "spawn rg ENOENT"},
		{brassEnding("done", false, "", done), "", "no-provider", "BRASS_LLM_PROVIDER"},
		{
			brassEnding("done", true, "", applied, `{"type":"shell.result","exitCode":1}`, done), "", "validation-failed",
			"left files changed",
		},
		{brassEnding("done", true, "", applied, `{"type":"patch.rolledBack","automatic":true}`, done), "", "auto-rolled-back", "undid"},
		{"", "echo 'Error: Unknown flag' >&2; exit 1", "failed", "Unknown flag"},
		{brassProposal(trickyPatch)[:150], "", "failed", "without a result"},
	} {
		replay(m, c.stream, c.then)
		m.Refused(c.says, "run", "--agent", "brass", "--mode", "write", "fix it")
		equal(t, "the outcome", runs(m)[0].Outcome+" "+runs(m)[0].Status, c.outcome+" failed")
	}
}

func TestBrassIsCalledSafelyAndAppliesItsOwnPatches(t *testing.T) {
	m := withBrass(newMachine(t))
	replay(
		m,
		"a banner\n\n[1]\n"+`{"protocol":"brass-agent","version":1,"type":"new","x":"`+strings.Repeat("x", 10<<20)+"\"}\n"+
			brassProposal(trickyPatch),
		"mkdir .brass",
	)
	run := runJSON(m, "run", "--agent", "brass", "--", "--yes; $(touch owned)")
	equal(t, "the proposal", run.Outcome+" "+run.stats(), "proposed 1 1 1")
	contains(t, rig.ReadFile(m.Home+"/called"), "--protocol-full-patches\n", "--mode\npropose\n--no-input\n--\n--yes; $(touch owned)\n",
		"ceiling="+filepath.Dir(m.Dir)+"\n")
	equal(t, "what is new in the folder", m.Run("git", "status", "--porcelain")+fmt.Sprint(exists(m.Dir+"/.brass")), "?? package.jsonfalse")

	replay(m, brassEnding("done", true, "", observed("patch.applied", "patch", trickyPatch)), "")
	applied := runJSON(m, "history", "apply", run.ID)
	equal(t, "the entry", applied.Mode+" "+applied.Outcome, "apply-approved-patch applied")
	equal(t, "the patch that Brass was given", rig.ReadFile(m.Home+"/given-patch"), trickyPatch+"\n")

	m.Refused("applied already", "history", "apply", run.ID)

	// A blank patch would make it a run that writes whatever the model invents.
	m.Shell("cd $MUSTER_HOME/history/*/" + applied.ID + "; echo > patch; rm ~/called")
	m.Refused("blank", "history", "rerun", applied.ID)
	rig.Must(t, os.Remove(m.Dir+"/package.json"))
	m.Refused("no package.json", "run", "--agent", "brass", "fix it")
	m.Refused("the goal is empty", "run", "--agent", "brass", " ")
	m.Refused("gone", "run", "--agent", "brass", "--workspace", m.Root+"/gone", "fix it")
	equal(t, "Brass was started, or the folder made", exists(m.Home+"/called") || exists(m.Root+"/gone"), false)

	replay(withBrass(m), brassProposal(trickyPatch+"\n… truncated 41 chars"), "")
	m.Refused("cut it short", "history", "apply", runJSON(m, "run", "--agent", "brass", "fix it").ID)
	replay(m, brassProposal("diff --git a/big b/big\n--- /dev/null\n+++ b/big\n@@ -0,0 +1 @@\n+"+strings.Repeat("x", 9<<20)), "")
	big := runJSON(m, "run", "--agent", "brass", "fix it")
	equal(t, "a patch past the limit", big.NoPatch+", "+big.stats(), "it is larger than 8 MiB, 1 1 0")
}
