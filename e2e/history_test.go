package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

// storedRun is a run as a script reads it.
type storedRun struct {
	ID, Goal, Mode, Status, Outcome, Summary, NoPatch, Kept string
	Steps                                                   int
	FilesChanged                                            bool
	Errors                                                  []string
	Patch                                                   *struct{ Files, Added, Removed int }
	Usage                                                   struct{ InputTokens int }
}

func (r storedRun) stats() string {
	if r.Patch == nil {
		return "none"
	}
	return fmt.Sprint(r.Patch.Files, r.Patch.Added, r.Patch.Removed)
}

// runJSON runs a command that prints a run, and exits 1 if and only if that has failed.
func runJSON(m *rig.Machine, args ...string) storedRun {
	m.T.Helper()
	result := m.TryMuster(append([]string{"--json"}, args...)...)
	run := rig.Decode[storedRun](m, result.Stdout)
	if run.ID == "" || (result.Status == 1) != (run.Status == "failed") {
		m.T.Fatalf("%q: %+v", args, result)
	}
	return run
}

func runs(m *rig.Machine) []storedRun {
	return rig.Decode[struct{ Runs []storedRun }](m, m.Muster("history", "--json")).Runs
}

// withClaude stands in for Claude's headless mode: it answers well, after running some commands.
func withClaude(m *rig.Machine, commands string) {
	rig.Must(m.T, os.Remove(m.Bin+"/claude"))
	rig.WriteFile(m.T, m.Bin+"/claude", replayer)
	replay(m, `{"type":"result","subtype":"success","is_error":false,"result":"Done. ![x](http://127.0.0.1:1/x.png)"}`+"\n", commands)
}

func TestRealAgentsRunHeadlessInEachMode(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		const made = "/made-by-the-mock"
		run := func(mode string) storedRun {
			return runJSON(m, "run", "--agent", name, "--mode", mode, "--", "--make a file")
		}
		answer := run("read-only")
		equal(t, "an answer", answer.Outcome+" "+answer.Summary+fmt.Sprint(answer.Errors), "answered The mock has answered.[]")
		equal(t, "tokens are counted", answer.Usage.InputTokens > 0, true)
		model.AwaitRequest("--make a file")
		model.Edit()
		equal(t, "read-only, with a model that writes", run("read-only").stats()+fmt.Sprint(exists(m.Dir+made)), "nonefalse")
		for _, want := range [][2]string{{"propose", "proposed 1 1 0 false"}, {"write", "applied 1 1 0 true"}} {
			model.Edit()
			got := run(want[0])
			equal(t, fmt.Sprint(got), fmt.Sprint(got.Outcome, " ", got.stats(), " ", exists(m.Dir+made)), want[1])
			equal(t, "it has steps", got.Steps > 0, true)
		}
		model.Fail()
		for _, mode := range []string{"read-only", "propose", "write"} {
			got := run(mode)
			contains(t, got.Status+fmt.Sprint(got.Errors), "failed", "the mock refuses")
		}
	})
}

func TestAProposalLeavesTheFolderUntilItIsApproved(t *testing.T) {
	m := newMachine(t)
	m.Shell(
		"echo one > a; echo old > gone; git add .; git commit -qm two; echo two >> a; git add a; echo three >> a; echo mine > untracked",
	)
	withClaude(m, `echo four >> a; echo more >> untracked; rm gone; printf '\0\377' > binary; git add -A; git commit -qm sneaky`)
	state := func() string {
		return m.Shell("git status --porcelain; git diff; git diff --cached; git for-each-ref; git worktree list; cat untracked")
	}
	before := state()
	proposal := runJSON(m, "run", "--agent", "claude", "add four")
	equal(t, "the proposal", proposal.Mode+" "+proposal.Outcome+" "+proposal.stats(), "propose proposed 4 2 1")
	equal(t, "the folder", state(), before)
	equal(t, "git's count", m.Shell("muster history patch "+proposal.ID+" | git apply --numstat"),
		"1\t0\ta\n-\t-\tbinary\n0\t1\tgone\n1\t0\tuntracked")

	applied := runJSON(m, "history", "apply", proposal.ID)
	equal(t, "the files", applied.Mode+" "+m.Shell("cat a untracked binary"),
		"apply-approved-patch one\ntwo\nthree\nfour\nmine\nmore\n\x00\xff")
	equal(t, "a rollback", runJSON(m, "history", "rollback", applied.ID).Outcome+state(), "rolled-back"+before)
	equal(t, "the patch again", runJSON(m, "history", "rerun", applied.ID).Outcome+fmt.Sprint(exists(m.Dir+"/gone")), "appliedfalse")
	m.Shell("muster history rollback " + applied.ID + "; echo changed > untracked")
	before = state()
	m.Refused("no longer fits", "history", "apply", proposal.ID)
	equal(t, "the folder after a conflict", state(), before)
	again := runJSON(m, "history", "rerun", proposal.ID)
	equal(t, "a rerun", again.Goal+" "+again.Mode+" "+runs(m)[0].ID, "add four propose "+again.ID)

	replay(m, "not json\n{\"type\":\"resu", "echo half > a")
	m.Refused("left files changed", "run", "--agent", "claude", "--mode", "write", "break it")
	m.Configure("[agents.codex]\ncommand = 'no-such-codex'")
	m.Refused("no-such-codex", "run", "--agent", "codex", "it is not installed")
}

