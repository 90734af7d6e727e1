package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/platform"
)

// The types here restate the JSON that scripts rely on, so that a renamed field fails a test.

// Builder is a builder in `list --json`.
type Builder struct {
	ID             string    `json:"id"`
	Machine        string    `json:"machine"`
	Workspace      string    `json:"workspace"`
	Architect      string    `json:"architect"`
	Source         string    `json:"source"`
	Agent          string    `json:"agent"`
	Title          string    `json:"title"`
	Status         string    `json:"status"`
	PID            int       `json:"pid"`
	WorktreePath   string    `json:"worktreePath"`
	Branch         string    `json:"branch"`
	ConversationID string    `json:"conversationId"`
	Problem        string    `json:"problem"`
	MidTurn        bool      `json:"midTurn"`
	HandedOffTo    string    `json:"handedOffTo"`
	Unread         bool      `json:"unread"`
	Asleep         bool      `json:"asleep"`
	ContinuesAt    time.Time `json:"continuesAt"`
	HeldMessages   int       `json:"heldMessages"`
	DevServer      bool      `json:"devServer"`
	Gate           string    `json:"gate"`
	Dark           string    `json:"dark"`
	LastKnown      string    `json:"lastKnown"`
	LastReply      string    `json:"lastReply"`
	Background     bool      `json:"background"`
	Phase          string    `json:"phase"`
	LastActivity   time.Time `json:"lastActivity"`
	Attention      struct {
		ID       string    `json:"id"`
		Kind     string    `json:"kind"`
		Text     string    `json:"text"`
		Since    time.Time `json:"since"`
		ResetsAt time.Time `json:"resetsAt"`
		Command  string    `json:"command"`
		File     string    `json:"file"`
		Change   string    `json:"change"`
		Plan     string    `json:"plan"`
		// Choices is an array, so that builders can be compared.
		Choices [9]struct {
			Key   string `json:"key"`
			Label string `json:"label"`
		} `json:"choices"`
	} `json:"attention"`
	RunsIn string `json:"runsIn"`
	Moving bool   `json:"moving"`
	Detail struct {
		Standing struct {
			Ahead, Behind int
			Merged        bool
		}
		Spec, Plan string
		Activity   struct{ Buckets [20]int }
	} `json:"detail"`
}

// Listing is `list --json`.
type Listing struct {
	Builders   []Builder `json:"builders"`
	Architects []Builder `json:"architects"`
	Machines   []Peer    `json:"machines"`
}

// Peer is a machine in `list --json`.
type Peer struct {
	Name   string    `json:"name"`
	Dark   bool      `json:"dark"`
	Reason string    `json:"reason"`
	Notice string    `json:"notice"`
	Since  time.Time `json:"since"`
}

// Peer returns the machine with a name, or the zero Peer.
func (l Listing) Peer(name string) Peer {
	if i := slices.IndexFunc(l.Machines, func(peer Peer) bool { return peer.Name == name }); i >= 0 {
		return l.Machines[i]
	}
	return Peer{}
}

// Verdict is an entry of `recover --json`.
type Verdict struct {
	ID           string  `json:"id"`
	Machine      string  `json:"machine"`
	Workspace    string  `json:"workspace"`
	Source       string  `json:"source"`
	IssueID      string  `json:"issueId"`
	IssueTitle   string  `json:"issueTitle"`
	Protocol     string  `json:"protocol"`
	WorktreePath string  `json:"worktreePath"`
	AgeDays      float64 `json:"ageDays"`
	Notice       string  `json:"notice"`
	LastError    string  `json:"lastError"`
	Reason       string  `json:"reason"`
}

// Offer is `recover --json`.
type Offer struct {
	Recoverable []Verdict `json:"recoverable"`
	Skipped     []Verdict `json:"skipped"`
}

