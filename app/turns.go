package app

import (
	"context"
	"log/slog"
	"maps"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/platform"
)

// flushGap bounds the flushes of many busy builders. An agent may also write its last line just after it has reported.
const flushGap = time.Second

// place is where a builder is in its work, as far as a power cut could set it back.
type place struct {
	status       builder.Status
	conversation string
	unread       bool
	active       time.Time
}

// keepTurns copies a builder's conversation and has the disk written whenever the builder comes to rest or changes its
// conversation, so that a power cut takes neither a finished turn nor its files, and does not undo a quit.
// The builders that Muster hosts copy their own turns too. The others, and those of an earlier release, have only this.
func (a *App) keepTurns(ctx context.Context) error {
	var rows builder.Follower
	last := places{}
	begun := false
	home := a.system.Env().Home()
	return a.Watch(ctx, func(snapshot builder.Snapshot) {
		// A change of config.toml makes a new snapshot.
		if err := a.eraseUnwanted(ctx); err != nil {
			slog.Warn("what config.toml no longer wants kept could not be erased", "error", err)
		}
		first := !begun
		begun = true
		moved := last.movedOn(rows.Next(snapshot))
		if len(moved) == 0 && !first {
			return
		}
		time.Sleep(flushGap)
		dirs := []string{a.Paths.Data, home}
		for _, b := range moved {
			if from, err := a.host.SourceOf(b); err == nil {
				logUnkept(ctx, from.Keep(ctx, b))
			}
			logUnkept(ctx, a.checkpointOthers(ctx, b))
			if !b.WorktreeMissing {
				dirs = append(dirs, b.WorktreePath, b.Workspace)
			}
		}
		if first {
			a.keepTrashed(ctx)
		} else {
			logUnkept(ctx, platform.Flush(ctx, dirs...))
		}
	})
}

// checkpointOthers records the worktree of a builder that Muster does not host, once that has come to rest.
func (a *App) checkpointOthers(ctx context.Context, b builder.Builder) error {
	hasWorktree := action.OwnWorktree(b) == nil
	if a.host.HasRecord(b) || b.Status != builder.Idle && b.Gate == "" || !hasWorktree || b.LastActivity.IsZero() {
		return nil
	}
	return checkpoint.Book{Paths: a.Paths, Key: b.Handle}.Take(ctx, checkpoint.Moment{
		Cause: checkpoint.AfterTurn, Top: b.WorktreePath, Conversation: b.ConversationID, Turn: b.LastActivity.UTC().String(),
	})
}

// keepTrashed copies the conversations of builders that were cleaned up while no copies were kept.
func (a *App) keepTrashed(ctx context.Context) {
	spawner, err := action.Offering[source.Spawner](a.host)
	if err != nil {
		return
	}
	state, err := a.Store.Read(ctx)
	logUnkept(ctx, err)
	for _, record := range state.Records {
		if record.Intent == store.Removed && record.Agent.BuiltIn && !safefile.Exists(a.Paths.Conversation(record.Key)) {
			logUnkept(ctx, spawner.Keep(ctx, builder.Builder{Handle: record.Key}))
		}
	}
}

func logUnkept(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		slog.Warn("a turn was not kept", "error", err)
	}
}

type places map[builder.Ref]place

// movedOn notes where some builders are now, and returns those that have something new to keep.
func (p places) movedOn(changed []builder.Builder, everyone bool) (moved []builder.Builder) {
	last := p
	if everyone {
		last = maps.Clone(p)
		clear(p)
	}
	for _, b := range changed {
		at := place{status: b.Status, conversation: b.ConversationID, unread: b.Unread, active: b.LastActivity}
		was := last[b.Ref()]
		p[b.Ref()] = at
		rests := b.Status == builder.Idle || b.Status == builder.Waiting || b.Status == builder.Stopped
		if rests && at != was || at.conversation != was.conversation {
			moved = append(moved, b)
		}
	}
	return moved
}
