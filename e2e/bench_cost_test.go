package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
	"github.com/muster-app/muster/platform"
)

const costed = 60

// busyAgent draws ten times a second and turns its title's spinner, as Claude Code does. Where it
// is given a hook, it runs that for a tool every 10 s. It has no other child.
const busyAgent = `exec 5<> <(:)
echo $$ >> "$HOME/busy-pids"
for ((n = $$ % 100; ; n++)); do
	printf '\r\033[2K\033[33m*\033[0m Thinking (%d tokens)' $n
	((n % 10)) || printf '\033]2;%s Claude Code\007\r\033[2Kline %d of its answer\n' "${spinner:$((n / 10 % 2)):1}" $n
	((n % 100)) || [ ! -e "$HOME/hook" ] || . "$HOME/hook" < "$HOME/event-$MUSTER_BUILDER"
	read -r -t 0.1 -u 5
done`

// hook is one of Claude Code's, which it starts through a shell unless there are Args.
type hook struct {
	Command string
	Args    []string
}

func (h hook) argv() []string {
	if h.Args == nil {
		return []string{"sh", "-c", h.Command}
	}
	return append([]string{h.Command}, h.Args...)
}

// capturing is the baseline: what a tool costs that finds out by looking.
const capturing = `while :; do sleep 2 & for pane in $(tmux -S "$1" list-panes -a -F '#D'); ` +
	`do tmux -S "$1" capture-pane -p -t "$pane"; done; wait; done`

// plainTmux starts a server that is none of Muster's with as many panes, and returns its pid and its socket.
func plainTmux(b *testing.B, command string) (*rig.Machine, int, string) {
	b.Helper()
	m := rig.NewPlainMachine(b).With("spinner=⠂⠐")
	rig.WriteFile(b, m.Home+"/busy", busyAgent)
	socket := m.Root + "/plain.sock"
	for range costed {
		m.Run("tmux", "-S", socket, "-f", "/dev/null", "new-session", "-d", "-x", "120", "-y", "36", command)
	}
	return m, number(b, m.Run("tmux", "-S", socket, "display-message", "-p", "#{pid}")), socket
}

func numbers(b *testing.B, text string) (all []int) {
	b.Helper()
	for field := range strings.FieldsSeq(text) {
		all = append(all, number(b, field))
	}
	return all
}

func supervisors(b *testing.B, m *rig.Machine) []int {
	b.Helper()
	pids := numbers(b, m.Tmux("list-panes", "-a", "-F", "#{pane_pid}"))
	expect.Equal(b, "the panes", len(pids), costed)
	return pids
}

// shares returns the percent of a core by which each meter rises, all in the same two minutes.
func shares(meters ...func() time.Duration) (percents []float64) {
	const settle, span = 15 * time.Second, 120 * time.Second
	time.Sleep(settle)
	var before []time.Duration
	for _, meter := range meters {
		before = append(before, meter())
	}
	time.Sleep(span)
	for i, meter := range meters {
		percents = append(percents, 100*float64(meter()-before[i])/float64(span))
	}
	return percents
}

// withChildren meters processes together with their children that have ended.
func withChildren(b *testing.B, pids ...int) func() time.Duration {
	b.Helper()
	return func() time.Duration { return ownCPU(b, pids...) + endedChildrensCPU(b, pids...) }
}

func BenchmarkIdleBuilders(b *testing.B) {
	m := fleet(b, costed)
	desktop := m.LogInFully()
	tray := desktop.StartTray()
	desktop.AwaitMenu(fmt.Sprintf("Running Builders (%d)", costed))
	plain, server, socket := plainTmux(b, "cat")
	looker := plain.Start("sh", "-c", capturing, "sh", socket)
	used := shares(withChildren(b, append(supervisors(b, m), tray.PID, m.TmuxPID())...), withChildren(b, looker.PID, server))
	report(b, map[string]float64{"%core": used[0], "%core-baseline": used[1], "times-less": used[1] / used[0]})
}

func BenchmarkBusyBuilders(b *testing.B) {
	m := rig.NewPlainMachine(b)
	rig.WriteFile(b, m.Home+"/busy", busyAgent)
	m.OnStart("", `spinner=⠂⠐ bash "$HOME/busy" &`)
	for _, one := range populate(m, costed).List().Builders {
		m.Say(one.ID, "work")
		rig.WriteFile(b, m.Home+"/event-"+one.ID,
			fmt.Sprintf(`{"session_id":%q,"tool_response":%q}`, one.ConversationID, strings.Repeat("output ", 500)))
	}
	settings := rig.Decode[struct {
		Hooks map[string][]struct{ Hooks []hook }
	}](m, rig.ReadFile(rig.After(m.Starts("b0")[0].Args, "--settings")))
	rig.WriteFile(b, m.Home+"/hook", platform.QuoteCommand(settings.Hooks["PostToolUse"][0].Hooks[0].argv()))
	desktop := m.LogInFully()
	tray := desktop.StartTray()
	desktop.AwaitMenu(fmt.Sprintf("Running Builders (%d)", costed))
	_, unwatched, _ := plainTmux(b, "bash ~/busy")
	plain, watched, socket := plainTmux(b, "bash ~/busy")
	looker, agents := plain.Start("sh", "-c", capturing, "sh", socket), numbers(b, rig.ReadFile(m.Home+"/busy-pids"))

	used := shares(withChildren(b, unwatched), withChildren(b, looker.PID, watched), withChildren(b,
		append(supervisors(b, m), tray.PID)...),
		withChildren(b, m.TmuxPID()), func() time.Duration { return endedChildrensCPU(b, agents...) })
	expect.Equal(b, "the builders that work", strings.Count(m.Muster("list", "--json"), `"status":"working"`), costed)
	baseline, added := used[1]-used[0], used[2]+used[3]-used[0]+used[4]
	report(b, map[string]float64{
		"%core-unwatched": used[0], "%core-baseline-adds": baseline, "%core-added": added, "times-less": baseline / added,
		"%core-tray": used[2], "%core-more-in-tmux": used[3] - used[0], "%core-hooks": used[4],
	})
}

// BenchmarkMemoryPerBuilder takes the growth from one builder to 60.
func BenchmarkMemoryPerBuilder(b *testing.B) {
	m := rig.NewPlainMachine(b)
	m.OnStart("", `(while [ ! -e "$HOME/print" ]; do sleep 1; done; seq -f '%080g' 10000) &`)
	tray := m.LogInFully().StartTray()
	weigh := func() float64 {
		time.Sleep(12 * time.Second) // until the tray has given back what it used for work
		return megabytes(b, "Pss",
			slices.Concat(numbers(b, m.Tmux("list-panes", "-a", "-F", "#{pane_pid}")), []int{tray.PID, m.TmuxPID()})...)
	}
	m.SpawnClaude("first")
	one := weigh()
	populate(m, costed-1)
	all := weigh()
	rig.WriteFile(b, m.Home+"/print", "")
	rig.Await(b, "every pane's scrollback is full", func() bool {
		return slices.Min(numbers(b, m.Tmux("list-panes", "-a", "-F", "#{history_size}"))) > 9000
	})
	report(b, map[string]float64{"MB-a-builder": (all - one) / (costed - 1), "MB-of-full-scrollback": (weigh() - all) / costed})
}
