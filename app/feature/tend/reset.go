package tend

import (
	"context"
	"log/slog"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
)

// afterReset allows for the seconds that an agent's words leave out.
const afterReset = time.Minute

// choice is the user's for one failure, which it names by its attention's id.
type choice struct {
	Attention string `json:"attention"`
	Continue  bool   `json:"continue"`
}

func choices(state *store.Store) store.Notes[choice] {
	return store.NotesOf[choice](state, store.ResetNotes)
}

// ResetRequest asks for a builder to carry on once its usage limit is reset.
type ResetRequest struct {
	builder.Ref
	// Cancel calls that off.
	Cancel bool `json:"cancel,omitempty"`
}

// ContinueAtReset has a builder told to continue at the time that its agent has named.
var ContinueAtReset = action.Action[ResetRequest, builder.Builder]{
	Name:        "continue-at-reset",
	Description: "Has the tray or `serve` tell a builder to continue once its usage limit is reset. `cancel` calls that off.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request ResetRequest) error {
		return action.Require(snapshot, request.Ref, action.Owned, action.Hosted, func(b builder.Builder) error {
			if b.Attention == nil || b.Attention.ResetsAt.IsZero() {
				return action.Refuse(action.CodeNothingToDo, "it is at no usage limit",
					"%s has not failed at a usage limit that names its reset; `muster continue %[1]s` goes on now", b.ID)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request ResetRequest) (builder.Builder, error) {
		err := choices(host.Store).Put(s.Builder.Handle, choice{Attention: s.Builder.Attention.ID, Continue: !request.Cancel})
		if err != nil {
			return builder.Builder{}, err
		}
		return host.Find(ctx, request.Ref)
	}),
}

// Overlay marks the builders that are to continue at a reset.
func Overlay(state *store.Store) live.Overlay {
	return func(ctx context.Context, query source.Query, snapshot *builder.Snapshot, _ *watch.Triggers) live.Mark {
		mark := live.Mark(func(_ context.Context, b *builder.Builder) {
			if b.Signs.Setback.Failure == "" || b.InUsersTerminal {
				return
			}
			attention := builder.AttentionOf(*b)
			if attention == nil || attention.ResetsAt.IsZero() {
				return
			}
			wanted := query.Config.ContinueAfterLimit
			if chosen, _ := choices(state).Get(b.Handle); chosen.Attention == attention.ID {
				wanted = chosen.Continue
			}
			if wanted {
				b.ContinuesAt = attention.ResetsAt
			}
		})
		return mark.Each(ctx, snapshot.Builders).Each(ctx, snapshot.Architects)
	}
}

// continueDue tells those whose limit has been reset to carry on, once for each failure.
func (t *tender) continueDue(ctx context.Context, snapshot builder.Snapshot) (next time.Time) {
	for b := range snapshot.Rows() {
		if b.ContinuesAt.IsZero() || !b.CanContinue() || t.continued[b.Handle] == b.Attention.ID {
			continue
		}
		if due := b.ContinuesAt.Add(afterReset); time.Now().Before(due) {
			next = builder.Sooner(next, due)
			continue
		}
		t.continued[b.Handle] = b.Attention.ID
		if _, err := lifecycle.Continue.Do(ctx, t.machine, b.Ref()); err != nil {
			slog.Warn("a builder was not told to continue", "id", b.ID, "error", err)
		}
	}
	return next
}
