// Package builder is Muster's model: builders, their statuses, and the snapshot that holds them.
package builder

import (
	"strings"
	"time"

	"github.com/muster-app/muster/platform"
)

// Fixed names.
const (
	LocalMachine  = "local"
	MainArchitect = "main"
	NoProtocol    = "none"
	OwnSource     = "muster"
)

// Role tells builders from architects.
type Role string

// The roles.
const (
	RoleBuilder   Role = "builder"
	RoleArchitect Role = "architect"
)

// Ending says why a stopped builder is meant to stay stopped. It is empty for
// one that stopped against the user's will.
type Ending string

// The endings.
const (
	Finished      Ending = "finished"
	StoppedByUser Ending = "stopped-by-user"
	Sleeping      Ending = "asleep"
)

// Builder is an agent at work, as its source reports it.
type Builder struct {
	ID             string `json:"id"`
	Machine        string `json:"machine"`
	Workspace      string `json:"workspace"`
	Architect      string `json:"architect"`
	Source         string `json:"source"`
	Agent          string `json:"agent"`
	Title          string `json:"title"`
	Status         Status `json:"status"`
	PID            int    `json:"pid,omitempty"`
	WorktreePath   string `json:"worktreePath"`
	Branch         string `json:"branch"`
	ConversationID string `json:"conversationId,omitempty"`
	HandedOffTo    string `json:"handedOffTo,omitempty"`

	Role       Role   `json:"role"`
	Protocol   string `json:"protocol"`
	IssueID    string `json:"issueId,omitempty"`
	IssueTitle string `json:"issueTitle,omitempty"`
	// Group is the same for the builders that were given one task.
	Group string `json:"group,omitempty"`
	// Phase and Gate are Codev's: the protocol's phase, and the gate that waits.
	Phase        string    `json:"phase,omitempty"`
	Gate         string    `json:"gate,omitempty"`
	HeldMessages int       `json:"heldMessages,omitempty"`
	LastActivity time.Time `json:"lastActivity,omitzero"`
	Ending       Ending    `json:"ending,omitempty"`
	// Asleep marks a stopped builder that a message or an attach starts again.
	Asleep bool `json:"asleep,omitempty"`
	// ContinuesAt is when it is to be told to carry on, since its usage limit is then reset.
	ContinuesAt time.Time `json:"continuesAt,omitzero"`
	// MidTurn marks a builder that stopped before its turn was over.
	MidTurn         bool `json:"midTurn,omitempty"`
	WorktreeMissing bool `json:"worktreeMissing,omitempty"`
	// Rebuildable is true where a worktree that is missing has a checkpoint.
	Rebuildable bool `json:"rebuildable,omitempty"`
	// OutOfMemory marks a stopped builder that the system ended for lack of memory.
	OutOfMemory bool `json:"outOfMemory,omitempty"`
	// Unlinked marks a worktree in which git fails, since its repository was moved or cloned again.
	Unlinked bool `json:"unlinked,omitempty"`
	// Untrusted are a teammate's files that an agent would load or run. Nothing starts in the worktree until the user trusts them.
	Untrusted []string `json:"untrusted,omitempty"`
	// NeedsFresh marks a builder whose conversation is gone: it starts only if the user accepts a new one.
	NeedsFresh bool `json:"needsFresh,omitempty"`
	// Unsupported is why the source cannot revive this builder.
	Unsupported string `json:"unsupported,omitempty"`
	// Conversations are those to choose from, likeliest first, where ConversationID is a guess.
	Conversations []Conversation `json:"conversations,omitempty"`
	// MustChoose marks a guess too weak to act on without the user.
	MustChoose bool `json:"mustChoose,omitempty"`
	// InUsersTerminal marks an agent that the user started in a terminal of their own, which Muster can neither read nor type into.
	InUsersTerminal bool `json:"inUsersTerminal,omitempty"`
	// RunsIn names that terminal. Moving is true while the agent is to move into Muster at the end of its turn.
	RunsIn string `json:"runsIn,omitempty"`
	Moving bool   `json:"moving,omitempty"`
	// HeldElsewhere says how to take back its held messages, where Muster does not hold them.
	HeldElsewhere string `json:"heldElsewhere,omitempty"`
	// Elsewhere is why Muster cannot show the builder's terminal.
	Elsewhere string `json:"elsewhere,omitempty"`
	// Problem is why the builder cannot be read whole, or its status is unknown.
	Problem string `json:"problem,omitempty"`
	// Notice is what the user should know before reviving it.
	Notice string `json:"notice,omitempty"`
	// NeedsVariable says what it needs to start again, since a secret that an earlier release stored has been erased.
	NeedsVariable string `json:"needsVariable,omitempty"`
	// LastError is why the latest revive failed.
	LastError string `json:"lastError,omitempty"`

	// Unread marks a finished turn that the user has not acted on.
	Unread bool `json:"unread,omitempty"`
	// Attention is why it needs the user, and LastReply the beginning of the last thing that it said.
	Attention *Attention `json:"attention,omitempty"`
	LastReply string     `json:"lastReply,omitempty"`
	// Background marks an idle builder whose agent still runs a command.
	Background bool `json:"background,omitempty"`
	// AgeFrom is when its age counts from for recovery, where a later start or time with the machine off has put that after LastActivity.
	AgeFrom time.Time `json:"ageFrom,omitzero"`
	// Dark is why its source cannot be read, and LastKnown its status before that.
	Dark      string `json:"dark,omitempty"`
	LastKnown Status `json:"lastKnown,omitempty"`
	// DevServer is true while its dev server runs.
	DevServer bool `json:"devServer,omitempty"`
	// DevFailure says why its dev server has ended by itself.
	DevFailure string `json:"devFailure,omitempty"`
	// Port is the first of its ten ports, which its commands get as PORT and MUSTER_PORT.
	Port int `json:"port,omitempty"`
	// Base is the branch that its own began from, where that is known.
	Base string `json:"base,omitempty"`
	// SharedFolder marks a builder that has no worktree of its own.
	SharedFolder bool     `json:"sharedFolder,omitempty"`
	Handoff      *Handoff `json:"handoff,omitempty"`
	Detail       *Detail  `json:"detail,omitempty"`

	// Origin is where its branch began. It is zero where Muster did not make the builder.
	Origin Origin `json:"-"`
	// Pull is its pull request. Others see that in Detail.
	Pull *Pull `json:"-"`
	// OwnPath is the worktree that it was given, where its agent has since moved to one of its own making.
	OwnPath string `json:"-"`
	// Signs are what Attention is decided from.
	Signs Signs `json:"-"`
	// Unreported is true where a running builder's status comes only from its output, even if its name is a built-in agent's.
	Unreported bool `json:"-"`
	// Unborn is true where its spawn was cut off before its agent started.
	Unborn bool `json:"-"`
	// Unanswered is true where its status is unknown only because the reading did not wait for an answer.
	Unanswered bool `json:"-"`
	// Handle is the source's own name for the builder. No other builder of this machine has it, and a rename keeps it.
	Handle string `json:"-"`
	// Director is the handle of the architect that has spawned it, itself or through one of its builders.
	Director string `json:"-"`
	// Copies names the folder with the copies of its conversation, where the handle does not.
	Copies string `json:"-"`
	// Processes are those whose end changes the builder's status.
	Processes []platform.Process `json:"-"`
	// Dev are its dev server's processes.
	Dev []platform.Process `json:"-"`
	// LastOutput is when it last printed.
	LastOutput time.Time `json:"-"`
}

