package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/e2e/rig"
)

func TestTheTrayTellsOfARunsEndAndOpensIt(t *testing.T) {
	m := newMachine(t)
	m.WithHeadlessClaude("until [ -e ~/go-on ]; do sleep 0.05; done; echo proposed > new")
	m.Muster("workspace", "add", ".")
	desktop := m.LogInFully()
	desktop.StartTray()
	request := runs.Request{Dir: m.Dir, Agent: "claude", Goal: "add a <file>"}
	_, err := runs.Start.Do(t.Context(), m.Door(), request)
	rig.Must(t, err)
	desktop.AwaitMenu("add a <file> · running")

	rig.WriteFile(t, m.Home+"/go-on", "")
	notice := desktop.AwaitNotice(1, "Run succeeded: proposed")
	expect.Contains(t, notice.Body, "add a &lt;file&gt;", "1 file +1")
	desktop.AwaitMenu("Latest Runs", "add a <file> · proposed")
	expect.Equal(t, "the file is there unapproved", rig.Exists(m.Dir+"/new"), false)
	desktop.Press(notice, "Open")
	desktop.AwaitWindow("Muster: History")
}

func TestEachStepOfAHandoffIsToldOnceOnTheOtherDesktop(t *testing.T) {
	alice, bob, _ := rig.NewTeam(t)
	alice.SpawnClaude("fix", "--issue", "42")
	alice.SpawnClaude("other")
	hers := alice.LogInFully()
	hers.StartTray()
	alice.Muster("handoff", "other", "--to", "bob")
	hers.Choose("fix", "Hand off to…")
	hers.AwaitWindow("Muster")
	alice.Muster("handoff", "fix", "--to", "bob", "mind the <gap>")

	// Both came while his machine was off.
	bob.Configure(fmt.Sprintf("user = 'bob'\nterminal = [%q, '-e']", rig.Need(t, "xterm")))
	his := bob.LogInFully()
	his.StartTray()
	rig.Await(t, "both are told", func() bool { return len(his.Notices()) == 2 })
	expect.Contains(t, fmt.Sprint(his.Notices()),
		`@alice handed off fix to you. Note: "mind the &lt;gap&gt;" [Pick Up Open Issue Dismiss]`,
		"@alice handed off other to you.  [Pick Up Dismiss]")

	// A power cut between a notification and its record would rightly tell it again.
	rig.Await(t, "both are recorded as told", func() bool {
		return len(strings.Fields(rig.ReadFile(bob.MusterHome+"/marks/told-handoffs"))) == 2
	})
	bob.Restart()
	his = bob.LogInFully()
	his.StartTray()
	his.AwaitMenu("Incoming (2)", "#fix from @alice: mind the <gap>")
	his.Choose("Incoming", "#fix", "Pick Up")
	his.AwaitMenu("Incoming (1)", "fix ·")
	rig.Await(t, "its terminal is open", func() bool {
		return bob.Try("tmux", "-S", bob.MusterHome+"/run/tmux.sock", "list-clients").Stdout != ""
	})
	expect.Equal(t, "notifications after the restart", len(his.Notices()), 0)

	alice.Incoming()
	rig.Await(t, "she is told", func() bool { return strings.Contains(fmt.Sprint(hers.Notices()), "@bob picked up fix.") })
	alice.Muster("takeback", "fix")
	bob.Incoming()
	his.AwaitNotice(1, "@alice took fix back.")
	expect.Equal(t, "his builder's owner", bob.AwaitStatus("fix", "stopped").HandedOffTo, "alice")
}
