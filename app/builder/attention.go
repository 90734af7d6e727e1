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
	// The last three are of its pull request.
	FailedChecks AttentionKind = "checks"
	WantsChanges AttentionKind = "review"
	WasMerged    AttentionKind = "merged"
)

// Attention is why a builder needs the user. Its ID stays the same for as long as the reason does.
type Attention struct {
	ID    string        `json:"id"`
	Kind  AttentionKind `json:"kind"`
	Text  string        `json:"text"`
	Since time.Time     `json:"since"`
	// ResetsAt is when the usage limit that it has failed at is reset, where its agent has said so.
	ResetsAt time.Time `json:"resetsAt,omitzero"`
	Question
	// Abridged is true where the question is cut short here, or a secret is taken out of it. The action `question` returns it whole.
	Abridged bool `json:"abridged,omitempty"`
}

// Asks reports whether there is an attention, and the builder can do nothing until that is answered.
func (a *Attention) Asks() bool { return a.Is(AsksPermission, AsksQuestion, AtDialog, AtGate) }

// OfPullRequest reports whether there is an attention, and it is news of the builder's pull request.
func (a *Attention) OfPullRequest() bool { return a.Is(FailedChecks, WantsChanges, WasMerged) }

// Dismissible reports whether there is an attention, and the user can put it away without a word to the agent.
func (a *Attention) Dismissible() bool { return a.Is(HasError, IsInterrupted) || a.OfPullRequest() }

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
	// Ask is what it asks while it waits.
	Ask     Ask
	Setback Setback
	// Crash says how its process ended, where that was its own fault.
	Crash string
	// OwedUntil is how long one that is idle may yet begin the turn for its last message. It is set only where one builder is read.
	OwedUntil time.Time
}

// AttentionOf is the one function that says why a builder of any source needs the user, or nil. It is pure.
func AttentionOf(b Builder) *Attention {
	if b.HandedOffTo != "" || b.Status == Unknown {
		return nil
	}
	kind, text, since := reasonOf(b)
	// A plain command that is silent counts as stalled for good.
	if b.Pull != nil && len(b.Pull.News) > 0 && slices.Contains([]AttentionKind{"", IsUnread, IsStalled}, kind) {
		news := b.Pull.News[0]
		sum := sha256.Sum256(fmt.Append(nil, news.Kind, news.Name))
		return &Attention{ID: fmt.Sprintf("%x", sum[:6]), Kind: news.Kind, Text: news.Text, Since: news.Since}
	}
	if kind == "" {
		return nil
	}
	since = cmp.Or(since, b.LastActivity).UTC().Truncate(time.Millisecond)
	attention := &Attention{Kind: kind, Text: text, Since: since}
	name := since.String()
	switch {
	case kind == AtGate:
		attention.Choices = []Choice{{Key: "1", Label: "Approve", Means: Allow}}
		attention.TakesText = true
		attention.Abridged = true // its spec or plan is read when it is wanted
	case kind == HasError && text == b.Signs.Setback.Failure:
		attention.ResetsAt = b.Signs.Setback.ResetsAt()
	case b.Status == Waiting:
		attention.Question = b.Signs.Ask.Brief
		attention.Abridged = b.Signs.Ask.Abridged
		name = cmp.Or(b.Signs.Ask.Name, name+text)
	}
	sum := sha256.Sum256(fmt.Append(nil, kind, b.ConversationID, b.Gate, name))
	attention.ID = fmt.Sprintf("%x", sum[:6])
	return attention
}

func reasonOf(b Builder) (kind AttentionKind, text string, since time.Time) {
	signs := b.Signs
	setback := b.Signs.Setback
	// The user who has ended a builder has acted.
	ended := b.Status == Stopped && b.Ending != "" && !b.Asleep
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
	if b.Gate != "" {
		return AtGate, "It waits at the gate " + b.Gate + "."
	}
	kind := cmp.Or(b.Signs.Ask.Kind, AsksPermission)
	unread := map[AttentionKind]string{
		AtDialog: "It shows a dialog.", AsksQuestion: "It has a question.", AsksPermission: "It asks for permission.",
	}
	return kind, cmp.Or(b.Signs.Ask.Text, unread[kind])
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

// CanContinue reports whether the builder runs or sleeps, and its last turn failed or was cut off.
func (b Builder) CanContinue() bool {
	return (b.Status.Running() || b.Asleep) && b.Attention.Is(HasError, IsInterrupted)
}

// NeedsUser reports whether the builder is in the inbox.
func (b Builder) NeedsUser() bool { return b.Attention != nil && b.Status != Unknown }