// String sums an offer up, as in "a b c:running".
func (o Offer) String() string {
	var words []string
	for _, verdict := range slices.Concat(o.Recoverable, o.Skipped) {
		words = append(words, strings.TrimSuffix(verdict.ID+":"+verdict.Reason, ":"))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// Revive is an entry of `recover --apply --json`.
type Revive struct {
	ID        string   `json:"id"`
	Machine   string   `json:"machine"`
	Workspace string   `json:"workspace"`
	OK        bool     `json:"ok"`
	Error     string   `json:"error"`
	State     string   `json:"state"`
	Warnings  []string `json:"warnings"`
}

// Decode reads the one JSON object that a command printed.
func Decode[T any](m *Machine, text string) T {
	m.T.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		m.T.Fatalf("%v in %q", err, text)
	}
	return value
}

// Muster runs a command of Muster's that must succeed.
func (m *Machine) Muster(args ...string) string {
	m.T.Helper()
	return m.Run(append([]string{Binary("muster")}, args...)...)
}

// TryMuster runs a command of Muster's that may fail.
func (m *Machine) TryMuster(args ...string) Result {
	return m.Try(append([]string{Binary("muster")}, args...)...)
}

// TrayLog returns what the tray has logged so far.
func (m *Machine) TrayLog() string { return ReadFile(m.MusterHome + "/logs/tray.log") }

// Refused runs a command that must exit 1 with these words on stderr.
func (m *Machine) Refused(words string, args ...string) Result {
	m.T.Helper()
	result := m.TryMuster(args...)
	if result.Status != 1 || !strings.Contains(result.Stderr, words) {
		m.T.Fatalf("muster %.200q: want exit 1 and %q, got exit %d\n%s%s", args, words, result.Status, result.Stdout, result.Stderr)
	}
	return result
}

// Spawn spawns a builder.
func (m *Machine) Spawn(id string, args ...string) Builder {
	m.T.Helper()
	return Decode[Builder](m, m.Muster(append([]string{"spawn", "--json", "--id", id}, args...)...))
}

// SpawnWorkers spawns plain commands, and waits until each has logged its start.
func (m *Machine) SpawnWorkers(ids ...string) (builders []Builder) {
	m.T.Helper()
	for _, id := range ids {
		builders = append(builders, m.Spawn(id, "--", "worker"))
	}
	for _, id := range ids {
		m.AwaitStarts(id, 1)
	}
	return builders
}

// SpawnClaude spawns the stand-in for Claude, and waits until its first turn is over.
func (m *Machine) SpawnClaude(id string, args ...string) Builder {
	m.T.Helper()
	m.Spawn(id, append([]string{"--agent", "claude", "--prompt", "hello from " + id}, args...)...)
	return m.AwaitStatus(id, "idle")
}

// List lists the builders and the architects.
func (m *Machine) List() Listing {
	m.T.Helper()
	return Decode[Listing](m, m.Muster("list", "--json"))
}

// Find returns a builder or an architect, or the zero Builder.
func (m *Machine) Find(id string) Builder {
	m.T.Helper()
	listing := m.List()
	for _, b := range slices.Concat(listing.Builders, listing.Architects) {
		if b.ID == id {
			return b
		}
	}
	return Builder{}
}

// AwaitStatus waits until a builder has a status.
func (m *Machine) AwaitStatus(id, status string) (b Builder) {
	m.T.Helper()
	defer func() {
		if b.Status != status {
			m.T.Logf("%s is %+v, and shows:\n%s", id, b, m.Screen(id))
		}
	}()
	Await(m.T, id+" is "+status, func() bool { b = m.Find(id); return b.Status == status })
	return b
}

// AwaitAttention waits until a builder needs the user in some way or, with "", in none.
func (m *Machine) AwaitAttention(id, kind string) (b Builder) {
	m.T.Helper()
	defer func() {
		if b.Attention.Kind != kind {
			m.T.Logf("%s is %+v, and shows:\n%s", id, b, m.Screen(id))
		}
	}()
	Await(m.T, fmt.Sprintf("the attention of %s is %q", id, kind), func() bool { b = m.Find(id); return b.Attention.Kind == kind })
	return b
}

// AwaitQuestion waits until a builder can be answered about something.
func (m *Machine) AwaitQuestion(id, words string) (b Builder) {
	m.T.Helper()
	defer func() {
		if !strings.Contains(b.Attention.Text, words) {
			m.T.Logf("%s is %s with %+v, and shows:\n%s", id, b.Status, b.Attention, m.Screen(id))
		}
	}()
	Await(m.T, id+" asks about "+words, func() bool {
		b = m.Find(id)
		return strings.Contains(b.Attention.Text, words) && b.Attention.Choices[0].Key != ""
	})
	return b
}

// Log returns `log --json`, with a line for each turn.
func (m *Machine) Log(args ...string) string {
	m.T.Helper()
	type log struct {
		Turns []struct {
			Role string    `json:"role"`
			Text string    `json:"text"`
			At   time.Time `json:"at"`
		} `json:"turns"`
	}
	var lines []string
	for _, turn := range Decode[log](m, m.Muster(append([]string{"log", "--json"}, args...)...)).Turns {
		if turn.At.IsZero() {
			m.T.Fatalf("%+v has no time", turn)
		}
		lines = append(lines, turn.Role+": "+turn.Text)
	}
	return strings.Join(lines, "\n")
}

// Offer is the dry run.
func (m *Machine) Offer(args ...string) Offer {
	m.T.Helper()
	return Decode[Offer](m, m.Muster(append([]string{"recover", "--json"}, args...)...))
}

// WantOffer checks the dry run's summary.
func (m *Machine) WantOffer(want string, args ...string) {
	m.T.Helper()
	if got := m.Offer(args...).String(); got != want {
		m.T.Fatalf("the offer is %q, want %q", got, want)
	}
}

// Apply runs `recover --apply`, and returns the results by id.
func (m *Machine) Apply(args ...string) map[string]Revive {
	m.T.Helper()
	result := m.TryMuster(append([]string{"recover", "--apply", "--json"}, args...)...)
	results, wantStatus := map[string]Revive{}, 0
	for _, revive := range Decode[struct{ Results []Revive }](m, result.Stdout).Results {
		results[revive.ID] = revive
		if !revive.OK {
			wantStatus = 1
		}
	}
	if result.Status != wantStatus {
		m.T.Fatalf("recover --apply: exit %d with %+v\n%s", result.Status, results, result.Stderr)
	}
	return results
}

// RecoverAll revives everyone, who must number n and all come back with no warning.
func (m *Machine) RecoverAll(n int, args ...string) {
	m.T.Helper()
	results := m.Apply(args...)
	for _, revive := range results {
		if !revive.OK || len(revive.Warnings) > 0 {
			m.T.Fatalf("%+v\n%s", revive, m.Screen(revive.ID))
		}
	}
	if len(results) != n {
		m.T.Fatalf("recovered %+v, want %d builders", results, n)
	}
}

// Configure writes config.toml.
func (m *Machine) Configure(text string) { WriteFile(m.T, m.MusterHome+"/config.toml", text) }

// Tmux gives a command to Muster's tmux server.
func (m *Machine) Tmux(args ...string) string {
	m.T.Helper()
	return m.Run(append([]string{m.tmuxProgram, "-S", m.MusterHome + "/run/tmux.sock"}, args...)...)
}

// UseNewestTmux puts the newest tmux on the machine's PATH.
func (m *Machine) UseNewestTmux() {
	m.tmuxProgram = Newest(m.T, "tmux")
	Must(m.T, os.Symlink(m.tmuxProgram, m.Bin+"/tmux"))
}

// TmuxPID returns the server's pid.
func (m *Machine) TmuxPID() int {
	m.T.Helper()
	pid, err := strconv.Atoi(m.Tmux("display-message", "-p", "#{pid}"))
	Must(m.T, err)
	return pid
}

// Pane returns the pane of a builder's agent, or "".
func (m *Machine) Pane(id string) string {
	format := "#{?#{m:*supervisor.sh*,#{pane_start_command}},#{pane_id} #{@muster_label} ,}"
	for line := range strings.Lines(
		m.Try(m.tmuxProgram, "-u", "-S", m.MusterHome+"/run/tmux.sock", "list-panes", "-a", "-F", format).Stdout,
	) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[1] == id {
			return fields[0]
		}
	}
	return ""
}

