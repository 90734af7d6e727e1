package commands

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAProposalLeavesTheFolderUntilItIsApproved(t *testing.T) {
	m := newMachine(t)
	m.Shell(
		"echo one > a; echo old > gone; git add .; git commit -qm two; echo two >> a; git add a; echo three >> a; echo mine > untracked",
	)
	m.WithHeadlessClaude(`echo four >> a; echo more >> untracked; rm gone; printf '\0\377' > binary; git add -A; git commit -qm sneaky`)
	state := func() string {
		return m.Shell("git status --porcelain; git diff; git diff --cached; git for-each-ref; git worktree list; cat untracked")
	}
	before := state()
	proposal := m.RunJSON("run", "--agent", "claude", "add four")
	expect.Equal(t, "the proposal", proposal.Mode+" "+proposal.Outcome+" "+proposal.Stats(), "propose proposed 4 2 1")
	expect.Equal(t, "the folder", state(), before)
	expect.Equal(t, "git's count", m.Shell("muster history patch "+proposal.ID+" | git apply --numstat"),
		"1\t0\ta\n-\t-\tbinary\n0\t1\tgone\n1\t0\tuntracked")

	applied := m.RunJSON("history", "apply", proposal.ID)
	expect.Equal(t, "the files", applied.Mode+" "+m.Shell("cat a untracked binary"),
		"apply-approved-patch one\ntwo\nthree\nfour\nmine\nmore\n\x00\xff")
	expect.Equal(t, "a rollback", m.RunJSON("history", "rollback", applied.ID).Outcome+state(), "rolled-back"+before)
	expect.Equal(t, "the patch again", m.RunJSON("history", "rerun", applied.ID).Outcome+fmt.Sprint(rig.Exists(m.Dir+"/gone")),
		"appliedfalse")
	m.Shell("muster history rollback " + applied.ID + "; echo changed > untracked")
	before = state()
	m.Refused("no longer fits", "history", "apply", proposal.ID)
	expect.Equal(t, "the folder after a conflict", state(), before)
	again := m.RunJSON("history", "rerun", proposal.ID)
	expect.Equal(t, "a rerun", again.Goal+" "+again.Mode+" "+m.History()[0].ID, "add four propose "+again.ID)

	m.Replay("not json\n{\"type\":\"resu", "echo half > a")
	m.Refused("left files changed", "run", "--agent", "claude", "--mode", "write", "break it")
	m.Configure("[agents.codex]\ncommand = 'no-such-codex'")
	m.Refused("no-such-codex", "run", "--agent", "codex", "it is not installed")
}

func TestAProposalIsNotLostToABrokenSettingOrToItsSize(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.WithHeadlessClaude(`echo proposed > new; echo 'agent = ' > "$MUSTER_HOME/config.toml"`)
	expect.Contains(t, m.Muster("history", "patch", m.RunJSON("run", "--agent", "claude", "add it").ID), "+proposed")

	m.Configure("")
	m.WithHeadlessClaude("seq 2000000 > long")
	kept := regexp.MustCompile(`(?s)larger than 8 MiB.* stays in (\S+)`).FindStringSubmatch(
		m.TryMuster("run", "--agent", "claude", "add much").Stderr,
	)
	expect.Equal(t, "it says where the files are", len(kept), 2)
	expect.Equal(t, "their last line", m.Run("tail", "-1", kept[1]+"/long"), "2000000")
	m.Configure("[history]\nstore_patches = false")
	m.History()
	expect.Equal(t, "they outlast switching patches off", rig.Exists(kept[1]), false)
}

func TestWithPatchesOffNoLineOfADiffIsOnTheDisk(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t).WithBrass()
	holders := func() string {
		return m.Try("grep", "-rla", "-e", "sesame_counter", "-e", "an old remark", m.MusterHome).Stdout
	}
	m.Replay(rig.BrassProposal(rig.TrickyPatch), "")
	stored := m.RunJSON("run", "--agent", "brass", "fix it")
	expect.Contains(t, holders(), "/patch", "/details.json")
	expect.Equal(t, "cleared", m.Muster("history", "clear")+holders(), "Erased 1 run.")
	m.Refused("no run has the id", "history", "show", stored.ID)

	stored = m.RunJSON("run", "--agent", "brass", "fix it")
	m.Configure("[history]\nstore_patches = false\nlimit = 3")
	expect.Equal(t, "stats, and what is left", m.History()[0].Stats()+holders(), "1 1 1")
	m.Refused("store_patches is off", "history", "apply", stored.ID)
	expect.Contains(t, m.RunJSON("run", "--agent", "brass", "fix it").Summary, "Do this:", "That is all.")
	m.Replay(rig.BrassEnding("failed", true, rig.BrassObservation("", "cause", "cannot apply\n"+rig.TrickyPatch)), "")
	expect.Contains(t, fmt.Sprint(m.RunJSON("run", "--agent", "brass", "fix it").Errors), "cannot apply")
	m.WithHeadlessClaude("echo sesame_counter > new")
	expect.Equal(t, "stats, and what is stored", m.RunJSON("run", "--agent", "claude", "fix it").Stats()+holders(), "1 1 0")
	expect.Equal(t, "runs within the limit", len(m.History()), 3)

	rig.WriteFile(t, strings.TrimSpace(m.Shell("ls $MUSTER_HOME/history/*/"+m.History()[0].ID+"/run.json")), "{")
	expect.Equal(t, "runs beside a damaged one", len(m.History()), 2)
	expect.Equal(t, "another workspace's runs", len(m.In(m.Repository("other")).History()), 0)
}

func TestARunIsCancelledWithItsFamilyOrInterruptedByARestart(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t).WithBrass()
	m.Replay(
		`{"protocol":"brass-agent","version":1,"type":"event","event":{"type":"agent.observation.recorded","step":1,"observation":`+
			rig.BrassObservation("patch.applied", "patch", rig.TrickyPatch)+"}}\n",
		hangs,
	)
	start := func() (string, int) {
		rig.WriteFile(t, m.Home+"/grandchild", "")
		id := m.RunJSON("run", "--detach", "--agent", "brass", "--mode", "write", "fix it").ID
		rig.Await(t, "its step shows", func() bool { return m.History()[0].Steps == 1 })
		return id, awaitGrandchild(m)
	}
	first, itsChild := start()
	_, othersChild := start()
	expect.Contains(t, m.Muster("history", "cancel", first), "cancelled", "left files changed")
	rig.Await(t, "its child has ended", func() bool { return !m.Alive(itsChild) })
	expect.Equal(t, "the other", fmt.Sprint(m.History()[0].Status, m.Alive(othersChild)), "runningtrue")
	m.Restart()
	expect.Equal(t, "after a restart", m.History()[0].Status+" "+m.History()[1].Status, "interrupted cancelled")
}
