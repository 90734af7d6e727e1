package timeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/app/tool/git"
)

// mostWords is how much of a conversation a fork begins with, so that it fits any model's context.
const mostWords = 300 << 10

// ForkRequest asks for a new builder with another's files and conversation.
type ForkRequest struct {
	builder.Ref
	NewID string `json:"newId,omitempty"`
	// At is the checkpoint to begin at. Without it, the fork begins at the present.
	At *int `json:"at,omitempty"`
	// Agent, if set, is another one to go on in. Model and Mode are as for a spawn.
	Agent string `json:"agent,omitempty"`
	Model string `json:"model,omitempty"`
	Mode  string `json:"mode,omitempty"`
	// Prompt is its first message.
	Prompt string `json:"prompt,omitempty"`
	// By and FromTerminal are as for a spawn.
	By           builder.Ref `json:"by,omitzero"`
	FromTerminal bool        `json:"fromTerminal,omitempty"`
}

// Fork makes a new builder with another's files and conversation, and leaves that one as it is.
var Fork = action.Action[ForkRequest, lifecycle.Outcome]{
	Name:        "fork",
	Description: "Makes a new builder with a builder's files and the words of its conversation, as of now or of the checkpoint `at`.",
	Check: func(snapshot builder.Snapshot, request ForkRequest) error {
		if err := action.Require(snapshot, request.Ref, action.Owned, action.Trusted, action.OwnWorktree); err != nil {
			return err
		}
		return lifecycle.Spawn.Check(snapshot, lifecycle.SpawnRequest{Dir: request.Workspace, ID: request.NewID, Prompt: request.Prompt})
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request ForkRequest) (lifecycle.Outcome, error) {
		outcome, err := fork(ctx, host, s, request)
		if err != nil {
			return outcome, fmt.Errorf("%s was not forked: %w", request.ID, err)
		}
		return outcome, nil
	}),
}

// forking is a fork under way.
type forking struct {
	ForkRequest
	host *action.Host
	from builder.Builder
	// book stays open until the files are in place, so that nothing is thinned out meanwhile.
	book  *checkpoint.Open
	state git.State
	said  []agent.Turn
}

func fork(ctx context.Context, host *action.Host, s action.Subject, request ForkRequest) (outcome lifecycle.Outcome, err error) {
	b := s.Builder
	f := forking{ForkRequest: request, host: host, from: b}
	if f.book, err = (checkpoint.Book{Paths: host.Paths, Key: b.Handle}).Open(ctx); err != nil {
		return outcome, err
	}
	f.book.Close = sync.OnceFunc(f.book.Close)
	defer f.book.Close()
	point, err := f.choose(ctx)
	if err != nil {
		return outcome, err
	}
	if f.said, err = f.wordsUpTo(ctx, point); err != nil {
		return outcome, err
	}
	if err := f.book.Shelf(repositoryOf(b.Workspace, f.book.List)).Return(ctx, f.state); err != nil {
		return outcome, err
	}
	spawn := lifecycle.SpawnRequest{
		Dir: b.Workspace, ID: request.NewID, Title: b.Title, Architect: b.Architect, Base: f.state.Head, Prompt: request.Prompt,
		Agent: cmp.Or(request.Agent, b.Agent), Model: request.Model, Mode: request.Mode, FromTerminal: request.FromTerminal,
		By: request.By,
	}
	if spawn.ID == "" {
		spawn.ID = builder.FreeName(strings.ToValidUTF8(b.ID[:min(len(b.ID), builder.MaxIDLength-10)], "")+"-fork",
			func(id string) bool {
				_, absent := s.Snapshot.Find(builder.Ref{Workspace: b.Workspace, ID: id})
				return absent == nil
			})
	}
	origin := lifecycle.Like{Adjust: f.adjust}
	if spawn.Agent == b.Agent && host.HasRecord(b) {
		origin.Key = b.Handle
	}
	outcome, err = lifecycle.SpawnLike(ctx, host, s.Snapshot, spawn, origin)
	if left := f.state.LeftOut(); len(left) > 0 {
		outcome.Warnings = append(outcome.Warnings, "it lacks these, which no checkpoint holds: "+builder.FewOf(left))
	}
	return outcome, err
}

