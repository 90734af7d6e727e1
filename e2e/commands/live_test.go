package commands

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestTheStreamPushesABuildersWholeLife(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Configure(`stall_after = "2s"`)
	other := m.In(m.Repository("other"))
	m.Serve()
	stream := m.Stream("?workspace=" + url.QueryEscape(m.Dir) + "&workspace=/nowhere")
	first := stream.AwaitText("")
	expect.Equal(t, "the first event", fmt.Sprint(first.Type, first.Seq), "snapshot1")

	other.SpawnWorkers("elsewhere")
	m.SpawnWorkers("a")
	stream.AwaitStatus("a", "working")
	for range 2 {
		stream.AwaitStatus("a", "stalled")
		expect.Equal(t, "the listed status", m.Find("a").Status, "stalled")
		m.TypeLine("a", "echoed")
		stream.AwaitStatus("a", "working")
	}
	other.Muster("cleanup", "elsewhere")
	m.Muster("cleanup", "a")
	removed := stream.Await("a is removed", func(event rig.Event) bool {
		rig.Must(t, loadOpenAPI(t).Components.Schemas["wire.Event"].Value.VisitJSON(rig.Decode[map[string]any](m, event.Data)))
		expect.Equal(t, "another workspace's builder in "+event.Data, strings.Contains(event.Data, "elsewhere"), false)
		return event.Type == "builder-removed"
	})
	expect.Equal(t, "the removal", removed.Workspace+" "+removed.ID+" "+removed.StreamID, m.Dir+" a "+first.StreamID)
}

func TestADarkSourceKeepsItsRowsAndClearsByItself(t *testing.T) {
	m := newMachine(t)
	codev := m.InstallCodev()
	codev.AddBuilder(m.Dir, "spir-1", "main")
	away := m.Repository("away")
	m.In(away).SpawnWorkers("own")
	m.Serve()
	stream := m.Stream("?detail=true")
	stream.AwaitStatus("spir-1", "stopped")

	m.Shell(fmt.Sprintf(
		"cd %s && cp global.db whole && echo 'this is no database, though it is long enough to be one' > broken && mv broken global.db",
		codev.Farm,
	))
	dark := stream.AwaitStatus("spir-1", "unknown").Builder
	expect.Equal(t, "what was last known", dark.LastKnown, "stopped")
	expect.Contains(t, dark.Dark, "global.db cannot be read")
	expect.Equal(t, "leftovers while their owners are unknown", m.Muster("leftover", "list"), "No leftovers.")
	m.Run("mv", codev.Farm+"/whole", codev.Farm+"/global.db")
	expect.Equal(t, "the reason afterwards", stream.AwaitStatus("spir-1", "stopped").Builder.Dark, "")

	m.Run("mv", away, away+"-unmounted")
	stream.AwaitText(`"path":"` + away + `","dark":"its folder is gone`)
	expect.Equal(t, "its builder", m.Find("own").Status, "working")
	m.Run("mv", away+"-unmounted", away)
	stream.AwaitText(`"plot":{"path":"` + away + `"}`)
}

func TestAHeldMessageThatADialogCutsOffIsNotTypedTwice(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	rig.WriteFile(t, m.Bin+"/fickle", `#!/bin/bash
tell() { echo "$1" >> "$MUSTER_REPORT"; }
tell waiting; read -r; stty -icanon; tell idle
first=$(head -c 5); tell waiting; touch ~/cut-off
until [ -e ~/go-on ]; do sleep 0.05; done; tell idle
read -r rest; echo "$first$rest" > ~/heard; cat`)
	m.Configure("[agents.fickle]\nreports = true")
	m.Spawn("a", "--agent", "fickle")
	m.AwaitStatus("a", "waiting")
	m.Muster("send", "a", "hello")
	m.TypeLine("a", "y")
	rig.Await(t, "a second dialog opens", func() bool { return rig.Exists(m.Home + "/cut-off") })
	m.Muster("send", "a", "later") // which waits for the builder's lock, and so for the courier to give up
	rig.WriteFile(t, m.Home+"/go-on", "")
	rig.Await(t, "it is entered", func() bool { return rig.ReadFile(m.Home+"/heard") != "" })
	expect.Equal(t, "what it heard", rig.ReadFile(m.Home+"/heard"), "hello\n")
}

func TestAFinishedTurnIsUnreadUntilTheUserActs(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	expect.Equal(t, "unread at the start", m.SpawnClaude("a").Unread, false)
	finishTurn := func() {
		t.Helper()
		m.TypeLine("a", "work")
		expect.Equal(t, "unread in a turn", m.AwaitStatus("a", "working").Unread, false)
		m.TypeLine("a", "done")
		rig.Await(t, "it is unread", func() bool { return m.Find("a").Unread })
	}
	finishTurn()
	m.Restart()
	m.RecoverAll(1)
	expect.Equal(t, "unread after a restart", m.Find("a").Unread, true)
	expect.Contains(t, m.Run("script", "-qec", "muster peek a", "/dev/null"), "conversation ")
	expect.Equal(t, "unread after a peek in a terminal", m.Find("a").Unread, false)
	finishTurn()
	m.Say("a", "thanks")
	m.Restart()
	m.RecoverAll(1)
	expect.Equal(t, "unread after a message", m.Find("a").Unread, false)
}

