// Package timeline is a builder's past: its turns and checkpoints, the ways back to one and on from one, and the search through all.
package timeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/store/keep"
)

// Choice names a builder, past or present.
type Choice struct {
	builder.Ref
	// Key chooses an entry of the trash. Without it, that is looked in only if no builder has the id.
	Key string `json:"key,omitempty"`
}

// subject is a builder, past or present.
type subject struct {
	Choice
	// handle names its checkpoints, and copies its conversations.
	handle, copies, title, agent string
	// state is its status or, for one that is over, how it ended.
	state string
	// at is when it was last active, or was cleaned up.
	at time.Time
}

// subjects returns the builders that are listed, and then those in the trash, newest first.
func subjects(ctx context.Context, host *action.Host, snapshot builder.Snapshot) (all []subject, err error) {
	for _, b := range snapshot.Everyone() {
		one := subject{
			Choice: Choice{Ref: b.Ref()}, handle: b.Handle, copies: cmp.Or(b.Copies, b.Handle), title: b.Title, agent: b.Agent,
			state: string(b.Shown()), at: b.LastActivity,
		}
		if b.HandedOffTo != "" {
			one.state = string(builder.EndedHandedOff)
		}
		all = append(all, one)
	}
	state, err := host.Store.Read(ctx)
	for _, entry := range state.Trash() {
		if record, _ := state.RecordOf(entry); record.Agent.Name != "" {
			all = append(all, subject{
				Choice: Choice{Ref: entry.Ref(), Key: entry.Key}, handle: entry.Key, copies: entry.Key, title: entry.Title,
				agent: record.Agent.Name,
				state: string(cmp.Or(entry.Salvage.Fate, builder.EndedUnknown)), at: entry.Salvage.At,
			})
		}
	}
	return all, err
}

func (c Choice) find(ctx context.Context, host *action.Host, snapshot builder.Snapshot) (subject, error) {
	all, err := subjects(ctx, host, snapshot)
	i := slices.IndexFunc(all, func(one subject) bool { return one.Ref == c.Ref && (c.Key == "" || c.Key == one.handle) })
	if i < 0 {
		return subject{}, cmp.Or[error](err, &builder.NotFoundError{Ref: c.Ref})
	}
	return all[i], nil
}

func (s subject) book(host *action.Host) checkpoint.Book {
	return checkpoint.Book{Paths: host.Paths, Key: s.handle}
}

// kept returns the words of all the conversations that Muster has copies of, in the order of their times.
func (s subject) kept(host *action.Host) (said []agent.Turn) {
	if kind, known := agent.BuiltIn(s.agent); known {
		said = keep.Keeper{Paths: host.Paths}.AllSaid(kind, s.copies)
	}
	return said
}

// said is kept, for a builder that may have said more since, or of which no copies are kept.
func (s subject) said(ctx context.Context, host *action.Host, snapshot builder.Snapshot) []agent.Turn {
	b, absent := snapshot.Find(s.Ref)
	if absent != nil || s.Key != "" {
		return s.kept(host)
	}
	var current []agent.Turn
	if conversation, err := conversationOf(ctx, host, b); err == nil {
		keeper := keep.Keeper{Paths: host.Paths}
		if keeper.Update(ctx, conversation) != nil || !keeper.Has(conversation) {
			current, _ = keeper.Log(ctx, conversation) // its checkpoints then stand with no words
		}
	}
	if len(current) > 0 {
		return current
	}
	return s.kept(host)
}

// conversationOf fails for a builder that has none which Muster can read.
func conversationOf(ctx context.Context, host *action.Host, b builder.Builder) (keep.Conversation, error) {
	from, err := host.SourceOf(b)
	if err != nil {
		return keep.Conversation{}, err
	}
	conversation, err := from.Conversation(ctx, b)
	if err == nil && (agent.RecorderOf(conversation.Agent) == nil || conversation.ID == "") {
		err = agent.ErrNoConversation
	}
	return conversation, err
}

// Past is a builder that is over.
type Past struct {
	Choice
	Title string `json:"title"`
	Agent string `json:"agent"`
	// Ended is merged, pull-request, handed-off or dropped, or cleaned-up where nothing more was recorded.
	Ended builder.Fate `json:"ended"`
	At    time.Time    `json:"at"`
}

// Finished is the builders that are over, newest first.
type Finished struct {
	Builders []Past `json:"builders"`
}

// ListFinished lists the builders that are in the trash or handed off, with how each ended.
var ListFinished = action.Action[action.None, Finished]{
	Name:        "finished-builders",
	Description: "Lists the builders that are in the trash or handed off, newest first, with how each ended.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, _ action.None) (Finished, error) {
		all, err := subjects(ctx, host, snapshot)
		finished := Finished{Builders: []Past{}}
		for _, one := range all {
			if fate := builder.Fate(one.state); one.Key != "" || fate == builder.EndedHandedOff {
				finished.Builders = append(finished.Builders,
					Past{Choice: one.Choice, Title: one.title, Agent: one.agent, Ended: fate, At: one.at})
			}
		}
		slices.SortStableFunc(finished.Builders, func(a, b Past) int { return b.At.Compare(a.At) })
		return finished, err
	},
}
