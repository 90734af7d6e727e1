package adopted

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// together is how close two agents' ends are if one cause took both, as when their terminal is killed.
const together = 3 * time.Second

// noteEnded judges the agents that have ended under this watcher, and forgets those that nobody will miss.
// It returns when it next has something to do.
func (w *watcher) noteEnded(ctx context.Context, notes map[string]note, conf config.Config) (next time.Time, err error) {
	ended := w.ended(notes)
	downtime := w.store.Downtime()
	for key, n := range ended {
		n.Lost = n.Lost || w.answersFor(n) && endedWithAnother(n, ended)
		// A shutdown closes terminals too, so the proof of a quit is that this watcher has lived on for the grace.
		if due := n.Ended.Add(time.Duration(conf.AdoptGrace)); w.answersFor(n) && !n.Lost {
			if time.Now().Before(due) {
				next = builder.Sooner(next, due)
			} else {
				n.Record.Intent = store.Stopped
			}
		}
		expires := n.expires(conf, downtime)
		if n.Forgotten || !n.Record.Conversation.Used || resumedElsewhere(n, notes) || !expires.IsZero() && time.Now().After(expires) {
			err = errors.Join(err, w.forget(ctx, key))
			continue
		}
		next = builder.Sooner(next, expires)
		if !sameNote(notes[key], n) {
			err = errors.Join(err, w.notes.Put(key, n))
		}
	}
	return next, err
}

// ended returns the notes of the agents that run no more. One that has only just ended gets its time.
func (w *watcher) ended(notes map[string]note) map[string]note {
	ended := map[string]note{}
	for key, n := range notes {
		if alive, doubt := n.Process.Alive(); alive || doubt != nil {
			continue
		}
		if n.Ended.IsZero() && w.answersFor(n) {
			n.Ended = time.Now()
			n.Lost = n.Lost || w.wasInTurn(n)
		}
		ended[key] = n
	}
	return ended
}

// noteHungUp judges the agents that have lost their terminal and are still ending, which on a busy machine takes a while.
// It returns their processes.
func (w *watcher) noteHungUp(notes map[string]note, seen []sighting) (ending []platform.Process, err error) {
	for key, n := range notes {
		sighted := slices.ContainsFunc(seen, func(one sighting) bool { return one.process == n.Process })
		if sighted || !w.answersFor(n) {
			continue
		}
		if alive, _ := n.Process.Alive(); !alive {
			continue
		}
		ending = append(ending, n.Process)
		if !n.Lost && w.wasInTurn(n) {
			n.Lost = true
			notes[key] = n
			err = errors.Join(err, w.notes.Put(key, n))
		}
	}
	return ending, err
}

// answersFor reports whether this watcher saw the agent run, and the user has not stopped it.
func (w *watcher) answersFor(n note) bool {
	return n.Watcher == w.self && n.Record.Intent != store.Stopped && !n.Forgotten
}

// wasInTurn reports whether an agent that has just ended was in mid-turn. One that is hung up on may call its turn off first.
func (w *watcher) wasInTurn(n note) bool {
	if n.Record.Conversation.State != "" {
		return n.Record.Conversation.MidTurn()
	}
	files := agent.NewFiles()
	defer files.Close()
	last := w.keeper.LastTurn(files, n.conversation())
	return last.At.After(n.Record.Created) && (last.Unfinished || last.Aborted && time.Since(last.At) < together)
}

func endedWithAnother(n note, ended map[string]note) bool {
	for _, other := range ended {
		if other.Process != n.Process && !other.Ended.IsZero() && other.Ended.Sub(n.Ended).Abs() < together {
			return true
		}
	}
	return false
}

// expires returns when an agent that the user has ended is forgotten. Any other stays, as stale.
func (n note) expires(conf config.Config, downtime store.Downtime) time.Time {
	const century = 36500
	if n.Record.Intent != store.Stopped || n.Ended.IsZero() || conf.MaxAgeDays > century {
		return time.Time{}
	}
	return downtime.Forgive(n.Ended).Add(time.Duration(float64(conf.MaxAgeDays) * float64(24*time.Hour)))
}

// resumedElsewhere reports whether an agent that had a note of its own has since gone into n's conversation.
func resumedElsewhere(n note, notes map[string]note) bool {
	for _, other := range notes {
		if other.Record.Conversation.Conversation == n.Record.Conversation.Conversation && !n.doubtful() && !other.doubtful() {
			if alive, _ := other.Process.Alive(); alive {
				return true
			}
		}
	}
	return false
}
