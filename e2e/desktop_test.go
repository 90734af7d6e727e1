package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/e2e/rig"
)

// TestOneClickBringsEveryBuilderBack is the product's main job, with real agents on a real desktop.
func TestOneClickBringsEveryBuilderBack(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	before := map[string]rig.Builder{}
	for _, name := range []string{"claude", "codex", "opencode"} {
		m.Spawn(name, "--agent", name, "--prompt", "remember "+name+"-pebble")
		awaitAnswer(m, model, name, "remember "+name+"-pebble")
		before[name] = m.Find(name)
	}
	m.Muster("autostart", "on")

	m.Restart()
	reused := m.Occupy(before["claude"].PID)
	expect.Equal(t, "a pid is reused", reused, m.Isolated())
	model.Start()
	desktop := m.AtLogin().LogInFully()
	// The desktop runs the line that autostart wrote, with a bare PATH.
	_, line, _ := strings.Cut(rig.ReadFile(m.Home+"/.config/autostart/muster.desktop"), "Exec=")
	line, _, _ = strings.Cut(line, "\n")
	desktop.With("PATH=/usr/bin:/bin", "MUSTER_HOME=").In("/").Start(strings.Fields(line)...)

	notice := desktop.AwaitNotice(1, "3 builders stopped — Recover?")
	expect.Equal(t, "the buttons", fmt.Sprintf("%q", notice.Buttons), `["Recover All" "View" "Dismiss"]`)
	expect.Equal(t, "it stays, on GNOME too, and takes a click on its body", notice.Stays && notice.Critical && notice.Clickable, true)
	desktop.AwaitMenu("Recoverable Builders (3)")
	rig.Await(t, "the icon is in the panel", desktop.IconInPanel)
	expect.Equal(t, "the icon calls for attention", desktop.IconCallsForAttention(), true)
	m.WantOffer("claude codex opencode")

	desktop.Press(notice, "Recover All")
	desktop.AwaitMenu("!Recoverable", "claude-pebble · idle", "codex-pebble · idle", "opencode-pebble · idle")
	desktop.AwaitMenu("Inbox (3)") // their replies are still unread
	for name := range before {
		_, err := inspect.MarkRead.Do(t.Context(), m.Door(), builder.Ref{Workspace: m.Dir, ID: name})
		rig.Must(t, err)
	}
	rig.Await(t, "the icon no longer calls for attention", func() bool { return !desktop.IconCallsForAttention() })
	expect.Equal(t, "turns that nobody asked for", len(model.Requests()), 0)
	for name, was := range before {
		now := m.Find(name)
		expect.Equal(t, name+"'s conversation", now.ConversationID, was.ConversationID)
		expect.Equal(t, name+"'s folder", m.Run("readlink", fmt.Sprintf("/proc/%d/cwd", now.PID)), was.WorktreePath)
		request := converse(m, model, name, "still there, "+name)
		expect.Contains(t, request, "remember "+name+"-pebble")
		expect.Equal(t, "conversations in "+name+"'s request", strings.Count(request, "remember ") > 0 &&
			strings.Count(request, "-pebble") == strings.Count(request, name+"-pebble"), true)
	}
	expect.Equal(t, "notifications and windows", len(desktop.Notices())+len(desktop.Windows("Muster.*")), 1)
}

// awaitCheck waits until the tray has made its nth check at login.
func awaitCheck(m *rig.Machine, n int) {
	m.T.Helper()
	rig.Await(m.T, "the tray has checked", func() bool { return strings.Count(m.TrayLog(), "login check") >= n })
}

