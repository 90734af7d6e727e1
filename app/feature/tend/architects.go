package tend

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/store"
)

// gatherFor is how long an architect's news waits for more, so that builders which finish together cost it one turn.
const gatherFor = 3 * time.Second

// news is what an architect is to hear of one builder. The stamp changes whenever there is something new.
type news struct {
	builder      builder.Builder
	stamp, words string
}

// newsOf is pure. It has no word of the builder's own, which would reach the architect as the user's.
func newsOf(b builder.Builder) news {
	trouble := Trouble(b)
	switch {
	case b.Status == builder.Unknown, b.Status == builder.Working, b.Ending == builder.StoppedByUser:
	// After a restart the user decides what comes back.
	case b.Status == builder.Stopped && !b.Asleep && b.Ending == "" && !b.Attention.Is(builder.HasError):
	case trouble != "" && b.Attention != nil:
		return news{b, b.Attention.ID, trouble}
	case trouble != "" || b.LastReply != "" && b.HeldMessages == 0:
		return news{b, trouble + b.LastActivity.UTC().String(), cmp.Or(trouble, "has finished its turn")}
	}
	return news{}
}

func toldNotes(host *action.Host) store.Notes[string] {
	return store.NotesOf[string](host.Store, store.ToldNotes)
}

func noteTold(host *action.Host, b builder.Builder) {
	if stamp := newsOf(b).stamp; stamp != "" {
		_ = toldNotes(host).Put(b.Handle, stamp) // on a full disk it is told twice
	}
}

// untold returns what an architect has yet to hear.
func (t *tender) untold(snapshot builder.Snapshot, architect builder.Builder) (all []news) {
	for i := range snapshot.Builders {
		if b := &snapshot.Builders[i]; b.Director == architect.Handle {
			one := newsOf(*b)
			if one.stamp == "" || t.told[b.Handle] == one.stamp {
				continue
			}
			if stored, _ := toldNotes(t.host).Get(b.Handle); stored != one.stamp {
				all = append(all, one)
			} else {
				t.told[b.Handle] = stored
			}
		}
	}
	return all
}

// tellArchitects gives each that is between turns one message with all its news.
func (t *tender) tellArchitects(ctx context.Context, snapshot builder.Snapshot) (next time.Time) {
	for _, architect := range snapshot.Architects {
		var all []news
		if (architect.Status == builder.Idle || architect.Asleep) && architect.HeldMessages == 0 && Trouble(architect) == "" {
			all = t.untold(snapshot, architect)
		}
		if len(all) == 0 {
			delete(t.gathered, architect.Handle)
			continue
		}
		due := cmp.Or(t.gathered[architect.Handle], time.Now().Add(gatherFor))
		t.gathered[architect.Handle] = due
		if time.Now().Before(due) {
			next = builder.Sooner(next, due)
			continue
		}
		delete(t.gathered, architect.Handle)
		_, err := lifecycle.Send.Do(ctx, t.machine, lifecycle.SendRequest{Ref: architect.Ref(), Text: message(all)})
		if err != nil {
			slog.Warn("an architect was not told of its builders", "id", architect.ID, "error", err)
		}
		for _, one := range all {
			t.told[one.builder.Handle] = one.stamp
			if err == nil {
				noteTold(t.host, one.builder)
			}
		}
	}
	return next
}

func message(all []news) string {
	sentences := []string{"From Muster, about your builders:"}
	for _, one := range all {
		sentences = append(sentences, one.builder.ID+" "+one.words+".")
	}
	return strings.Join(append(sentences, "`muster log NAME --last` prints a builder's reply."), " ")
}
