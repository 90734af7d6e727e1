package handoff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/worktree"
	"github.com/muster-app/muster/platform"
)

// Request asks for a builder to be handed to a teammate.
type Request struct {
	builder.Ref
	To               string `json:"to"`
	Note             string `json:"note,omitempty"`
	WithConversation bool   `json:"withConversation,omitempty"`
	// DryRun only lists what would be sent. WhenIdle waits, in the background, for the end of the turn.
	DryRun   bool `json:"dryRun,omitempty"`
	WhenIdle bool `json:"whenIdle,omitempty"`
}

// Result is a handoff that was made, queued or only looked at.
type Result struct {
	builder.Ref
	To       string            `json:"to"`
	Contents worktree.Contents `json:"contents"`
	Queued   bool              `json:"queued,omitempty"`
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

// Give hands a builder off: its work and its record go to the remote together, and then its agent is stopped.
var Give = action.Action[Request, Result]{
	Name: "handoff",
	Check: func(snapshot builder.Snapshot, request Request) error {
		if len(request.Note) > MaxNote {
			return fmt.Errorf("the note is longer than %d KiB; put the rest in a file in the worktree", MaxNote>>10)
		}
		return action.Require(snapshot, request.Ref, action.Owned, action.OwnWorktree, action.Readable)
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request Request) (result Result, err error) {
		err = host.WithBuilder(ctx, request.Ref, func(b builder.Builder, from source.Source) (err error) {
			if result, err = give(ctx, host, b, from, request); err != nil {
				return fmt.Errorf("%s was not handed off: %w", b.ID, err)
			}
			return nil
		})
		return result, err
	},
}

func give(ctx context.Context, host *action.Host, b builder.Builder, from source.Source, request Request) (result Result, err error) {
	result = Result{Ref: b.Ref(), Busy: Busy(b)}
	origin, err := remoteOf(ctx, b.Workspace)
	if err != nil {
		return result, err
	}
	record := Record{Note: builder.Printable(strings.TrimSpace(request.Note))}
	if request.To != "" || !request.DryRun {
		if record.From, record.To, err = parties(ctx, host, request); err != nil {
			return result, err
		}
	}
	result.To = record.To
	switch result.Contents, err = worktree.ListContents(ctx, b.WorktreePath); {
	case result.Busy != "" && request.WhenIdle && !request.DryRun:
		result.Queued = true
		return result, enqueue(host, b, request)
	case err != nil, request.DryRun:
		return result, err
	case result.Busy != "":
		return result, fmt.Errorf("%s. `muster peek %s` shows its status; add --when-idle to hand it off when this turn ends, or stop it first", result.Busy, b.ID)
	}
	if err := record.describe(ctx, host, b, result.Contents, request.WithConversation); err != nil {
		return result, err
	}
	t, err := send(ctx, host, origin, b, record)
	if err != nil {
		return result, err
	}
	result.Warnings = assign(ctx, b.Workspace, t.Record)
	// Last, for an agent may be handing itself off.
	if err := t.stopAgent(ctx, host, b, from); err != nil {
		result.Warnings = append(result.Warnings, err.Error())
	}
	return result, queue(host.Store).Delete(b.Handle)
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
func (r *Record) describe(ctx context.Context, host *action.Host, b builder.Builder, contents worktree.Contents, withConversation bool) (err error) {
	r.Builder, _, _ = strings.Cut(b.ID, "@")
	r.Title, r.Agent, r.Commit, r.Conversation = b.Title, cmp.Or(builder.Slug(b.Agent), "command"), contents.Head, withConversation
	if r.Branch = worktree.Branch(b.WorktreePath); worktree.CheckBranchName(r.Branch) != nil {
		return errors.New("its worktree is on no branch; check one out first")
	}
	if builder.CheckID(b.IssueID) == nil {
		r.Issue = b.IssueID
	}
	if pair, err := worktree.PairOf(ctx, b); err == nil {
		r.Base, r.Landed = pair.RemoteBase(), pair.BaseHasTip(ctx)
	}
	login, _ := platform.LoginEnvironment(ctx) // without the shell's answer, this process's own serves
	place := agent.Place{Dir: b.WorktreePath, Workspace: b.Workspace, Env: login}
	kind, _ := agent.BuiltIn(b.Agent)
	if b.Source == builder.OwnSource {
		own, err := host.Store.Get(ctx, b.Handle)
		if err != nil {
			return err
		}
		place, kind, r.Task = own.Place(), own.Agent.Agent(), strings.ToValidUTF8(own.Task[:min(len(own.Task), maxTask)], "")
		if !own.Agent.BuiltIn {
			r.Command = own.Agent.Shown()
		}
	} else {
		r.Protocol = b.Protocol
	}
	extra := map[string][]byte{}
	if withConversation {
		if extra[conversationFile], err = exportConversation(kind, place, b, agent.SecretsOf(login)); err != nil {
			return err
		}
	}
	r.Work, err = contents.Pack(ctx, extra)
	return err
}

func exportConversation(kind agent.Agent, place agent.Place, b builder.Builder, secrets agent.Secrets) ([]byte, error) {
	carrier, carries := kind.(agent.Carrier)
	if !carries {
		return nil, fmt.Errorf("a conversation of %s cannot travel; hand it off without", b.Agent)
	}
	files := agent.NewFiles()
	defer files.Close()
	var turns []agent.Turn
	err := agent.ErrNoConversation
	if b.ConversationID != "" {
		turns, err = carrier.Export(files, place, b.ConversationID)
	}
	if err != nil || len(turns) == 0 {
		return nil, fmt.Errorf("its conversation cannot be read (%w); hand it off without", cmp.Or(err, errors.New("it is empty")))
	}
	for i := range turns {
		turns[i].Text = secrets.Redact(turns[i].Text)
	}
	content, err := json.Marshal(turns)
	if len(content) > maxConversation {
		return nil, fmt.Errorf("its conversation is larger than %d MiB; compact it, or hand it off without", maxConversation>>20)
	}
	return content, err
}

// send offers the builder. Unless that is known to have failed, the builder is no longer the user's.
func send(ctx context.Context, host *action.Host, origin remote, b builder.Builder, record Record) (tie, error) {
	t := tieOf(host.Store, b)
	if t.Key == "" || t.Record.State == builder.HandoffClosed {
		if t.Key != "" {
			_ = ties(host.Store).Delete(t.Key) // its record is history
		}
		t = tie{Key: store.NewKey(), Holder: store.NewKey(), Handle: b.Handle}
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
	t.Ref, t.Branch, t.Work, t.Recipient = b.Ref(), record.Branch, record.Work, record.To
	if err := t.become(host.Store, sending); err != nil {
		return t, err
	}
	switch err := origin.swap(ctx, t.Key, now.stored, record, worktree.Update{Ref: workRefs + t.Key, Commit: record.Work}); {
	case errors.Is(err, errUnknown):
		return t, fmt.Errorf("%w. Its agent goes on; `muster incoming` settles who has it", err)
	case err != nil:
		return t, errors.Join(err, t.become(host.Store, held))
	}
	t.Record, t.StopDue = record, true
	remember(host.Store, record.To)
	_ = t.become(host.Store, away) // if this fails, it stays unsettled until the next check
	return t, nil
}
