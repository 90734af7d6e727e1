package builder

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// HandoffState is where a builder stands between teammates.
type HandoffState string

// The states. In the first four the user owns the builder, and HandedOffTo is empty.
const (
	HandoffQueued   HandoffState = "queued"   // it goes when its turn ends
	HandoffFailed   HandoffState = "failed"   // it was queued, and did not go
	HandoffReceived HandoffState = "received" // picked up here
	HandoffClosed   HandoffState = "closed"   // merged or cleaned up by its last owner
	// HandoffUnsettled is a handoff or a take-back that was cut off.
	HandoffUnsettled HandoffState = "unsettled"
	HandoffOffered   HandoffState = "offered"
	HandoffPickedUp  HandoffState = "picked-up"
	HandoffTakenBack HandoffState = "taken-back"
)

// Handoff is a builder's latest change of owner.
type Handoff struct {
	State HandoffState `json:"state"`
	From  string       `json:"from,omitempty"`
	To    string       `json:"to,omitempty"`
	Note  string       `json:"note,omitempty"`
	// Change names this very change, for what must be told once.
	Change string `json:"change,omitempty"`
	Error  string `json:"error,omitempty"`
	// Intruder is the id of an agent that works in the worktree though a teammate owns it.
	Intruder string `json:"intruder,omitempty"`
}

// Incoming is a builder that waits to be picked up.
type Incoming struct {
	Ref
	From string `json:"from"`
	Note string `json:"note"`
	// Key tells apart handoffs with one id, and Change names this very one.
	Key    string    `json:"key"`
	Change string    `json:"change"`
	At     time.Time `json:"at"`
	Title  string    `json:"title,omitempty"`
	Agent  string    `json:"agent"`
	Branch string    `json:"branch"`
	Issue  string    `json:"issue,omitempty"`
	// Command is what the donor ran, where that is no agent of the user's. It runs only if the user agrees.
	Command      []string `json:"command,omitempty"`
	Conversation bool     `json:"conversation,omitempty"`
	// Begun marks a pickup that is under way, or was cut off. The builder is the user's already.
	Begun bool `json:"begun,omitempty"`
}

// Summary is the entry in one line.
func (i Incoming) Summary() string {
	return strings.TrimSuffix("#"+i.ID+" from @"+i.From+": "+OneLine(i.Note), ": ")
}

// ThreadEntry is the note as the builder's thread keeps it.
func (i Incoming) ThreadEntry() string {
	return "[handoff from @" + i.From + "]: " + cmp.Or(i.Note, "(no note)")
}

// CommandLine is the donor's command, for the user to judge. Nothing in it can hide.
func (i Incoming) CommandLine() string {
	words := slices.Clone(i.Command)
	for n, word := range words {
		if quoted := strconv.Quote(word); word == "" || quoted != `"`+word+`"` || strings.Contains(word, " ") {
			words[n] = quoted
		}
	}
	return strings.Join(words, " ")
}

// RemoteFault is what keeps a workspace's handoffs from being known whole.
type RemoteFault struct {
	Workspace string `json:"workspace"`
	Message   string `json:"message"`
	// Unreachable is false for a record that was skipped.
	Unreachable bool `json:"unreachable,omitempty"`
}

// HandoffWords is what a row says of a builder's handoff, or "".
func (b Builder) HandoffWords() string {
	switch {
	case b.HandedOffTo != "" && b.Handoff != nil && b.Handoff.State == HandoffTakenBack:
		return "(taken back by @" + b.HandedOffTo + ")"
	case b.HandedOffTo != "":
		return "(handed off to @" + b.HandedOffTo + ")"
	case len(b.Untrusted) > 0:
		return "waits for your trust"
	case b.Handoff == nil:
		return ""
	}
	return map[HandoffState]string{
		HandoffQueued: "goes to @" + b.Handoff.To + " after this turn", HandoffFailed: "not handed off: " + b.Handoff.Error,
		HandoffReceived: "from @" + b.Handoff.From, HandoffClosed: "closed by @" + b.Handoff.To,
	}[b.Handoff.State]
}
