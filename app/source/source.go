// Package source is the one interface behind which every host of builders stands.
package source

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform/slow"
)

// Source hosts builders. Its actions are called with the builder locked, and
// with a Builder that was reported under that lock.
type Source interface {
	Name() string
	// Report never fails: a fault is part of the report.
	Report(context.Context, Query) Report
	// Revive returns once the agent is up in its conversation.
	Revive(context.Context, builder.Builder, ReviveOptions) (warnings []string, err error)
	Stop(context.Context, builder.Builder) error
	// Send returns why the message is held, if the source keeps it to deliver later.
	Send(context.Context, builder.Builder, Message) (held string, err error)
	// Attach returns the command that shows the builder in a terminal whose TMUX variable is given.
	Attach(ctx context.Context, b builder.Builder, callerTmux string) (Command, error)
	// Peek returns the builder's last screen, as text. Like Attach, it is called with no lock.
	Peek(context.Context, builder.Builder) (string, error)
	// MarkRead notes that the user has seen the builder's finished turn.
	MarkRead(context.Context, builder.Builder) error
	// Dismiss notes that the user knows of its failed or interrupted turn.
	Dismiss(context.Context, builder.Builder) error
	// Conversation says where the builder's conversation is. It is called with no lock, as is Keep.
	Conversation(context.Context, builder.Builder) (keep.Conversation, error)
	// Keep brings Muster's copy of that up to date.
	Keep(context.Context, builder.Builder) error
	Cleanup(context.Context, builder.Builder, CleanupOptions) (Cleanup, error)
}

// ErrNoScreen is Peek's answer for a builder whose terminal has closed.
var ErrNoScreen = errors.New("its terminal has closed, so it has no screen")

// Query is what a source is given to report from.
type Query struct {
	Config config.Config
	State  store.State
	Now    time.Time
	// Downtime is when the machine was off.
	Downtime store.Downtime
	// Only, if set, is the one builder of interest.
	Only *builder.Ref
	// Watched is true where the report's triggers will be waited on, and Viewed where a window shows it too.
	Watched, Viewed bool
	// Kept has the rows, by handle, that nothing among their Report.Own has outdated. Their source gives them again as they are.
	Kept map[string]builder.Builder
	// Earlier has rows as they were before they were outdated, which may save their source a question.
	Earlier map[string]builder.Builder
	// Unchanged has the last snapshot's rows for those that are kept, which may save an overlay a reading.
	Unchanged map[string]*builder.Builder
}

// Wants reports whether the query is interested in a builder.
func (q Query) Wants(ref builder.Ref) bool {
	if q.Only == nil {
		return true
	}
	// Where two sources have one id, the snapshot tells them apart as ID@SOURCE.
	id, _, _ := strings.Cut(q.Only.ID, "@")
	return ref == builder.Ref{Workspace: q.Only.Workspace, ID: id}
}

// Report is a source's builders and architects at one moment, and what would change them.
type Report struct {
	Builders []builder.Builder
	// Workspaces are those that the source knows, with or without a builder.
	Workspaces []string
	Problems   []string
	// Dark is why the source cannot be read, so that builders may be missing.
	Dark string
	// Files are the files, present or not, whose change calls for a new report.
	Files []string
	// Deadline is when the report will be outdated though nothing happens.
	Deadline time.Time
	// Own has all that would outdate each row that was read, by its handle. Only the source of the store's records has it,
	// which can then be asked with the records of a few builders alone.
	Own map[string]watch.Triggers
}

// OutdatedAt brings the report's deadline forward.
func (r *Report) OutdatedAt(deadline time.Time) { r.Deadline = builder.Sooner(r.Deadline, deadline) }

// RetryDarkAfter is how often a window's dark parts are tried again. Nothing announces a mount, a permission or a thaw.
const RetryDarkAfter = 3 * time.Second

// RetryIfViewed asks for another try soon, if a window would show its result.
func (r *Report) RetryIfViewed(query Query) {
	if query.Viewed {
		r.OutdatedAt(query.Now.Add(RetryDarkAfter))
	}
}

// SamplesAgain asks for the next sample of a builder that is printing, and reports
// whether it did. For a silent one, the source awaits its output instead.
func (r *Report) SamplesAgain(query Query, lastOutput time.Time) bool {
	printing := query.Now.Sub(lastOutput).Abs() < 2*builder.ActivitySample
	if printing {
		// Just before a sample ends, so that its output is counted in it.
		const early = 100 * time.Millisecond
		r.OutdatedAt(query.Now.Add(early).Truncate(builder.ActivitySample).Add(builder.ActivitySample - early))
	}
	return printing
}

// ReviveOptions are the user's choices for a revive.
type ReviveOptions struct {
	// Continue is what to tell an agent that stopped in mid-turn, if anything.
	Continue string
	// Fresh accepts a new conversation where the old one is gone.
	Fresh bool
	// Conversation is the one chosen among the builder's Conversations.
	Conversation string
	// Left is when the builder's agent was last seen to run, for a source that hands it to another.
	Left time.Time
	// Census, if set, spares each of many revives a look at every process. The snapshot must have shown what Muster's own have open.
	Census *agent.Census
	// Up, if set, is called when the agent says that it is up, which may be well before that is believed.
	Up func()
}

// Message is text for an agent.
type Message struct {
	Text string
	// Force types it though the screen looks like a dialog or a shell.
	Force bool
}

// Command is a program to run in the user's terminal.
type Command struct {
	Argv []string `json:"argv"`
}

// CleanupOptions are the user's choices for a cleanup.
type CleanupOptions struct {
	DryRun       bool
	KeepWorktree bool
	// SharedWith names another builder that works in the same folder.
	SharedWith string
	// Fate is how the builder ends.
	Fate builder.Fate
	// Stopped, if set, is called once the agent has stopped, before its folder is counted and moved.
	Stopped func()
}

// Cleanup is what a cleanup did, or would do.
type Cleanup struct {
	builder.Ref
	WorktreePath string `json:"worktreePath"`
	// TrashPath is where the worktree went. If it is empty, Left says why it stays.
	TrashPath string `json:"trashPath,omitempty"`
	Left      string `json:"left,omitempty"`
	// Holdings is absent for a folder that is not the builder's own.
	Holdings *git.Holdings `json:"holdings,omitempty"`
	// InUseBy names processes that work in the folder, and so bar its move.
	InUseBy []string `json:"inUseBy,omitempty"`
	// Restorable is true where the builder is in the trash afterwards.
	Restorable bool     `json:"restorable"`
	Warnings   []string `json:"warnings,omitempty"`
}

// LockBuilder waits until no other action, in any process, has the builder.
func LockBuilder(ctx context.Context, paths config.Paths, ref builder.Ref) (safefile.Unlock, error) {
	ctx, over := slow.Wait(ctx, "another action on "+ref.ID)
	defer over()
	return safefile.Lock(ctx, BuilderLock(paths, ref))
}

// BuilderLock is the file that LockBuilder locks.
func BuilderLock(paths config.Paths, ref builder.Ref) string {
	return paths.Lock("builder-" + config.ShortHash(ref.Workspace+"\x00"+ref.ID))
}

// RepositoryLock is the file to lock while adding or removing a worktree, or moving a branch that others share.
func RepositoryLock(paths config.Paths, repository string) string {
	return paths.Lock("repository-" + config.ShortHash(repository))
}
