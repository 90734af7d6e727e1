package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestACodevBuilderStaysRecoverableWhenItCannotComeBack(t *testing.T) {
	m, codev := rig.NewCodevMachine(t)
	codev.AddBuilder(m.Dir, "pir-5", "main")
	for fault, cause := range map[string]string{
		"mv ../bin/afx ../bin/afx-gone": "afx was not found", "touch ~/forge-down": "the forge is unreachable",
		"touch ~/afx-lies": "is not alive",
	} {
		m.Shell(fault)
		expect.Contains(t, m.Apply()["pir-5"].Error, cause)
		expect.Contains(t, m.Offer().Recoverable[0].LastError, cause)
		m.Shell("rm -f ~/forge-down ~/afx-lies; [ -e ../bin/afx ] || mv ../bin/afx-gone ../bin/afx")
	}
	m.RecoverAll(1)
}

func TestCleanupKeepsWhatCodevWouldDestroy(t *testing.T) {
	for _, layout := range []string{"one filesystem", "two filesystems"} {
		t.Run(layout, func(t *testing.T) {
			m, codev := rig.NewCodevMachine(t)
			if layout == "two filesystems" {
				rig.Must(t, os.Mkdir(m.MusterHome, 0o700))
				m.Mount("-t", "tmpfs", "tmpfs", m.MusterHome)
			}
			m.Shell("git init -q --bare ../origin && git remote add origin " + m.Root + "/origin")
			bugfix := codev.AddBuilder(m.Dir, "bugfix-10", "main")
			task := codev.AddBuilder(m.Dir, "task-abc", "main")
			spir := codev.AddBuilder(m.Dir, "spir-100", "main")
			codev.AddBuilder(m.Dir, "bugfix-100", "main")
			m.In(bugfix).Shell("git commit -q --allow-empty -m Unpushed; echo staged >> README.md; git add README.md; echo x > new.txt; " +
				"echo x > keys.ignored")
			// The task's branch is not checked out, and its copy on origin has a commit of its own.
			m.In(task).Shell(`git commit -q --allow-empty -m Theirs; git push -q origin HEAD; git reset -q --hard HEAD~
git commit -q --allow-empty -m Mine; git checkout -q --detach HEAD~`)
			before := m.Fingerprint(bugfix)

			m.Shell("touch ~/afx-lies")
			m.Refused("Codev still has the builder", "cleanup", "bugfix-10")
			expect.Equal(t, "the worktree after a failure", m.Fingerprint(bugfix), before)
			m.WantOffer("bugfix-10 bugfix-100 spir-100 task-abc:unsupported")
			m.Shell("rm ~/afx-lies ~/afx.log")

			expect.Contains(t, m.Muster("cleanup", "bugfix-10"), "is in the trash", "new.txt", "1 unpushed commit")
			m.Muster("cleanup", "task-abc")
			expect.Contains(t, m.Muster("cleanup", "spir-100"), "stays where it is")
			expect.Equal(t, "the calls", codev.Calls(),
				"shop - cleanup -p builder-bugfix-10\nshop - cleanup -p builder-task-abc\nshop - cleanup -p builder-spir-100\n")
			m.WantOffer("bugfix-100")
			expect.Equal(
				t, "the task's commits",
				m.Shell("git log -1 --format=%s builder/task-abc; git log -1 --format=%s $(git branch --list 'muster-kept/*')"),
				"Mine\nTheirs",
			)

			m.Muster("restore", "bugfix-10")
			m.Muster("restore", "spir-100")
			expect.Equal(t, "the worktree", m.Fingerprint(bugfix), before)
			expect.Equal(t, "the restored", m.Find("bugfix-10").Source+" "+m.Find("spir-100").WorktreePath, "muster "+spir)
			m.Muster("start", "bugfix-10")
			expect.Equal(t, "the conversation", rig.After(m.AwaitStarts("bugfix-10", 1).Args, "--resume"), "conversation-of-bugfix-10")
		})
	}
}

func TestAllThreeSourcesShareOneNotification(t *testing.T) {
	m, codev := rig.NewCodevMachine(t)
	desktop := m.LogIn()
	desktop.StartTray()
	// Each appears in the menu with no help.
	worktree := codev.AddBuilder(m.Dir, "spir-101", "main")
	desktop.AwaitMenu("Recoverable Builders (1)")
	m.Shell("afx tower start; afx spawn 101 --resume --protocol spir")
	desktop.AwaitMenu("spir-101 · Add export · working")
	m.Shell(`sed -i 's/gates: {}/gates: {pr: {status: pending, requested_at: now}}/' ` + worktree + "/codev/projects/*/status.yaml")
	desktop.AwaitMenu("spir-101 · Add export · waiting")
	m.SpawnClaude("own")
	m.ByHand("claude -- hello")
	adopted := m.AwaitAdopted(1)[0]
	desktop.AwaitMenu(adopted.ID)

	m.Restart()
	desktop = m.LogInFully()
	desktop.StartTray()
	desktop.Press(desktop.AwaitNotice(1, "3 builders stopped — Recover?"), "Recover All")
	desktop.AwaitMenu("!Recoverable", "spir-101", "own", adopted.ID)
	m.WantOffer(fmt.Sprint(adopted.ID, ":running own:running spir-101:running"))
}