// Conversation is one of an agent's conversations.
type Conversation struct {
	ID      string    `json:"id"`
	Updated time.Time `json:"updated"`
	// Opening is its title, or the start of its first message.
	Opening string `json:"opening"`
}

// Ref names a builder. Ids repeat across workspaces, and paths across machines.
type Ref struct {
	// Machine is empty for this one.
	Machine   string `json:"machine,omitempty"`
	Workspace string `json:"workspace"`
	ID        string `json:"id"`
}

// Ref returns the builder's name.
func (b Builder) Ref() Ref {
	return Ref{Machine: Elsewhere(b.Machine), Workspace: b.Workspace, ID: b.ID}
}

// Public returns the builder without the fields that JSON leaves out and that change by themselves.
func (b Builder) Public() Builder {
	b.Handle = ""
	b.Processes = nil
	b.Dev = nil
	b.Pull = nil
	b.LastOutput = time.Time{}
	b.Signs = Signs{}
	return b
}

// ShownAsleep is the status that a person is shown for a builder that sleeps. Its own is Stopped.
const ShownAsleep Status = "asleep"

// Shown returns its status as a person is shown it.
func (b Builder) Shown() Status {
	if b.Asleep {
		return ShownAsleep
	}
	return b.Status
}

// BuilderRef makes each request that embeds a Ref an action.Named.
func (r Ref) BuilderRef() Ref { return r }

// CountAgeFrom sets AgeFrom, unless that would change nothing.
func (b *Builder) CountAgeFrom(from time.Time) {
	if from.After(b.LastActivity) {
		b.AgeFrom = from
	}
}

// OpenConversation returns the conversation that the builder's agent is known to be running in, or "".
func (b Builder) OpenConversation() string {
	if !b.Status.Running() || len(b.Conversations) > 0 {
		return ""
	}
	return b.ConversationID
}

// StopNote is what the user should know of a stopped builder before reviving it, or "".
func (b Builder) StopNote() string {
	var notes []string
	if b.OutOfMemory {
		notes = append(notes, "it ran out of memory, and the system ended it")
	}
	for _, note := range []string{b.Notice, b.NeedsVariable} {
		if note != "" {
			notes = append(notes, note)
		}
	}
	return strings.Join(notes, "; ")
}