// choose finds the state to begin in, and returns its checkpoint.
func (f *forking) choose(ctx context.Context) (point checkpoint.Checkpoint, err error) {
	if f.At == nil {
		b := f.from
		moment := checkpoint.Moment{Cause: checkpoint.AtFork, Top: b.WorktreePath, Conversation: b.ConversationID}
		point, f.state, err = f.book.Add(ctx, moment)
		point.At = time.Now()
		point.Conversation = b.ConversationID
		return point, err
	}
	if point, err = f.book.Numbered(*f.At); err == nil {
		f.state, err = f.book.State(point.State)
	}
	return point, err
}

// wordsUpTo returns the conversation as it stood at a checkpoint.
func (f *forking) wordsUpTo(ctx context.Context, point checkpoint.Checkpoint) ([]agent.Turn, error) {
	conversation, err := conversationOf(ctx, f.host, f.from)
	if errors.Is(err, agent.ErrNoConversation) || err == nil && point.Conversation == "" {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	blank := conversation.Blank || point.Cause == checkpoint.AtSpawn
	conversation.ID = point.Conversation
	said, err := keep.Keeper{Paths: f.host.Paths}.Log(ctx, conversation)
	if err != nil && (!blank || !errors.Is(err, agent.ErrNoConversation)) {
		return nil, fmt.Errorf("its conversation cannot be read: %w", err)
	}
	if f.At != nil {
		said, _ = splitAt(said, point.At)
	}
	return fitted(agent.Turns(said).Joined()), nil
}

// fitted returns a conversation as a model takes it: the user begins it, the agent ends it, and its middle is left out if it is long.
func fitted(said []agent.Turn) []agent.Turn {
	if len(said) > 0 && !said[0].FromUser {
		said = said[1:]
	}
	if len(said)%2 == 1 {
		said = append(said, agent.Turn{Text: "(I had not answered this yet.)"})
	}
	length := 0
	for i := range said {
		said[i].Text = builder.Shorten(said[i].Text, mostWords/8)
	}
	for i := len(said) - 2; i > 0; i -= 2 {
		length += len(said[i].Text) + len(said[i+1].Text)
		if length > mostWords {
			said[1].Text += fmt.Sprintf("\n\n(The next %d messages are left out for length.)", i)
			return slices.Concat(said[:2], said[i+2:])
		}
	}
	return said
}

// adjust gives the new builder the first one's beginning, its files and its words.
func (f *forking) adjust(ctx context.Context, plan *source.Spawn) error {
	if _, carries := plan.Agent.Agent().(agent.Carrier); !carries && len(f.said) > 0 {
		return fmt.Errorf("%s cannot take up a conversation; choose one of %s", plan.Agent.Name, strings.Join(agent.BuiltInNames(), ", "))
	}
	pair, _ := git.PairOf(ctx, f.from) // one with no base has a fork with none
	plan.Worktree.Origin = &pair.Origin
	plan.Record.Issue = f.from.IssueID
	plan.Turns = f.said
	setUp := plan.Prepare
	plan.Prepare = func(ctx context.Context, top string) ([]string, error) {
		// Or the agent would go on in the first one's folder.
		for i := range f.said {
			f.said[i].Text = strings.ReplaceAll(f.said[i].Text, f.from.WorktreePath, top)
		}
		clean := git.State{Head: f.state.Head, Branch: git.Branch(top)}
		f.state.Branch = clean.Branch
		shelf := f.book.Shelf(plan.Worktree.From.Repository)
		_, err := git.Rewind{Shelf: shelf, Top: top, From: clean, To: f.state}.Run(ctx)
		f.book.Close()
		if err != nil {
			return nil, err
		}
		return setUp(ctx, top)
	}
	return nil
}