// Screen returns what a builder's pane shows, or "".
func (m *Machine) Screen(id string) string {
	if pane := m.Pane(id); pane != "" {
		return m.Tmux("capture-pane", "-p", "-J", "-t", pane)
	}
	return ""
}

// AwaitScreen waits until a builder's pane shows some text.
func (m *Machine) AwaitScreen(id, text string) {
	m.T.Helper()
	screen := ""
	defer func() {
		if !strings.Contains(screen, text) {
			m.T.Logf("%s shows:\n%s", id, screen)
		}
	}()
	Await(m.T, fmt.Sprintf("%s shows %q", id, text), func() bool { screen = m.Screen(id); return strings.Contains(screen, text) })
}

// Start is one start of a stand-in agent, as it logged it.
type Start struct {
	Dir  string
	Args []string
	Env  platform.Environment
}

// Starts returns a builder's starts, in order.
func (m *Machine) Starts(id string) (starts []Start) {
	for n := 1; ; n++ {
		log := ReadFile(filepath.Join(m.Home, "starts", id, strconv.Itoa(n)))
		command, env, whole := strings.Cut(log, "\x00--environment--\x00")
		if !whole {
			return starts
		}
		words := strings.Split(command, "\x00")
		starts = append(starts, Start{Dir: words[0], Args: words[1:], Env: platform.ParseEnvironment(strings.Split(env, "\x00"))})
	}
}

// AwaitStarts waits until a builder has started n times, and returns the last start.
func (m *Machine) AwaitStarts(id string, n int) Start {
	m.T.Helper()
	var starts []Start
	Await(m.T, fmt.Sprintf("%s has started %d times", id, n), func() bool { starts = m.Starts(id); return len(starts) >= n })
	if len(starts) != n {
		m.T.Fatalf("%s started %d times, want %d", id, len(starts), n)
	}
	return starts[n-1]
}

// Typed returns the lines that a builder's stand-in has read.
func (m *Machine) Typed(id string) string { return ReadFile(filepath.Join(m.Home, "typed", id)) }
