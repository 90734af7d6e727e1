package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestDetailsFollowGitAndOutput(t *testing.T) {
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