func TestOneNotificationForEachLogin(t *testing.T) {
	m := newMachine(t)
	b := m.Spawn("a_b", "--title", "<b>bold</b> & more", "--", "worker")
	desktop := m.LogInFully()
	tray := desktop.StartTray()
	awaitCheck(m, 1)
	m.Signal("KILL", b.PID)
	desktop.AwaitMenu("Recoverable Builders (1)", "a__b · <b>bold</b> & more · just now")
	expect.Equal(t, "notifications", len(desktop.Notices()), 0)

	desktop = m.LogInFully()
	rig.Await(t, "the tray has ended with its login", tray.Ended)
	tray = desktop.StartTray()
	notice := desktop.AwaitNotice(1, "1 builder stopped — Recover?")
	expect.Equal(t, "the body", notice.Body, "a_b · &lt;b&gt;bold&lt;/b&gt; &amp; more")
	desktop.Press(notice, "Dismiss")
	awaitCheck(m, 2)

	m.Signal("KILL", tray.PID)
	rig.Await(t, "the tray is dead", tray.Ended)
	desktop.StartTray()
	awaitCheck(m, 3)
	desktop.AwaitMenu("Recoverable Builders (1)")
	expect.Equal(t, "notifications", len(desktop.Notices()), 1)
	expect.Equal(t, "starts", len(m.Starts("a_b")), 1)
}

func TestATrayLeftFromAnotherLoginIsReplaced(t *testing.T) {
	m := newMachine(t)
	b := m.SpawnWorkers("a")[0]
	desktop := m.LogInFully()
	old := desktop.StartTray()
	awaitCheck(m, 1)
	m.Signal("KILL", b.PID)
	m.AwaitStatus("a", "stopped")

	// The bus has outlived the logout, as a user's does under systemd.
	desktop.With("XDG_SESSION_ID=2").Start(rig.Binary("muster"), "--login")
	desktop.AwaitNotice(1, "1 builder stopped — Recover?")
	rig.Await(t, "the old tray has ended", old.Ended)
}

func TestTheMenuActsAndRefreshes(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("keep", "drop", "fails", "stopped")
	m.Muster("stop", "stopped")
	m.Restart()
	m.OnStart("fails", "echo 'no licence'; exit 1")
	m.Configure(fmt.Sprintf("terminal = [%q, '-e']", rig.Need(t, "xterm")))
	desktop := m.LogInFully()
	tray := desktop.StartTray()
	desktop.Press(desktop.AwaitNotice(1, "3 builders stopped — Recover?"), "Dismiss")
	desktop.AwaitMenu("Recoverable Builders (3)", "!stopped")

	desktop.Choose("Recoverable", "drop", "Clean Up")
	desktop.AwaitMenu("Recoverable Builders (2)", "!drop")
	desktop.Press(desktop.AwaitNotice(2, "Cleaned up drop"), "Undo")
	desktop.AwaitMenu("Recoverable Builders (3)")
	expect.Equal(t, "starts of the one cleaned up", len(m.Starts("drop")), 1)

	desktop.Choose("Recoverable", "keep", "Recover")
	desktop.AwaitMenu("Recoverable Builders (2)", "keep · working")
	desktop.Choose("Recoverable", "Recover All")
	expect.Contains(t, desktop.AwaitNotice(3, "1 builder did not come back").Body, "no licence")
	desktop.AwaitMenu("Recoverable Builders (1)", "· failed", "drop · working")

	desktop.Choose("keep")
	rig.Await(t, "a terminal shows the builder", func() bool { return m.Tmux("list-clients", "-F", "#{@muster_label}") == "keep" })
	desktop.Choose("Launch at Login")
	desktop.AwaitMenu("Launch at Login ✓")
	expect.Equal(t, "autostart", m.Muster("autostart", "status"), "on")
	m.Muster("autostart", "off")
	desktop.AwaitMenu("!✓")
	m.SpawnWorkers("newcomer")
	desktop.AwaitMenu("newcomer · working")

	desktop.Choose("Quit")
	rig.Await(t, "the tray has quit", tray.Ended)
	m.WantOffer("drop:running fails keep:running newcomer:running stopped:stopped-by-user")
}

