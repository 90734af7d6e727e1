package e2e

import (
	"fmt"
	"image"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// The light theme's colours of a card, of a working builder, and of a plot that cannot be read.
const chalk, moss, darkPlot = 0xF6F3EB, 0x5C6B4F, 0xC4BDAF

const railWidth = 164

// hierarchy is the open window, and the pixels between its rail, its toolbar and its footer.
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
	h.board = h.ScreenOf(h.window, 50, 40).Within(image.Rect(railWidth, 0, 9999, 9999))
	h.awaitColor("a card is drawn", chalk, true)
	return h
}

func (h hierarchy) awaitColor(what string, color uint32, present bool) {
	h.T.Helper()
	rig.Await(h.T, what, func() bool { return h.board.Has(color) == present })
}

// choose filters down to a builder, opens its menu, and picks the entry that some keys lead to.
func (h hierarchy) choose(id string, keys ...string) {
	h.T.Helper()
	h.Keys(h.window, "Escape", "Escape")
	h.Type(id)
	h.Keys(h.window, append(append([]string{"Return"}, keys...), "Return")...)
}

// The views' own tests are in windows/viewtest. This one has what a test driver cannot show: real keys, a real tray and real programs.
func TestARowIsActedOnByKeyboardAlone(t *testing.T) {
	m := newMachine(t)
	fix := m.SpawnWorkers("fix", "other")[0]
	editor := m.Record("my-editor", "")
	m.Configure(fmt.Sprintf("terminal = [%q, '-e']\neditor = 'my-editor'", rig.Need(t, "xterm")))
	h := openHierarchy(m)
	h.awaitColor("the builders are drawn", moss, true)

	h.Type("fix")
	h.Keys(h.window, "ctrl+r")
	h.Type("hello there")
	h.Keys(h.window, "Return")
	m.AwaitTyped("fix", "hello there\n")
	h.choose("fix", "o", "o")
	editor(fix.WorktreePath + "\n")
	h.Keys(h.window, "ctrl+k")
	h.Type("terminal")
	h.Keys(h.window, "Return")
	rig.Await(t, "a terminal shows the builder", func() bool { return m.Tmux("list-clients", "-F", "#{@muster_label}") == "fix" })
	m.Tmux("detach-client", "-s", m.Pane("fix"))
	rig.Await(t, "the terminal has closed", func() bool { return h.X("getactivewindow") == h.window })
	h.Keys(h.window, "Escape", "Escape", "Escape")

	// The window outlasts its tray, and hears from the next one.
	m.Signal("KILL", h.tray.PID)
	rig.Await(t, "the tray is dead", h.tray.Ended)
	m.Muster("stop", "fix")
	m.Muster("stop", "other")
	expect.Equal(t, "the rows are kept", h.board.Has(moss), true)
	h.StartTray()
	h.awaitColor("it has connected again", moss, false)

	h.Keys(h.window, "ctrl+comma")
	h.AwaitWindow("Muster: Settings")
	h.Muster("window", "close")
	rig.Await(t, "the windows' process has ended", func() bool { return !rig.Exists(m.MusterHome + "/run/windows.sock") })
}

func TestAGateNotifiesOnceAndSeveralTogether(t *testing.T) {
	m := newMachine(t)
	for _, id := range []string{"early", "a", "b", "c"} {
		m.SpawnClaude(id)
	}
	m.Say("early", "gate")
	desktop := m.LogInFully()
	desktop.StartTray()
	desktop.AwaitMenu("Inbox (1)")

	m.TypeLine("a", "gate")
	notice := desktop.AwaitNotice(1, "a is waiting for you")
	desktop.Press(notice, "Open")
	desktop.AwaitWindow("Muster: Inbox")

	m.Tmux("send-keys", "-t", m.Pane("b"), "gate", "Enter", ";", "send-keys", "-t", m.Pane("c"), "gate", "Enter")
	expect.Contains(t, desktop.AwaitNotice(2, "2 builders are waiting for you").Body, "b · It asks for permission", "c · It asks")
	desktop.AwaitMenu("Inbox (4)")
	expect.Equal(t, "the icon has the gate's colour", desktop.IconHas(0xED7C48), true)

	m.Configure("notify_turns = true")
	m.TypeLine("b", "done")
	desktop.AwaitNotice(3, "b finished a turn")
	desktop.AwaitMenu("Inbox (4)", "b · replied")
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

// W7.
func TestAFolderIsChosenInTheDesktopsOwnPicker(t *testing.T) {
	m := newMachine(t)
	other := m.Repository("my project")
	h := openHierarchy(m)
	const portal, path = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
	open := func(_, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
		address := url.URL{Scheme: "file", Path: other}
		if options["directory"].Value() == true {
			// A portal may answer before the call has returned.
			_ = h.Bus.Emit(path+"/request/1", "org.freedesktop.portal.Request.Response", uint32(0),
				map[string]any{"uris": []string{address.String()}})
		}
		return path + "/request/1", nil
	}
	rig.Must(t, h.Bus.ExportMethodTable(map[string]any{"OpenFile": open}, path, "org.freedesktop.portal.FileChooser"))
	_, err := h.Bus.RequestName(portal, dbus.NameFlagDoNotQueue)
	rig.Must(t, err)
	h.Keys(h.window, "ctrl+o")
	rig.Await(t, "it is a workspace", func() bool { return strings.Contains(m.Muster("workspace", "list"), other) })
}
