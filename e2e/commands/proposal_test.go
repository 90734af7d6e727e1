package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestARunWorksWhereItWasTyped(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Shell("git worktree add -q ../linked")
	m.WithHeadlessClaude("echo made >> made")
	for _, dir := range []string{m.Root + "/linked/web", m.SpawnWorkers("a")[0].WorktreePath, m.Dir + "/web"} {
		there := m.In(dir)
		expect.Equal(t, "the main checkout", m.Run("git", "status", "--porcelain"), "")
		there.Muster("history", "rerun", there.RunJSON("run", "--agent", "claude", "--mode", "write", "make it").ID)
		m.Muster("history", "apply", there.RunJSON("run", "--agent", "claude", "make it").ID)
		expect.Equal(t, "the file in "+dir, rig.ReadFile(dir+"/made"), "made\nmade\nmade\n")
	}
	expect.Equal(t, "the workspace's runs", len(m.History()), 12)
}

func TestAProposalStaysUntilItIsAppliedOrDiscarded(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Configure("[history]\nlimit = 1")
	propose := func(commands string, flags ...string) rig.StoredRun {
		m.WithHeadlessClaude(commands)
		return m.RunJSON(append([]string{"run", "--agent", "claude", "do it"}, flags...)...)
	}
	cut := propose("echo half > half; echo aside > cut.ignored; "+hangs, "--detach")
	awaitGrandchild(m)
	m.Restart()
	expect.Contains(t, m.Muster("history", "patch", cut.ID), "+half")
	plain := propose("echo plain > plain")
	ignored := propose("echo secret > x.ignored; git init -q nested; echo inner > nested/file")
	stashed := propose("echo stashed >> README.md; git stash -q")
	for range 2 {
		expect.Equal(t, "a run that makes nothing", propose("true").Outcome, "answered")
	}
	expect.Equal(t, "the runs", len(m.History()), 5)
	expect.Equal(t, "the ignored files", ignored.Outcome+" "+m.In(ignored.Kept).Shell("cat x.ignored nested/file"),
		"proposed secret\ninner")
	expect.Equal(t, "those of the cut one", rig.ReadFile(m.History()[4].Kept+"/cut.ignored"), "aside\n")
	expect.Contains(t, m.In(stashed.Kept).Run("git", "stash", "show", "-p"), "+stashed")
	m.Refused(ignored.Kept, "history", "apply", ignored.ID)

	m.Muster("history", "apply", plain.ID)
	for _, run := range []rig.StoredRun{cut, ignored, stashed} {
		m.Muster("history", "discard", run.ID)
	}
	propose("true")
	expect.Equal(t, "what is left", fmt.Sprint(len(m.History()), rig.Exists(ignored.Kept)), "1 false")
}

func TestAPatchIsAppliedOnceAndOnlyInItsPlace(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	block := "a\nb\nc\nold\nd\ne\nf\n"
	original := "first\n" + block + "second\n" + block + "end\n"
	rig.WriteFile(t, m.Dir+"/twins", original)
	m.Shell("git add . && git commit -qm Twins")
	m.WithHeadlessClaude("sed -i 5s/old/new/ twins")
	id := m.RunJSON("run", "--agent", "claude", "change the first").ID
	m.Muster("history", "apply", id)
	m.Refused("applied already", "history", "apply", id)
	expect.Equal(t, "the file", rig.ReadFile(m.Dir+"/twins"), strings.Replace(original, "old", "new", 1))

	m.Shell("git checkout -q twins")
	m.Muster("history", "apply", id)
	m.Muster("history", "rollback", id)
	m.Refused("rolled back already", "history", "rollback", id)
	m.Shell("sed -i 5s/old/mine/ twins")
	m.Refused("no longer fits", "history", "apply", id)
	expect.Equal(t, "the file", rig.ReadFile(m.Dir+"/twins"), strings.Replace(original, "old", "mine", 1))
}

func TestTheRollbackOfAWriteRunListsItsFilesAndAsks(t *testing.T) {
	m := newMachine(t)
	m.WithHeadlessClaude("echo agent > agents; echo user > users")
	id := m.RunJSON("run", "--agent", "claude", "--mode", "write", "do it").ID
	m.Refused("agents +1 −0, users +1 −0; confirm that with --yes", "history", "rollback", id)
	expect.Equal(t, "the files", m.Run("git", "status", "--porcelain"), "?? agents\n?? users")
	m.Muster("history", "rollback", id, "--yes")
	expect.Equal(t, "the files", m.Run("git", "status", "--porcelain"), "")
	m.Muster("history", "apply", id)
	expect.Equal(t, "the user's edit", rig.ReadFile(m.Dir+"/users"), "user\n")
}

func TestAProposalWritesThroughNoLink(t *testing.T) {
	m := newMachine(t)
	rig.WriteFile(t, m.Dir+"/.codev/config.json", `{"worktree": {"symlinks": ["env.ignored"]}}`)
	m.Shell(`mkdir ../shared; echo mine | tee env.ignored real ../shared/file ../far > /dev/null; ln -s "$PWD/../far" ../shared/onward
		ln -s "$PWD/real" absolute; ln -s ../shared up; ln -s "$PWD/../absent" dangling; git add .; git commit -qm Links`)
	m.WithHeadlessClaude("for name in env.ignored absolute up/file up/onward dangling; do echo theirs >> $name; done")
	run := m.RunJSON("run", "--agent", "claude", "do it")
	expect.Equal(t, "the user's files", m.Shell("cat env.ignored real ../shared/file ../far | uniq; git status --porcelain"), "mine")
	expect.Equal(t, "a file behind the dangling link", rig.Exists(m.Root+"/absent"), false)
	expect.Equal(t, "the patch", m.Shell("muster history patch "+run.ID+" | git apply --numstat"), "1\t0\treal")
	expect.Equal(t, "the kept files", m.In(run.Kept).Shell("cat env.ignored; cd outside"+m.Root+"; cat shared/file far absent"),
		strings.Repeat("mine\ntheirs\n", 3)+"theirs")
}
