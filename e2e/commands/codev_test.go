package commands

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestCodevsBuildersComeBackThroughAfxUnderTheirOwnArchitect(t *testing.T) {
	m, codev := rig.NewCodevMachine(t)
	m.Configure(`continue_message = "carry on"`)
	plain := m.Repository("plain")
	codev.AddArchitect(m.Dir, "main")
	codev.AddArchitect(m.Dir, "reviewer")
	codev.AddBuilder(m.Dir, "spir-101", "main")
	gated := codev.AddBuilder(m.Dir, "bugfix-103", "reviewer")
	m.Shell(`sed -i 's/gates: {}/gates: {pr: {status: pending, requested_at: now}}/' ` + gated + "/codev/projects/*/status.yaml")
	codev.AddBuilder(plain, "air-7", "main")
	rig.WriteFile(t, plain+"/.codev/config.json", `{"shell": {"builder": "codex --search"}}`)
	codev.AddBuilder(plain, "task-abc", "main")
	m.Restart()

	m.WantOffer("air-7 bugfix-103 spir-101 task-abc:unsupported")
	offer := m.Offer().Recoverable
	expect.Contains(t, offer[0].Notice, "will start afresh", "codex")
	expect.Equal(t, "the offer", offer[1], rig.Verdict{
		ID: "spir-101", Machine: "local", Workspace: m.Dir, Source: "codev", IssueID: "101", IssueTitle: "Add export", Protocol: "spir",
		WorktreePath: m.Dir + "/.builders/spir-101", AgeDays: offer[1].AgeDays,
	})
	codev.SQL(fmt.Sprintf("INSERT INTO mailbox VALUES ('%s', 'builder-bugfix-103', 'held'), ('%[1]s', 'builder-bugfix-103', 'delivered')",
		m.Dir))
	expect.Contains(t, m.Muster("list", "--json"), `"phase":"implement","gate":"pr","heldMessages":1`)
	expect.Equal(t, "calls for a dry run", codev.Calls(), "")

	// Whoever asks, and under whatever architect's name.
	second := m.Start(rig.Binary("muster"), "recover", "--apply", "--continue")
	m.With("CODEV_ARCHITECT_NAME=stranger").Apply("--continue")
	rig.Await(t, "the second has ended", second.Ended)
	calls := strings.Split(strings.TrimSpace(codev.Calls()), "\n")
	expect.Contains(t, calls[0], "- tower start")
	expect.Equal(t, "the calls", strings.Join(slices.Sorted(slices.Values(calls[1:])), "\n"), `plain main spawn 7 --resume --protocol air
shop - workspace start
shop main spawn 101 --resume --protocol spir
shop reviewer spawn 103 --resume --protocol bugfix`)
	m.WantOffer("air-7:running bugfix-103:running spir-101:running task-abc:unsupported")
	expect.Equal(t, "the statuses", m.Find("bugfix-103").Status+" "+m.Find("reviewer").Status, "waiting working")
	expect.Equal(t, "the messages", strings.TrimSpace(rig.ReadFile(codev.Farm+"/sent")),
		`{"message":"The machine restarted in the middle of your turn. carry on","to":"builder-spir-101","workspace":"`+m.Dir+`"}`)
}

func TestAStrangerWithTheTerminalsPidIsNotTheBuilder(t *testing.T) {
	expect.Thorough(t)
	m, codev := rig.NewCodevMachine(t)
	codev.AddBuilder(m.Dir, "pir-5", "main")
	m.Shell("afx tower start; afx spawn 5 --resume --protocol pir")
	pid := m.Find("pir-5").PID

	// A container restarts so quickly that the two processes start within Tower's own tolerance.
	cut := time.Now().Add(-50 * time.Millisecond)
	m.Restart()
	expect.Equal(t, "the pid is reused", m.Occupy(pid), true)
	for _, recorded := range []time.Time{cut.Add(-time.Minute), cut} {
		codev.SQL(fmt.Sprint("UPDATE terminal_sessions SET shellper_start_time = ", recorded.UnixMilli()))
		m.WantOffer("pir-5")
	}
	m.RecoverAll(1)
	expect.Equal(t, "it has the stranger's pid", m.Find("pir-5").PID == pid, false)
	m.Muster("stop", "pir-5")
	expect.Equal(t, "the stranger lives", m.Alive(pid), true)
}

func TestStopSendAndAttachGoThroughCodev(t *testing.T) {
	m, codev := rig.NewCodevMachine(t)
	codev.AddBuilder(m.Dir, "spir-1", "main")
	codev.AddBuilder(m.Dir, "spir-11", "main")
	m.Refused("is stopped", "attach", "spir-1")
	m.RecoverAll(2)

	expect.Equal(t, "a delivery", m.Muster("send", "spir-1", "now"), "Sent to spir-1.")
	expect.Contains(t, m.Muster("send", "spir-1", "later"), "Not delivered yet", "busy")
	term := m.In("/").ByHand("muster attach spir-1")
	rig.Await(t, "afx has attached", func() bool { return strings.Contains(term.Screen(), "attached to builder-spir-1 in "+m.Dir) })

	rig.WriteFile(t, codev.Farm+"/local-key", "tower-key")
	m.With("CODEV_TOWER_KEY=wrong").Refused("401", "stop", "spir-1")
	m.Muster("stop", "spir-1")
	m.Restart()
	m.WantOffer("spir-11 spir-1:stopped-by-user")
	// Resumed in Codev itself, it is no longer one that the user stopped.
	m.Shell("afx tower start; afx spawn 1 --resume --protocol spir")
	m.Restart()
	m.WantOffer("spir-1 spir-11")
}

func TestWhatCodevHasDamagedHidesNothingElse(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnWorkers("spir-1")
	m.Restart()
	codev := m.InstallCodev()
	codev.AddBuilder(m.Dir, "spir-1", "main")
	damaged := codev.AddBuilder(m.Dir, "spir-2", "main") + "/codev/projects/2-add-export/status.yaml"
	rig.WriteFile(t, damaged, "id: '2'\n<<<<<<< HEAD\nphase: plan\n")
	const look = "cd ~/.agent-farm; ls; sha256sum *"
	before := m.Shell(look)
	m.WantOffer("spir-1 spir-1@codev spir-2:unreadable")
	expect.Contains(t, m.Find("spir-2").Problem, damaged, "line")
	expect.Equal(t, "Codev's files", m.Shell(look), before)

	codev.SQL("INSERT INTO _migrations VALUES (99)")
	m.WantOffer("spir-1 spir-1@codev:unreadable spir-2:unreadable")
	expect.Contains(t, m.TryMuster("list").Stderr, "schema 99")
	rig.WriteFile(t, codev.Farm+"/global.db", strings.Repeat("garbage ", 1000))
	m.WantOffer("spir-1")
	expect.Contains(t, m.Muster("recover", "--json"), `"source":"codev"`, "not a database")
}

func TestACodevBuilderStaysRecoverableWhenItCannotComeBack(t *testing.T) {
	expect.Thorough(t)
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
	expect.Thorough(t)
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
