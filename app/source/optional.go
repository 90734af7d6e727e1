package source

import (
	"context"
	"errors"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// A source offers the interfaces here only if it can do what they name. A feature asks for the interface, and never for the source's name.

// Spawner makes new builders, and keeps a record of each in Muster's store under the builder's Handle.
type Spawner interface {
	Source
	// Spawn makes a builder and returns once its command runs. If it fails, it leaves nothing behind.
	Spawn(context.Context, Spawn) (warnings []string, err error)
	// DiscardUnborn clears away a spawn that was cut off before its agent started.
	DiscardUnborn(ctx context.Context, key string) error

	// The rest is for a builder that was spawned with Held.
	NeverStarted(ctx context.Context, key string) bool
	AgentOf(ctx context.Context, key string, env platform.Environment) (agent.Spec, error)
	Begin(ctx context.Context, key string, spawn Spawn) (warnings []string, err error)
	UndoHeldSpawn(ctx context.Context, key string) error
}

// Spawn is a new builder whose request has been checked.
type Spawn struct {
	// Record has the builder's names, and the folder that it was asked for in as Top and Dir.
	Record store.Record
	// Worktree is nil to run in that folder itself.
	Worktree  *git.Wish
	Agent     agent.Spec
	Arguments agent.Arguments
	Env       platform.Environment
	// Keep names variables to store beside the allow-listed ones.
	Keep []string
	// Turns is a conversation from elsewhere to begin in, and Thread a text to keep with the builder.
	Turns  []agent.Turn
	Thread string
	// Held makes the builder and its worktree, and leaves the first start to Begin.
	Held bool
	// Prepare, if set, readies the new worktree before the agent starts.
	Prepare func(ctx context.Context, top string) (warnings []string, err error)
}

// ProtocolSpawner makes builders that follow a protocol, in worktrees that it sets up itself.
type ProtocolSpawner interface {
	// IDFor returns the id that a builder would get in a workspace, or "" if the source cannot host it there.
	IDFor(ctx context.Context, workspace, protocol, issue string) string
	// SpawnOn spawns such a builder on an existing branch.
	SpawnOn(ctx context.Context, workspace, protocol, issue, branch string) error
}

// Receiver gives its builders what a teammate has sent.
type Receiver interface {
	// Import gives a stopped builder a conversation from elsewhere, to resume in.
	Import(context.Context, builder.Builder, []agent.Turn) error
	AddToThread(builder.Builder, Note) error
}

// Note is a teammate's note in two lengths: as an entry of a thread, and with all that an agent should be told.
type Note struct{ Entry, Brief string }

// Approver has builders that wait at gates.
type Approver interface {
	Approve(context.Context, builder.Builder) error
}

// Answerer can answer the dialogs of its builders' agents.
type Answerer interface {
	// Answer gives one choice's key or else a text, and returns once the agent has taken that.
	// It types nothing unless the agent still asks what the builder's signs say.
	// Like Send, it returns why a text is held.
	Answer(ctx context.Context, b builder.Builder, key, text string) (held string, err error)
}

// ErrNotAsked is Answer's refusal of a question that has gone or changed.
var ErrNotAsked = errors.New("it no longer asks that, so nothing was typed")

// Painter can show its builders' screens in colour.
type Painter interface {
	// Styled returns a running builder's screen with the escape sequences of its styles.
	Styled(context.Context, builder.Builder) (string, error)
}

// Mover has builders that can move into Muster.
type Mover interface {
	// MarkMoving notes whether one is to move when its turn ends.
	MarkMoving(ctx context.Context, b builder.Builder, moving bool) error
}

// Sleeper can end its builders' agents until they are next wanted.
type Sleeper interface {
	// Sleep says what would be lost, if anything. One that has stopped is only marked.
	Sleep(context.Context, builder.Builder) error
}

// Renamer can give its builders other names.
type Renamer interface {
	Rename(ctx context.Context, b builder.Builder, id, title string) error
}

// Preparer has its own way of setting a worktree up.
type Preparer interface {
	Setup(context.Context, builder.Builder) error
}

// Mailbox holds messages that the user can take back.
type Mailbox interface {
	// Hold keeps a message until its builder can take it, also over a stop.
	Hold(b builder.Builder, text string) error
	DiscardHeld(builder.Builder) (texts []string, err error)
}

// Courier delivers held messages from a process of their own.
type Courier interface {
	// Deliver returns once the builder with this handle has none left.
	Deliver(ctx context.Context, handle string) error
}

// Watcher must watch in order to know its builders. Only one process on a machine does so.
type Watcher interface {
	// Watch is given the way to the latest snapshot, which is nil until there is one.
	Watch(ctx context.Context, latest func() *builder.Snapshot) error
}

// TerminalTitler knows which terminals show its builders.
type TerminalTitler interface {
	// TerminalTitle returns the title of the terminal that shows a builder now, or "" if none does.
	TerminalTitle(context.Context, builder.Builder) string
}

// Delegator leaves its builders to another program, which the user installs.
type Delegator interface {
	Source
	Delegate() Delegate
}

// Delegate is such a program: the name of its product, its command, and the command line that shows its state.
type Delegate struct{ Product, Program, StatusCommand string }

// DevServers runs dev servers, for the builders of any source.
type DevServers interface {
	// StartDev runs a shell command in a builder's folder, and returns once it has stayed up for a moment.
	StartDev(ctx context.Context, b builder.Builder, command string) error
	// StopDev ends a builder's dev server, if it has one.
	StopDev(context.Context, builder.Builder) error
	// DevWasCut reports whether a dev server was ended from outside, as by a restart, and not by its own fault or by the user.
	DevWasCut(builder.Builder) bool
	AttachDev(ctx context.Context, b builder.Builder, callerTmux string) (Command, error)
}