// atGate makes a live builder of Codev's that waits at a gate, with a stand-in for porch.
func atGate(m *rig.Machine, codev rig.Codev) (worktree string) {
	m.T.Helper()
	codev.InstallAfx()
	worktree = codev.AddBuilder(m.Dir, "spir-1", "main")
	m.RecoverAll(1)
	rig.WriteFile(m.T, m.Bin+"/porch",
		"#!/bin/sh\necho \"$PWD $*\" >> ~/porch.log\nsed -i s/pending/approved/ codev/projects/1-*/status.yaml\n")
	m.In(worktree).Shell(
		`sed -i "s/gates: {}/gates: {plan-approval: {status: pending, requested_at: '2026-01-01'}}/" codev/projects/1-*/status.yaml`,
	)
	m.AwaitStatus("spir-1", "waiting")
	return worktree
}

func TestAGateOfCodevsIsAnswered(t *testing.T) {
	m := newMachine(t)
	codev := m.InstallCodev()
	worktree := atGate(m, codev)
	m.Muster("request-changes", "spir-1", "Split", "step two")
	expect.Contains(t, rig.ReadFile(codev.Farm+"/sent"), "plan-approval is not approved", "Split step two")
	expect.Equal(t, "porch's calls", rig.ReadFile(m.Home+"/porch.log"), "")

	expect.Equal(t, "the approval", m.Muster("approve", "spir-1"), "Approved plan-approval of spir-1.")
	expect.Equal(t, "porch's calls", rig.ReadFile(m.Home+"/porch.log"),
		worktree+" approve 1 plan-approval --a-human-explicitly-approved-this\n")
	expect.Contains(t, rig.ReadFile(codev.Farm+"/sent"), "plan-approval is approved")
	m.Refused("is at no gate", "approve", "spir-1")

	rig.WriteFile(t, codev.Farm+"/logs/"+codev.SQL("SELECT terminal_id FROM builders")+".log",
		"old\r\n\x1b[2J\x1b[H\x1b[1mone\x1b[0m\r\ntwo\rTW")
	expect.Equal(t, "the screen", m.Muster("peek", "spir-1"), "one\nTWo")
}

func TestDetailsFollowGitAndOutput(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	b := m.Spawn("a", "--issue", "7", "--", "worker")
	m.Serve()
	stream, inside := m.Stream("?detail=true"), m.In(b.WorktreePath)
	awaitStanding := func(want string) {
		t.Helper()
		stream.AwaitBuilder("a", "stands "+want, func(b rig.Builder) bool { return fmt.Sprint(b.Detail.Standing) == want })
	}
	stream.AwaitText(`"standing"`)
	inside.Shell("echo one > one && git add . && git commit -qm One")
	awaitStanding("{1 0 false}")
	m.Shell("git commit -q --allow-empty -m Other && git pack-refs --all")
	awaitStanding("{1 1 false}")
	m.Shell("git merge -q --squash muster/a && git commit -qm Squashed")
	awaitStanding("{1 2 true}")

	inside.Shell("mkdir -p codev/specs && touch codev/specs/70-other.md codev/specs/0007-own.md PLAN.md")
	stream.AwaitBuilder("a", "has its papers", func(now rig.Builder) bool {
		return now.Detail.Spec == b.WorktreePath+"/codev/specs/0007-own.md" && now.Detail.Plan == b.WorktreePath+"/PLAN.md"
	})
	m.Shell("git worktree add -q ../by-hand && echo x > ../by-hand/notes")
	stream.AwaitText(`"holds":"1 untracked file"`)

	m.Spawn("busy", "--", "sh", "-c", "while sleep 0.2; do echo more; done")
	stream.AwaitBuilder("busy", "has printed in two samples", func(b rig.Builder) bool {
		buckets := b.Detail.Activity.Buckets
		return buckets[18]+buckets[19] >= 2
	})
}

func TestAHeldMessageIsDeliveredWhenTheDialogClears(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("gated")
	m.SpawnWorkers("asking")
	m.Say("gated", "gate")
	m.Say("asking", "ask")
	m.AwaitScreen("asking", "[y/N]")
	for _, id := range []string{"gated", "asking"} {
		m.Muster("send", id, "first")
		expect.Contains(t, m.Muster("send", id, "second"), "earlier message")
		expect.Equal(t, "held messages", m.Find(id).HeldMessages, 2)
	}
	m.TypeLine("asking", "n")
	m.Tmux("send-keys", "-t", m.Pane("asking"), "ask-no-more", "Enter")
	m.AwaitTyped("asking", "ask\nn\nask-no-more\nfirst\nsecond\n")

	// They also outlast a restart, and need no tray.
	m.Restart()
	expect.Equal(t, "held messages after a restart", m.Find("gated").HeldMessages, 2)
	m.RecoverAll(2)
	m.AwaitTyped("gated", "gate\nfirst\nsecond\n")
	rig.Await(t, "none is held, and the courier has gone", func() bool {
		return m.Find("gated").HeldMessages == 0 &&
			(!m.Isolated() || !strings.Contains(m.Shell("cat /proc/[0-9]*/cmdline 2>/dev/null || true"), "deliver-held\x00"))
	})
}
