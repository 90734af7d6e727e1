package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// The light theme's colours, as the design gives them.
const (
	moss, ochre, rust, chalk = 0x5C6B4F, 0xC08A2E, 0xB5502A, 0xF6F3EB
	darkPlot, berry          = 0xC4BDAF, 0x8E2F58
)

// hierarchy is the open window, and the pixels between its toolbar and its footer.
type hierarchy struct {
	*rig.Desktop
	window string
	board  rig.Screen
	tray   *rig.Background
}

func openHierarchy(m *rig.Machine) hierarchy {
	m.T.Helper()
	m.Muster("autostart", "off")
	h := hierarchy{Desktop: m.LogInFully()}
	h.StartWindowManager()
	h.tray = h.StartTray()
	h.Muster("open", "hierarchy")
	h.window = h.AwaitWindow("Muster")
	h.board = h.ScreenOf(h.window, 50, 40)
	h.awaitColor("a card is drawn", chalk, true)
	return h
}

func (h hierarchy) awaitColor(what string, color uint32, present bool) {
	h.T.Helper()
	rig.Await(h.T, what, func() bool { return h.board.Has(color) == present })
}

func (h hierarchy) awaitDialog() {
	h.T.Helper()
	const peer = 0xE5DFD2
	h.awaitColor("a dialog dims the window", peer, false)
}

// choose filters down to a builder, opens its menu, and picks the entry that some keys lead to.
func (h hierarchy) choose(id string, keys ...string) {
	h.T.Helper()
	h.Keys(h.window, "Escape", "Escape")
	h.Type(id)
	h.Keys(h.window, append(append([]string{"Return"}, keys...), "Return")...)
}

func TestTheWindowWatchesABuilderAppearStallAndVanish(t *testing.T) {
	m := newMachine(t)
	m.Configure(`stall_after = "3s"`)
	m.Muster("workspace", "add", ".")
	h := openHierarchy(m)
	expect.Equal(t, "a status in an empty workspace", h.board.Has(moss) || h.board.Has(ochre), false)

	m.Spawn("a", "--", "sh", "-c", "until [ -e ~/hush ]; do echo more; sleep 0.2; done; exec sleep 1000")
	h.awaitColor("it is drawn as working", moss, true)
	rig.WriteFile(t, m.Home+"/hush", "")
	h.awaitColor("it is drawn as stalled", ochre, true)
	expect.Equal(t, "moss or rust on a stalled builder", h.board.Has(moss) || h.board.Has(rust), false)

	m.Signal("KILL", h.tray.PID)
	h.awaitColor("the lost connection is told", berry, true)
	expect.Equal(t, "the tree is kept", h.board.Has(ochre), true)
	h.StartTray()
	h.awaitColor("it has connected again", berry, false)

	m.Muster("cleanup", "a")
	h.awaitColor("it has vanished", ochre, false)
}

func TestARowIsActedOnByKeyboardAlone(t *testing.T) {
	m := newMachine(t)
	inside := m.SpawnWithCommit("fix", "fix.txt", "fixed\n")
	m.SpawnWorkers("other")
	rig.WriteFile(t, m.Bin+"/opener", "#!/bin/sh\necho \"$@\" >> ~/opened\n")
	m.Configure(fmt.Sprintf("# Mine.\nterminal = [%q, '-e'] # the small one\neditor = 'opener --wait'\n", rig.Need(t, "xterm")))
	h := openHierarchy(m)

	h.choose("fix", "s")
	h.awaitDialog()
	h.Type("hello there")
	h.Keys(h.window, "ctrl+Return")
	m.AwaitTyped("fix", "hello there\n")

	h.choose("fix", "o", "o", "o")
	rig.Await(t, "the editor has the worktree", func() bool { return rig.ReadFile(m.Home+"/opened") == "--wait "+inside.Dir+"\n" })
	h.choose("fix", "v")
	diff := h.AwaitWindow("Muster: Diff of fix")
	const addedLine = 0xDDE8CE
	pixels := h.ScreenOf(diff, 0, 0)
	rig.Await(t, "the added line is coloured", func() bool { return pixels.Has(addedLine) })
	h.Keys(diff, "Escape")

	h.choose("fix", "c")
	h.awaitDialog()
	h.Keys(h.window, "Return")
	rig.Await(t, "it is cleaned up, and Undo has brought it back", func() bool {
		if m.Find("fix").Status == "" {
			h.Keys(h.window, "ctrl+z")
		}
		return m.Find("fix").Status == "stopped" && m.Muster("trash", "list") == "The trash is empty." &&
			m.Offer().String() == "fix other:running"
	})
	h.choose("other", "o")
	rig.Await(t, "a terminal shows the builder", func() bool { return m.Tmux("list-clients", "-F", "#{@muster_label}") == "other" })

	h.Keys(h.window, "ctrl+comma")
	settings := h.AwaitWindow("Muster: Settings")
	pixels = h.ScreenOf(settings, 400, 40) // where the hierarchy below it has no moss
	rig.Await(t, "the settings are shown", func() bool { return pixels.Has(moss) })
	h.Keys(settings, "Tab", "Tab", "ctrl+a", "9", "0", "s", "Return")
	rig.Await(t, "the setting is saved", func() bool {
		return strings.Contains(rig.ReadFile(m.MusterHome+"/config.toml"), `stall_after = "90s"`)
	})
	expect.Contains(t, rig.ReadFile(m.MusterHome+"/config.toml"), "# Mine.\n", "# the small one\n")

	h.Muster("window", "close")
	rig.Await(t, "the windows' process has ended", func() bool { return !rig.Exists(m.MusterHome + "/run/windows.sock") })
	m.WantOffer("fix other:running")
}