func TestViewOpensTheWindowWhichRecoversAndKeepsItsSize(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a", "b")
	m.Restart()
	desktop := m.LogInFully()
	desktop.StartWindowManager()
	desktop.StartTray()
	desktop.Press(desktop.AwaitNotice(1, "2 builders stopped — Recover?"), "View")
	window := desktop.AwaitWindow("Muster: Recovery")
	screen := desktop.ScreenOf(window, 0, 0)
	rig.Await(t, "Recover All is drawn", func() bool { return screen.Has(moss) })
	m.WantOffer("a b")
	desktop.Keys(window, "Tab", "Return")
	desktop.AwaitMenu("!Recoverable", "a · working", "b · working")

	desktop.X("windowsize", "--sync", window, "900", "500")
	desktop.Keys(window, "Escape")
	rig.Await(t, "the window's process has ended", func() bool {
		return len(desktop.Windows("Muster.*")) == 0 && !rig.Exists(m.MusterHome+"/run/windows.sock")
	})
	m.WantOffer("a:running b:running")
	desktop.Muster("open", "recover")
	expect.Contains(t, desktop.X("getwindowgeometry", desktop.AwaitWindow("Muster: Recovery")), "900x500")
}

func TestArchitectsComeBackByThemselvesAndBuildersNever(t *testing.T) {
	m := newMachine(t)
	m.OnStart("lead", "[ $n = 1 ] && muster spawn --id helper -- worker")
	m.In(m.Dir+"/web").Muster("architect", "add", "lead", "--agent", "claude", "--prompt", "plan")
	m.Muster("architect", "add", "gone", "--", "worker")
	m.Muster("architect", "add", "resting", "--", "worker")
	m.Refused("is in use", "architect", "add", "lead", "--", "worker")
	lead := m.AwaitStatus("lead", "idle")
	m.AwaitStarts("helper", 1)
	expect.Equal(t, "the helper's architect", m.Find("helper").Architect, "lead")
	m.Muster("architect", "remove", "gone")
	m.Refused("no builder has the id", "architect", "remove", "helper")
	m.Muster("stop", "resting")

	m.Restart()
	desktop := m.LogInFully()
	desktop.StartTray()
	desktop.AwaitNotice(1, "1 builder stopped — Recover?")
	start := m.AwaitStarts("lead", 2)
	expect.Equal(t, "the architect's folder and conversation", start.Dir+" "+rig.After(start.Args, "--resume"),
		m.Dir+" "+lead.ConversationID)
	rig.Await(t, "the architects are done", func() bool {
		return strings.Contains(m.TrayLog(), "architects revived")
	})
	m.WantOffer("helper")
	expect.Equal(t, "the architects", len(m.List().Architects), 2)
	expect.Equal(t, "the other architect", m.Find("resting").Status, "stopped")
}

func TestF5FinishedOnPurposeIsNotOrphaned(t *testing.T) {
	m := newMachine(t)
	kept := m.SpawnWorkers("cleaned", "quit", "running")[0]
	m.Muster("cleanup", "--keep-worktree", "cleaned")
	m.Muster("send", "quit", "quit")
	m.AwaitStatus("quit", "stopped")
	m.Restart()
	desktop := m.LogInFully()
	desktop.StartTray()
	desktop.Press(desktop.AwaitNotice(1, "1 builder stopped — Recover?"), "Recover All")
	m.AwaitStarts("running", 2)
	desktop.AwaitMenu("!Recoverable", "running · working")
	m.WantOffer("quit:finished running:running")
	expect.Equal(t, "the kept worktree is there", rig.Exists(kept.WorktreePath+"/README.md"), true)
}

func TestF6ShutdownMustNotEraseTheRecord(t *testing.T) {
	m := newMachine(t)
	m.OnStart("", "trap 'exit 0' HUP TERM")
	m.SpawnWorkers("a", "b", "c", "d", "e")
	desktop := m.LogIn()
	tray := desktop.StartTray()
	m.Signal("TERM", m.TmuxPID())
	desktop.AwaitMenu("Recoverable Builders (5)")
	m.Signal("TERM", tray.PID)
	rig.Await(t, "the tray has ended", tray.Ended)

	for round := range 2 {
		m.Restart()
		desktop = m.LogInFully()
		desktop.StartTray()
		desktop.AwaitNotice(1, "5 builders stopped — Recover?")
		// The next restart falls among saves.
		m.Start("sh", "-c", "while :; do muster workspace add web; muster workspace remove web; echo >> ../saves; done")
		rig.Await(t, "saves are under way", func() bool { return len(rig.ReadFile(m.Root+"/saves")) > 3*(round+1) })
	}
	m.Restart()
	m.WantOffer("a b c d e")
	expect.Equal(t, "stderr", m.TryMuster("list").Stderr, "")
}

