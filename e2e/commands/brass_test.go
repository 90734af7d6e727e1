package commands

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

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
	expect.Thorough(t)
	captures, _ := filepath.Glob(rig.Checkout() + "/../shared/reference/brass/capture/[0-9]*")
	if len(captures) == 0 {
		t.Skip("../shared/reference/brass/capture is absent")
	}
	expect.Equal(t, "captures", len(captures), 15)
	m := newMachine(t).WithBrass()
	propose := func(n int) string {
		m.Replay(rig.ReadFile(captures[n-1]+"/stdout.jsonl"), "")
		return m.RunJSON("run", "--agent", "brass", "fix the sum").ID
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
		m.Replay(rig.ReadFile(dir+"/stdout.jsonl"), fmt.Sprintf("cat %q >&2; exit %d", dir+"/stderr.txt", capture.ExitCode))
		var run rig.StoredRun
		if capture.Truth.Outcome == "cancelled" {
			rig.WriteFile(t, m.Home+"/replay/then", hangs)
			id := m.RunJSON(append(args, "--detach")...).ID
			awaitGrandchild(m)
			run = m.RunJSON("history", "cancel", id)
		} else {
			run = m.RunJSON(args...)
			expect.Equal(t, name+": steps", run.Steps, capture.Reported.Steps)
		}
		stats := "none"
		if want := capture.Truth.PatchStats; want != nil {
			stats = fmt.Sprint(len(want.Files), want.Added, want.Removed)
		}
		expect.Equal(t, name, fmt.Sprint(run.Outcome, " ", run.FilesChanged, " ", run.Stats()),
			fmt.Sprint(capture.Truth.Outcome, " ", capture.Truth.WorkspaceChanged, " ", stats))
	}
}

func TestBrassFailuresThatExitZeroAreFailures(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t).WithBrass()
	done, applied := rig.BrassObservation("agent.done", "summary", "Unknown error category"),
		rig.BrassObservation("patch.applied", "patch", rig.TrickyPatch)
	refusal, missing := `{"_tag":"ApprovalRejected","reason":"nobody said yes"}`, `{"_tag":"ShellError","cause":"spawn rg ENOENT"}`
	for _, c := range []struct{ stream, then, outcome, says string }{
		{rig.BrassEnding("done", true, refusal, `{"type":"agent.error","error":`+refusal+`}`, done), "", "rejected", "nobody said yes"},
		{rig.BrassEnding("failed", true, missing), "", "failed", "spawn rg ENOENT"},
		{rig.BrassEnding("done", false, "", done), "", "no-provider", "BRASS_LLM_PROVIDER"},
		{
			rig.BrassEnding("done", true, "", applied, `{"type":"shell.result","exitCode":1}`, done), "", "validation-failed",
			"left files changed",
		},
		{rig.BrassEnding("done", true, "", applied, `{"type":"patch.rolledBack","automatic":true}`, done), "", "auto-rolled-back", "undid"},
		{"", "echo 'Error: Unknown flag' >&2; exit 1", "failed", "Unknown flag"},
		{rig.BrassProposal(rig.TrickyPatch)[:150], "", "failed", "without a result"},
	} {
		m.Replay(c.stream, c.then)
		m.Refused(c.says, "run", "--agent", "brass", "--mode", "write", "fix it")
		expect.Equal(t, "the outcome", m.History()[0].Outcome+" "+m.History()[0].Status, c.outcome+" failed")
	}
}

func TestBrassIsCalledSafelyAndAppliesItsOwnPatches(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t).WithBrass()
	m.Replay(
		"a banner\n\n[1]\n"+`{"protocol":"brass-agent","version":1,"type":"new","x":"`+strings.Repeat("x", 10<<20)+"\"}\n"+
			rig.BrassProposal(rig.TrickyPatch),
		"mkdir .brass",
	)
	run := m.RunJSON("run", "--agent", "brass", "--", "--yes; $(touch owned)")
	expect.Equal(t, "the proposal", run.Outcome+" "+run.Stats(), "proposed 1 1 1")
	expect.Contains(t, rig.ReadFile(m.Home+"/called"), "--protocol-full-patches\n",
		"--mode\npropose\n--no-input\n--\n--yes; $(touch owned)\n",
		"ceiling="+filepath.Dir(m.Dir)+"\n")
	expect.Equal(t, "what is new in the folder", m.Run("git", "status", "--porcelain")+fmt.Sprint(rig.Exists(m.Dir+"/.brass")),
		"?? package.jsonfalse")

	m.Replay(rig.BrassEnding("done", true, "", rig.BrassObservation("patch.applied", "patch", rig.TrickyPatch)), "")
	applied := m.RunJSON("history", "apply", run.ID)
	expect.Equal(t, "the entry", applied.Mode+" "+applied.Outcome, "apply-approved-patch applied")
	expect.Equal(t, "the patch that Brass was given", rig.ReadFile(m.Home+"/given-patch"), rig.TrickyPatch+"\n")

	m.Refused("applied already", "history", "apply", run.ID)

	// A blank patch would make it a run that writes whatever the model invents.
	m.Shell("cd $MUSTER_HOME/history/*/" + applied.ID + "; echo > patch; rm ~/called")
	m.Refused("blank", "history", "rerun", applied.ID)
	rig.Must(t, os.Remove(m.Dir+"/package.json"))
	m.Refused("no package.json", "run", "--agent", "brass", "fix it")
	m.Refused("the goal is empty", "run", "--agent", "brass", " ")
	m.Refused("gone", "run", "--agent", "brass", "--workspace", m.Root+"/gone", "fix it")
	expect.Equal(t, "Brass was started, or the folder made", rig.Exists(m.Home+"/called") || rig.Exists(m.Root+"/gone"), false)

	m.WithBrass().Replay(rig.BrassProposal(rig.TrickyPatch+"\n… truncated 41 chars"), "")
	m.Refused("cut it short", "history", "apply", m.RunJSON("run", "--agent", "brass", "fix it").ID)
	m.Replay(rig.BrassProposal("diff --git a/big b/big\n--- /dev/null\n+++ b/big\n@@ -0,0 +1 @@\n+"+strings.Repeat("x", 9<<20)), "")
	big := m.RunJSON("run", "--agent", "brass", "fix it")
	expect.Equal(t, "a patch past the limit", big.NoPatch+", "+big.Stats(), "it is larger than 8 MiB, 1 1 0")
}
