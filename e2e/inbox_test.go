package e2e

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// codeGround is the light theme's colour behind code, and so behind the command that an agent asks to run.
const codeGround = 0xECE7DB

// openInbox returns the inbox's window, and the pixels of its pane.
func openInbox(m *rig.Machine) (desktop *rig.Desktop, window string, pane rig.Screen) {
	m.T.Helper()
	m.Muster("autostart", "off")
	desktop = m.LogIn()
	desktop.StartWindowManager()
	desktop.StartTray()
	desktop.Muster("open", "inbox")
	window = desktop.AwaitWindow("Muster: Inbox")
	return desktop, window, desktop.ScreenOf(window, 0, 0).Within(image.Rect(700, 0, 900, 9999))
}

func TestEachRealAgentIsAnsweredWithOneKey(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	var asking []rig.Builder
	for i, name := range rig.RunnableAgents() {
		id := string(rune('a' + i))
		model.Run("touch made-by-" + id)
		m.Spawn(id, append([]string{"--agent", name, "--prompt", "make a file", "--"}, realAgent[name].gateFlags...)...)
		asking = append(asking, m.AwaitQuestion(id, "made-by-"+id))
	}
	made := func(b rig.Builder) bool { return rig.Exists(b.WorktreePath + "/made-by-" + b.ID) }
	desktop, window, pane := openInbox(m)
	desktop.AwaitMenu(fmt.Sprintf("Inbox (%d)", len(asking)), "a · asks · Run touch made-by-a", "d · asks · Run touch made-by-d")
	rig.Await(t, "the first question is drawn", func() bool { return pane.Has(codeGround) })
	// A question that has only just appeared takes no key, since that may have been meant for something else.
	drawn := time.Now()
	rig.Await(t, "it has been read", func() bool { return time.Since(drawn) > time.Second })

	desktop.Keys(window, slices.Repeat([]string{"1"}, len(asking))...)
	for _, b := range asking {
		rig.Await(t, b.ID+" has run its command", func() bool { return made(b) })
	}
	desktop.AwaitMenu("!asks")
	expect.Equal(t, "terminals", m.Tmux("list-clients", "-F", "#{@muster_label}"), "")
}

func TestANotificationShowsTheQuestionAnswersItAndIsWithdrawn(t *testing.T) {
	m := newMachine(t)
	m.SpawnClaude("a")
	desktop := m.LogInFully()
	desktop.StartTray()
	desktop.AwaitMenu("a · idle")
	for i, button := range []string{"Allow", "Deny"} {
		m.TypeLine("a", "ask make <all> & more")
		notice := desktop.AwaitNotice(i+1, "a is waiting for you")
		expect.Equal(t, "the body", notice.Body, "Run make &lt;all&gt; &amp; more\nshop · hello from a")
		desktop.Press(notice, button)
		m.AwaitTyped("a", []string{"allowed", "denied"}[i]+" make <all> & more\n")
		m.AwaitStatus("a", "idle")
	}

	// What does not fit cannot be allowed from there.
	m.TypeLine("a", "ask make"+strings.Repeat(" more", 40))
	expect.Equal(t, "the buttons", strings.Join(desktop.AwaitNotice(3, "a is waiting for you").Buttons, " "), "Open")
	desktop.AwaitWindow("xfce4-notifyd")
	m.TypeLine("a", "")
	rig.Await(t, "it is withdrawn", func() bool { return len(desktop.Windows("xfce4-notifyd")) == 0 })
}

// W8.
func TestAClickOnAMenuThatHasJustBeenReplacedCounts(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a", "b")
	m.Restart()
	desktop := m.LogIn()
	desktop.StartTray()
	seen := desktop.Entry("Recoverable", "a", "Recover")
	m.Muster("start", "b")
	desktop.AwaitMenu("Recoverable Builders (1)", "b · working")
	desktop.Click(seen)
	m.AwaitStarts("a", 2)
}
