package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// xterm is a real terminal, in which Open Terminal's window would be.
func xterm(m *rig.Machine, d *rig.Desktop, id string) (window string) {
	m.T.Helper()
	d.Start(rig.Need(m.T, "xterm"), "-geometry", "80x30", "-xrm", "*disallowedWindowOps: 20,21", "-xrm", "*bellIsUrgent: true",
		"-e", "muster", "attach", id)
	return d.AwaitWindow(id)
}

// forEachTmux runs a test on the system's tmux and on the newest.
func forEachTmux(t *testing.T, test func(t *testing.T, m *rig.Machine)) {
	t.Parallel()
	t.Run("system", func(t *testing.T) { test(t, newMachine(t)) })
	t.Run("newest", func(t *testing.T) {
		m := newMachine(t)
		m.UseNewestTmux()
		test(t, m)
	})
}

// T1.
func TestShiftEnterBeginsANewLineInEveryAgent(t *testing.T) {
	forEachTmux(t, func(t *testing.T, m *rig.Machine) {
		model := m.UseRealAgents()
		d := m.LogIn()
		d.StartWindowManager()
		for _, name := range rig.RunnableAgents() {
			m.Spawn(name, "--agent", name)
			converse(m, model, name, "hello "+name)
			window := xterm(m, d, name)
			d.Keys(window, "u", "p", "p", "e", "r")
			m.AwaitScreen(name, "upper")
			d.Keys(window, "shift+Return", "l", "o", "w", "e", "r")
			m.AwaitScreen(name, "lower")
			// Codex and Gemini take an Enter that comes within a moment of other keys for part of a paste.
			d.X("sleep", "0.5", "key", "Return")
			rig.Await(t, name+" has sent both lines", func() bool {
				requests := model.Requests()
				return strings.Contains(requests[len(requests)-1], "hello "+name) && strings.Contains(requests[len(requests)-1], "upper")
			})
			requests := model.Requests()
			expect.Contains(t, requests[len(requests)-1], `upper\nlower`)
			m.Muster("stop", name)
		}
	})
}

// T2 and T3.
func TestColourTheClipboardAndTheBellReachARealTerminal(t *testing.T) {
	forEachTmux(t, func(t *testing.T, m *rig.Machine) {
		d := m.LogIn()
		d.StartWindowManager()
		m.Configure(`terminal = ["xterm", "-e"]`)
		m.Spawn("shop-a", "--", "sh", "-c", `while read -r line; do printf "$line"; done`)
		window := xterm(m, d, "shop-a")
		emit := func(text string) { m.TypeLine("shop-a", text) }

		emit(`\033[48;2;18;52;86m          \033[0m\n`)
		rig.Await(t, "the very colour is shown", func() bool { return d.WholeScreen().Has(0x123456) })

		emit(`\033]52;c;Y29waWVkIHdvcmRz\007`)
		rig.Await(t, "the clipboard has the words", func() bool {
			return d.Try(rig.Need(t, "xclip"), "-o", "-selection", "clipboard").Stdout == "copied words"
		})

		// A bell makes a window urgent that has not the focus.
		d.Start("xterm", "-title", "another")
		other := d.AwaitWindow("another")
		d.Keys(other, "space")
		emit(`\007`)
		rig.Await(t, "the bell has rung", func() bool {
			return strings.Contains(d.Try(rig.Need(t, "xprop"), "-id", window).Stdout, "urgency")
		})

		expect.Equal(t, "tmux's name for it", m.Tmux("list-sessions", "-F", "#{session_name}"), "shop-a")
		d.StartTray()
		d.Run("curl", "-sf", "--unix-socket", m.MusterHome+"/run/api.sock", "--json", `{"workspace":"`+m.Dir+`","id":"shop-a"}`,
			"http://localhost/api/actions/open-terminal")
		rig.Await(t, "the first window is raised", func() bool { return d.X("getactivewindow") == window })
		expect.Equal(t, "the terminals", len(strings.Fields(m.Tmux("list-clients", "-F", "#{client_pid}"))), 1)
	})
}

// xterm shows no links, so here the real terminal is another tmux, which keeps them.
func TestALinkAndTheWholeHintReachANarrowTerminal(t *testing.T) {
	m := newMachine(t)
	m.UseNewestTmux()
	m.Spawn("a", "--title", strings.Repeat("a long title ", 8), "--", "sh", "-c",
		`printf '\033]8;;https://example.invalid/page\033\\the page\033]8;;\033\\\n'; sleep 1000`)
	term := m.Attach("a", "env -u TMUX")
	term.Tmux("resize-window", "-t", term.Pane, "-x", "80")
	hint := regexp.MustCompile(`… +C-b d detaches; the builder keeps running`)
	rig.Await(t, "the hint is whole", func() bool { return hint.MatchString(term.Screen()) })
	expect.Contains(t, term.Tmux("capture-pane", "-p", "-e", "-t", term.Pane), "https://example.invalid/page")
}

// T4.
func TestAttachWorksAfterTmuxIsUpgradedUnderRunningBuilders(t *testing.T) {
	m := newMachine(t)
	m.Run("cp", "/usr/bin/tmux", m.Bin+"/tmux")
	m.SpawnWorkers("a")
	m.Run("ln", "-sf", rig.Newest(t, "tmux"), m.Bin+"/tmux")
	expect.Contains(t, m.Attach("a", "env -u TMUX").Screen(), "worker ready")
	expect.Contains(t, m.TryMuster("doctor").Stdout, "the server's own program")
	m.Say("a", "still there")
}