func TestAProposalIsNotLostToABrokenSettingOrToItsSize(t *testing.T) {
	m := newMachine(t)
	withClaude(m, `echo proposed > new; echo 'agent = ' > "$MUSTER_HOME/config.toml"`)
	contains(t, m.Muster("history", "patch", runJSON(m, "run", "--agent", "claude", "add it").ID), "+proposed")

	m.Configure("")
	withClaude(m, "seq 2000000 > long")
	kept := regexp.MustCompile(`(?s)larger than 8 MiB.* stays in (\S+)`).FindStringSubmatch(
		m.TryMuster("run", "--agent", "claude", "add much").Stderr,
	)
	equal(t, "it says where the files are", len(kept), 2)
	equal(t, "their last line", m.Run("tail", "-1", kept[1]+"/long"), "2000000")
	m.Configure("[history]\nstore_patches = false")
	runs(m)
	equal(t, "they outlast switching patches off", exists(kept[1]), false)
}

func TestWithPatchesOffNoLineOfADiffIsOnTheDisk(t *testing.T) {
	m := withBrass(newMachine(t))
	holders := func() string {
		return m.Try("grep", "-rla", "-e", "sesame_counter", "-e", "an old remark", m.MusterHome).Stdout
	}
	replay(m, brassProposal(trickyPatch), "")
	stored := runJSON(m, "run", "--agent", "brass", "fix it")
	contains(t, holders(), "/patch", "/details.json")
	equal(t, "cleared", m.Muster("history", "clear")+holders(), "Erased 1 run.")
	m.Refused("no run has the id", "history", "show", stored.ID)

	stored = runJSON(m, "run", "--agent", "brass", "fix it")
	m.Configure("[history]\nstore_patches = false\nlimit = 3")
	equal(t, "stats, and what is left", runs(m)[0].stats()+holders(), "1 1 1")
	m.Refused("store_patches is off", "history", "apply", stored.ID)
	contains(t, runJSON(m, "run", "--agent", "brass", "fix it").Summary, "Do this:", "That is all.")
	replay(m, brassEnding("failed", true, observed("", "cause", "cannot apply\n"+trickyPatch)), "")
	contains(t, fmt.Sprint(runJSON(m, "run", "--agent", "brass", "fix it").Errors), "cannot apply")
	withClaude(m, "echo sesame_counter > new")
	equal(t, "stats, and what is stored", runJSON(m, "run", "--agent", "claude", "fix it").stats()+holders(), "1 1 0")
	equal(t, "runs within the limit", len(runs(m)), 3)

	rig.WriteFile(t, strings.TrimSpace(m.Shell("ls $MUSTER_HOME/history/*/"+runs(m)[0].ID+"/run.json")), "{")
	equal(t, "runs beside a damaged one", len(runs(m)), 2)
	equal(t, "another workspace's runs", len(runs(m.In(m.Repository("other")))), 0)
}

func TestARunIsCancelledWithItsFamilyOrInterruptedByARestart(t *testing.T) {
	m := withBrass(newMachine(t))
	replay(
		m,
		`{"protocol":"brass-agent","version":1,"type":"event","event":{"type":"agent.observation.recorded","step":1,"observation":`+
			observed("patch.applied", "patch", trickyPatch)+"}}\n",
		hangs,
	)
	start := func() (string, int) {
		rig.WriteFile(t, m.Home+"/grandchild", "")
		id := runJSON(m, "run", "--detach", "--agent", "brass", "--mode", "write", "fix it").ID
		rig.Await(t, "its step shows", func() bool { return runs(m)[0].Steps == 1 })
		return id, awaitGrandchild(m)
	}
	first, itsChild := start()
	_, othersChild := start()
	contains(t, m.Muster("history", "cancel", first), "cancelled", "left files changed")
	rig.Await(t, "its child has ended", func() bool { return !m.Alive(itsChild) })
	equal(t, "the other", fmt.Sprint(runs(m)[0].Status, m.Alive(othersChild)), "runningtrue")
	m.Restart()
	equal(t, "after a restart", runs(m)[0].Status+" "+runs(m)[1].Status, "interrupted cancelled")
}