func TestF7LogoutStopsBuildersWithoutARestart(t *testing.T) {
	m := newMachine(t)
	desktop := m.LogInFully()
	tray := desktop.StartTray()
	builders := desktop.SpawnWorkers("dies", "survives")
	m.Signal("HUP", m.Parent(builders[0].PID))
	m.AwaitStatus("dies", "stopped")

	desktop = m.LogInFully()
	rig.Await(t, "the tray has ended with its login", tray.Ended)
	// An upgrade too: the tray runs from a file that is then replaced.
	m.Run("cp", rig.Binary("muster"), m.Root+"/installed")
	tray = desktop.Start(m.Root+"/installed", "--login")
	notice := desktop.AwaitNotice(1, "1 builder stopped — Recover?")
	m.Run("cp", "--remove-destination", rig.Binary("muster"), m.Root+"/installed")
	desktop.Press(notice, "Recover All")
	expect.Equal(t, "the revived one's display", m.AwaitStarts("dies", 2).Env["DISPLAY"], desktop.Env["DISPLAY"])
	m.Signal("KILL", tray.PID)
	rig.Await(t, "the tray is dead", tray.Ended)
	m.WantOffer("dies:running survives:running")
	expect.Equal(t, "the survivor's pid", m.Find("survives").PID, builders[1].PID)
}

func TestF14TheTrayIsLateOrNeverComes(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	desktop := m.LogIn()
	desktop.StartWindowManager()
	desktop.StartNotifications()
	tray := desktop.StartTray()
	desktop.Press(desktop.AwaitNotice(1, "1 builder stopped — Recover?"), "Dismiss")
	expect.Equal(t, "windows at login", len(desktop.Windows("Muster.*")), 0)

	desktop.Muster()
	window := desktop.AwaitWindow("Muster")
	rig.Await(t, "the window has the focus", func() bool { return desktop.X("getactivewindow") == window })
	other := desktop.Start(rig.Need(t, "xterm"), "-T", "other")
	desktop.X("windowactivate", "--sync", desktop.AwaitWindow("other")) // the window manager need not give the focus to a new window
	desktop.Muster()
	rig.Await(t, "the same window is raised", func() bool { return desktop.X("getactivewindow") == window })
	m.Signal("KILL", other.PID)

	for range 2 {
		stopPanel := desktop.StartPanel()
		rig.Await(t, "the icon is in the panel", desktop.IconInPanel)
		stopPanel()
	}
	// With no icon, the window is also the way out.
	desktop.Keys(window, "ctrl+q")
	rig.Await(t, "the tray has quit", tray.Ended)
}

func TestF15TheNotificationServiceIsLate(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a", "b", "c")
	m.Restart()
	desktop := m.LogIn()
	desktop.StartTray()
	rig.Await(t, "an attempt has failed", func() bool {
		return strings.Contains(m.TrayLog(), "could not be shown yet")
	})
	desktop.AwaitMenu("Recoverable Builders (3)")

	stop := desktop.StartNotifications()
	desktop.AwaitNotice(1, "3 builders stopped — Recover?")
	awaitCheck(m, 1)
	stop()
	desktop.StartNotifications()
	desktop.Choose("Recoverable", "a", "Clean Up")
	desktop.AwaitNotice(2, "Cleaned up a")
}

func TestAServerWithoutButtonsGetsAPlainNotification(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	desktop := m.LogIn()
	desktop.ServePlainNotifications()
	desktop.StartTray()
	notice := desktop.AwaitNotice(1, "1 builder stopped — Recover?")
	expect.Equal(t, "the buttons", len(notice.Buttons), 0)
	expect.Contains(t, notice.Body, "Open Muster")
}

func TestTheTrayRunsWithNoDesktop(t *testing.T) {
	m := newMachine(t)
	tray := m.Start(rig.Binary("muster"))
	rig.Await(t, "the API is served", func() bool { return rig.Exists(m.MusterHome + "/run/api.sock") })
	expect.Contains(t, m.TryMuster().Stderr, "already running")
	m.Refused("no display", "open", "recover")
	expect.Equal(t, "the first has ended", tray.Ended(), false)
}