func TestTheMouseSpawnsAndTheTrashRestores(t *testing.T) {
	m := newMachine(t)
	m.Muster("workspace", "add", ".")
	h := openHierarchy(m)
	h.Click(h.window, 100, 102, rig.RightClick)
	h.Keys(h.window, "Down", "Return")
	h.awaitDialog()
	h.Type("Fix it")
	h.Keys(h.window, "ctrl+Return")
	expect.Contains(t, fmt.Sprint(m.AwaitStarts("fix-it", 1).Args), "Fix it")

	m.AwaitStatus("fix-it", "idle")
	h.Muster("open", "trash")
	trash := h.AwaitWindow("Muster: Trash")
	m.Muster("cleanup", "fix-it")
	rig.Await(t, "it is restored", func() bool {
		h.ClickFromCorner(trash, 60, 102)
		return m.Find("fix-it").Status == "stopped"
	})
}

func TestAGateNotifiesOnceAndSeveralTogether(t *testing.T) {
	m := newMachine(t)
	for _, id := range []string{"early", "a", "b", "c"} {
		m.SpawnClaude(id)
	}
	m.Say("early", "gate")
	terminal := fmt.Sprintf("terminal = [%q, '-e']\n", rig.Need(t, "xterm"))
	m.Configure(terminal)
	desktop := m.LogInFully()
	desktop.StartTray()
	desktop.AwaitMenu("Waiting for You (1)")

	m.TypeLine("a", "gate")
	notice := desktop.AwaitNotice(1, "a is waiting for you")
	desktop.Press(notice, "Open")
	rig.Await(t, "a terminal shows the builder", func() bool {
		return strings.HasPrefix(m.Tmux("list-clients", "-F", "#{@muster_label}"), "a ")
	})

	m.Tmux("send-keys", "-t", m.Pane("b"), "gate", "Enter", ";", "send-keys", "-t", m.Pane("c"), "gate", "Enter")
	expect.Contains(t, desktop.AwaitNotice(2, "2 builders are waiting for you").Body, "shop · b", "shop · c")
	desktop.AwaitMenu("Waiting for You (4)")
	expect.Equal(t, "the icon has the gate's colour", desktop.IconHas(0xED7C48), true)

	m.Configure(terminal + "notify_turns = true")
	m.TypeLine("b", "done")
	desktop.AwaitNotice(3, "b finished a turn")
	desktop.AwaitMenu("Waiting for You (3)")
}

func TestF16SixtyBuildersAndAStalledMachine(t *testing.T) {
	m := newMachine(t)
	// Every call to tmux is counted.
	rig.WriteFile(t, m.Bin+"/tmux", "#!/bin/sh\necho >> ~/tmux-calls\nexec /usr/bin/tmux \"$@\"\n")
	for i := range 60 {
		m.Spawn(fmt.Sprint("b", i), "--agent", "claude")
	}
	awaitAtRest(m)
	h := openHierarchy(m)
	stream := m.Stream("")
	calls := func() int { return len(rig.ReadFile(m.Home + "/tmux-calls")) }

	server := m.TmuxPID()
	m.Signal("STOP", server)
	before := calls()
	m.Shell("for i in $(seq 300); do echo > $MUSTER_HOME/run/changed; sleep 0.01; done")
	expect.Equal(t, "what was last known", stream.AwaitStatus("b59", "unknown").Builder.LastKnown, "idle")
	h.awaitColor("the plot is dark", darkPlot, true)
	// The window answers: a filter that matches nothing takes the plot away.
	h.Keys(h.window, "z", "z")
	h.awaitColor("the filter has taken effect", darkPlot, false)
	h.Keys(h.window, "Escape")
	h.awaitColor("the filter is cleared", darkPlot, true)
	m.Signal("CONT", server)
	stream.AwaitStatus("b59", "idle")
	h.awaitColor("the plot has cleared by itself", darkPlot, false)
	if made := calls() - before; made > 30 {
		t.Fatalf("300 changes and 60 builders made %d calls to tmux", made)
	}

	// At rest again: for longer than any retry or sample, nothing calls tmux.
	quietSince, seen := time.Now(), calls()
	rig.Await(t, "no process is started any more", func() bool {
		if now := calls(); now != seen {
			quietSince, seen = time.Now(), now
		}
		return time.Since(quietSince) > 7*time.Second
	})
	expect.Equal(t, "notifications", len(h.Notices()), 0)
	expect.Equal(t, "builders that run", strings.Count(m.Offer().String(), ":running"), 60)
}
