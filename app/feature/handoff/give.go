package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// Request asks for a builder to be handed to a teammate.
type Request struct {
	builder.Ref
	To               string `json:"to"`
	Note             string `json:"note,omitempty"`
	WithConversation bool   `json:"withConversation,omitempty"`
	// DryRun only shows what would be sent, and with Patch every line of the work.
	DryRun bool `json:"dryRun,omitempty"`
	Patch  bool `json:"patch,omitempty"`
	// WhenIdle waits, in the background, for the end of the turn.
	WhenIdle bool `json:"whenIdle,omitempty"`
}

// Result is a handoff that was made, queued or only looked at.
type Result struct {
	builder.Ref
	To string `json:"to"`
	// Remote is the name of the one that it is pushed to.
	Remote   string       `json:"remote"`
	Contents git.Contents `json:"contents"`
	Queued   bool         `json:"queued,omitempty"`
	Preview  Preview      `json:"preview,omitzero"`
	// Busy is why a dry run could not be sent now.
	Busy     string   `json:"busy,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Summary words the result in one sentence.
func (r Result) Summary() string {
	if r.Queued {
		return r.ID + " goes to @" + r.To + " when this turn ends"
	}
	return "Handed off " + r.ID + " to @" + r.To
}

// Busy says where a builder is stuck, if it is not at a stable boundary. It is pure.
func Busy(b builder.Builder) string {
	where := ""
	if b.Phase != "" {
		where = " of its phase " + b.Phase
	}
	switch b.Status {
	case builder.Working:
		return "it is working, in the middle of a turn" + where
	case builder.Stalled:
		return "it is stalled in the middle of a turn" + where
	default:
		return ""
	}
}

var errLongNote = fmt.Errorf("the note is longer than %d KiB; put the rest in a file in the worktree", MaxNote>>10)

// Give hands a builder off: its work and its record go to the remote together, and then its agent is stopped.
var Give = action.Action[Request, Result]{
	Name:        "handoff",
	Description: "Hands a builder to a teammate. The `preview` of a dry run has the texts as they would be pushed.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request Request) error {
		if len(request.Note) > MaxNote {
			return errLongNote
		}
		return action.Require(snapshot, request.Ref, action.Owned, action.OwnWorktree, action.Readable)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request Request) (Result, error) {
		result, err := give(ctx, host, s.Builder, s.Source, request)
		if err != nil {
			return result, fmt.Errorf("%s was not handed off: %w", request.ID, err)
		}
		return result, nil
	}),
}

func give(ctx context.Context, host *action.Host, b builder.Builder, from source.Source, request Request) (result Result, err error) {
	result = Result{Ref: b.Ref(), Busy: Busy(b)}
	origin, err := remoteOf(ctx, b.Workspace)
	if err != nil {
		return result, err
	}
	var record Record
	if request.To != "" || !request.DryRun {
		if record.From, record.To, err = parties(ctx, host, request); err != nil {
			return result, err
		}
	}
	result.To = record.To
	result.Remote = origin.Name
	result.Contents, err = git.ListContents(ctx, b.WorktreePath)
	if result.Busy != "" && request.WhenIdle && !request.DryRun {
		result.Queued = true
		return result, enqueue(ctx, host, b, request)
	}
	if err != nil {
		return result, err
	}
	if result.Busy != "" && !request.DryRun {
		return result, fmt.Errorf("%s. `muster peek %s` shows its status; "+
			"add --when-idle to hand it off when this turn ends, or stop it first", result.Busy, b.ID)
	}
	if err := result.Contents.CheckKeepsIgnored(ctx, b.Workspace); err != nil {
		return result, err
	}
	parcel, err := wrap(ctx, host, b, request)
	if err != nil {
		return result, err
	}
	if request.DryRun {
		result.Preview, err = preview(ctx, parcel, result.Contents, request.Patch)
		return result, err
	}
	if err := record.describe(ctx, b, parcel, result.Contents); err != nil {
		return result, err
	}
	result.Warnings, err = hand(ctx, host, origin, b, from, record)
	return result, err
}

func hand(ctx context.Context, host *action.Host, origin remote, b builder.Builder, from source.Source, record Record) ([]string, error) {
	t, err := send(ctx, host, origin, b, record)
	if err != nil {
		return nil, err
	}
	warnings := assign(ctx, b.Workspace, t.Record)
	// Last, for an agent may be handing itself off.
	if err := t.stopAgent(ctx, host, b, from); err != nil {
		warnings = append(warnings, err.Error())
	}
	return warnings, queue(host.Store).Delete(b.Handle)
}

func parties(ctx context.Context, host *action.Host, request Request) (from, to string, err error) {
	if from, err = user(ctx, host, request.Workspace); err == nil {
		to, err = Name(request.To)
	}
	if err == nil && from == to {
		err = fmt.Errorf("@%s is yourself; name a teammate", to)
	}
	return from, to, err
}

// describe fills in what a record says of its builder, and packs the work.
func (r *Record) describe(ctx context.Context, b builder.Builder, parcel Parcel, contents git.Contents) error {
	r.Title = parcel.Title
	r.Task = parcel.Task
	r.Note = parcel.Note
	r.Command = parcel.Command
	r.Conversation = len(parcel.Conversation) > 0
	r.Builder, _, _ = strings.Cut(b.ID, "@")
	r.Agent = cmp.Or(builder.Slug(b.Agent), "command")
	r.Commit = contents.Head
	r.Branch = git.Branch(b.WorktreePath)
	if git.CheckBranchName(r.Branch) != nil {
		return errors.New("its worktree is on no branch; check one out first")
	}
	if builder.CheckID(b.IssueID) == nil {
		r.Issue = b.IssueID
	}
	if pair, err := git.PairOf(ctx, b); err == nil {
		r.Base, r.Landed = pair.RemoteBase(), pair.BaseHasTip(ctx)
	}
	if b.Protocol != builder.NoProtocol {
		r.Protocol = b.Protocol
	}
	files, err := parcel.files()
	if err != nil {
		return err
	}
	r.Work, err = contents.Pack(ctx, files)
	return err
}

// send offers the builder. Unless that is known to have failed, the builder is no longer the user's.
func send(ctx context.Context, host *action.Host, origin remote, b builder.Builder, record Record) (ownership, error) {
	t := ownershipOf(host.Store, b)
	if t.Key == "" || t.Record.State == builder.HandoffClosed {
		if t.Key != "" {
			_ = ownerships(host.Store).Delete(t.Key) // its record is history
		}
		t = ownership{Key: store.NewKey(), Holder: store.NewKey(), Handle: b.Handle}
	}
	now, err := origin.read(ctx, t.Key)
	if err != nil {
		return t, err
	}
	if now.Commit != "" && !t.holds(now.Record) {
		return t, fmt.Errorf("%s; `muster incoming` brings that up to date here", now.Record.whoHasIt())
	}
	record.Seq, record.Pushed = max(t.Record.Seq, now.Record.Seq), now.branch(record.Branch)
	record = record.next(builder.HandoffOffered, "")
	record.Landed = record.Landed || record.isMerged(ctx, origin, now)
	t.Ref = b.Ref()
	t.Branch = record.Branch
	t.Work = record.Work
	t.Recipient = record.To
	t.Untrusted = len(b.Untrusted) > 0
	if err := t.become(host.Store, sending); err != nil {
		return t, err
	}
	switch err := origin.swap(ctx, t.Key, now.stored, record, git.Update{Ref: workRefs + t.Key, Commit: record.Work}); {
	case errors.Is(err, errUnknown):
		return t, fmt.Errorf("%w. Its agent goes on; `muster incoming` settles who has it", err)
	case err != nil:
		return t, errors.Join(err, t.become(host.Store, held))
	}
	t.Record = record
	t.StopDue = true
	remember(host.Store, record.To)
	_ = t.become(host.Store, away) // if this fails, it stays unsettled until the next check
	return t, nil
}
