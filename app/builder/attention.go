package builder

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
)

// AttentionKind is why a builder needs the user.
type AttentionKind string

// The kinds of attention.
const (
	AsksPermission AttentionKind = "permission"
	AsksQuestion   AttentionKind = "question"
	AtDialog       AttentionKind = "dialog" // such as for trust, a sign-in or an update
	AtGate         AttentionKind = "gate"   // Codev's
	HasError       AttentionKind = "error"
	IsInterrupted  AttentionKind = "interrupted"
	IsStalled      AttentionKind = "stalled"
	IsUnread       AttentionKind = "unread"
)

// Attention is why a builder needs the user. Its ID stays the same for as long as the reason does.
type Attention struct {
	ID    string        `json:"id"`
	Kind  AttentionKind `json:"kind"`
	Text  string        `json:"text"`
	Since time.Time     `json:"since"`
}

// Is reports whether there is an attention, and it is of one of these kinds.
func (a *Attention) Is(kinds ...AttentionKind) bool {
	return a != nil && slices.Contains(kinds, a.Kind)
}

// Setback is a turn that failed or was cut off.
type Setback struct {
	// At is when the turn's last message was written.
	At      time.Time `json:"at"`
	Failure string    `json:"failure,omitempty"`
	Cut     bool      `json:"cut,omitempty"`
	// Command is what was running when it was cut off, and Restart is true if the machine's restart did that.
	Command string `json:"command,omitempty"`
	Restart bool   `json:"restart,omitempty"`
}

// Signs are what a source has seen of a builder beside its status.
type Signs struct {
	// Since is when it came to its status.
	Since time.Time
	// AtDialog is true where it waits at a dialog that is no part of a turn. Dialog is a line of that, if one was read.
	AtDialog bool
	Dialog   string
	// Question is true where its turn waits for an answer. Command is what its turn waits to run.
	Question bool
	Command  string
	Setback  Setback
	// Crash says how its process ended, where that was its own fault.
	Crash string
}

// AttentionOf is the one function that says why a builder of any source needs the user, or nil. It is pure.
func AttentionOf(b Builder) *Attention {
	if b.HandedOffTo != "" || b.Status == Unknown {
		return nil
	}
	kind, text, since := reasonOf(b)
	if kind == "" {
		return nil
	}
	since = cmp.Or(since, b.LastActivity).UTC().Truncate(time.Millisecond)
	sum := sha256.Sum256(fmt.Append(nil, kind, b.ConversationID, b.Gate, since))
	return &Attention{ID: fmt.Sprintf("%x", sum[:6]), Kind: kind, Text: text, Since: since}
}

func reasonOf(b Builder) (kind AttentionKind, text string, since time.Time) {
	signs := b.Signs
	setback := b.Signs.Setback
	// The user who has ended a builder has acted.
	ended := b.Status == Stopped && b.Ending != ""
	switch {
	case b.Status == Waiting:
		kind, text = waitingFor(b)
		return kind, text, signs.Since
	case b.Status == Working:
		return "", "", time.Time{}
	case b.Status == Stalled:
		return IsStalled, "It has been silent in the middle of a turn.", b.LastOutput
	case setback.Cut && !ended:
		return IsInterrupted, setback.Words(), setback.At
	case signs.Crash != "" && !ended:
		return HasError, signs.Crash, signs.Since
	case setback.Failure != "" && !ended:
		return HasError, setback.Failure, setback.At
	case b.Unread:
		return IsUnread, cmp.Or(b.LastReply, "It has finished its turn."), signs.Since
	}
	return "", "", time.Time{}
}

func waitingFor(b Builder) (AttentionKind, string) {
	switch signs := b.Signs; {
	case b.Gate != "":
		return AtGate, "It waits at the gate " + b.Gate + "."
	case signs.AtDialog && signs.Dialog != "":
		return AtDialog, "It shows a dialog: " + signs.Dialog
	case signs.AtDialog:
		return AtDialog, "It shows a dialog."
	case signs.Question:
		return AsksQuestion, "It has a question."
	case signs.Command != "":
		return AsksPermission, "It asks for permission: " + signs.Command
	}
	return AsksPermission, "It asks for permission."
}

// Words says what cut a turn off.
func (s Setback) Words() string {
	words := "Its process ended in the middle of a turn"
	if s.Restart {
		words = "The restart cut its turn off"
	}
	if s.Command != "" {
		return words + ", during: " + s.Command
	}
	return words + "."
}

// Message tells an agent what has happened to its last turn. carryOn is the user's own wording for one that was cut off.
func (s Setback) Message(carryOn string) string {
	if !s.Cut {
		return "Your last turn failed (" + s.Failure + "). Check where you left off, then carry on."
	}
	message := "Your process was ended in the middle of your turn. "
	if s.Restart {
		message = "The machine restarted in the middle of your turn. "
	}
	if s.Command != "" {
		message += "This was cut off, and may not have finished: `" + s.Command + "`. "
	}
	return message + carryOn
}

// CanContinue reports whether the builder runs, and its last turn failed or was cut off.
func (b Builder) CanContinue() bool {
	return b.Status.Running() && b.Attention.Is(HasError, IsInterrupted)
}

// NeedsUser reports whether the builder is at a gate, has had a setback, or has a finished turn to be read.
func (b Builder) NeedsUser() bool {
	return b.Status == Waiting || b.Unread || b.Attention.Is(HasError, IsInterrupted)
}
