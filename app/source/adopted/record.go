package adopted

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// record notes the agents that run, and how the others ended. It returns when time alone will change that.
func (w *watcher) record(ctx context.Context, conf config.Config, seen []sighting) (next time.Time, err error) {
	unlock, err := w.lock(ctx)
	if err != nil {
		return next, err
	}
	defer unlock()
	notes, _ := w.notes.All() // a damaged one is in the snapshot's problems
	var state store.State
	if len(seen) > 0 {
		if state, err = w.store.Read(ctx); err != nil {
			return next, err
		}
		settle(seen, w.hostedConversations(ctx, conf, state, seen))
	}
	for _, one := range seen {
		key := keyFor(one, notes)
		old, known := notes[key]
		n := w.update(old, one, conf, state, seen)
		if !known {
			n.Record.Key = key
			n.Record.ID = one.name + "-" + key[:4]
		}
		notes[key] = n
		if !sameNote(old, n) {
			err = errors.Join(err, w.notes.Put(key, n))
		}
	}
	ending, hungUpErr := w.noteHungUp(notes, seen)
	w.ending = ending
	next, forgetErr := w.noteEnded(ctx, notes, conf)
	return next, errors.Join(err, hungUpErr, forgetErr)
}

// hostedConversations are those of Muster's own builders, which no guess may take.
func (w *watcher) hostedConversations(ctx context.Context, conf config.Config, state store.State, seen []sighting) (ids []string) {
	state.Records = slices.DeleteFunc(slices.Clone(state.Records), func(record store.Record) bool {
		return !slices.ContainsFunc(seen, func(one sighting) bool { return one.guessed && one.beside(record.Agent.Name, record.Dir) })
	})
	for _, b := range w.hosted.Report(ctx, source.Query{Config: conf, State: state, Now: time.Now()}).Builders {
		if b.Status != builder.Stopped {
			ids = append(ids, b.ConversationID)
		}
	}
	return ids
}

// keyFor returns the note of this process, else that of an ended one whose
// conversation it has resumed, else a new key.
func keyFor(one sighting, notes map[string]note) string {
	resumed := ""
	for key, n := range notes {
		if n.Process == one.process {
			return key
		}
		if alive, _ := n.Process.Alive(); !alive && one.resumes(n) {
			resumed = key
		}
	}
	if resumed != "" {
		return resumed
	}
	return store.NewKey()
}

func (s sighting) resumes(n note) bool {
	return s.progress.Conversation != "" && s.progress.Conversation == n.Record.Conversation.Conversation && !n.doubtful()
}

// mistakableFor reports whether another agent in the same folder could be the one that writes this one's conversation.
func (s sighting) mistakableFor(other sighting) bool {
	return other.process != s.process && other.beside(s.name, s.place.Dir) && (other.guessed || other.progress.Conversation == "")
}

// update returns a note as a sighting leaves it.
func (w *watcher) update(n note, one sighting, conf config.Config, state store.State, seen []sighting) note {
	if n.Process != one.process {
		n = note{Record: firstRecord(n.Record, one, conf, state), Process: one.process}
	}
	n.Watcher = w.self
	n.Lost = false
	n.Shared = n.Shared || slices.ContainsFunc(seen, one.mistakableFor)
	was := n.Record.Conversation
	// At a shutdown an agent takes its status file away before it ends. What that said still holds.
	if one.progress.Conversation == "" || was.State != "" && !one.progress.Spoke {
		return n
	}
	at := slices.IndexFunc(one.recent, func(c builder.Conversation) bool { return c.ID == one.progress.Conversation })
	n.Record.Conversation = agent.Progress{
		Conversation: one.progress.Conversation, State: one.progress.State,
		Used: at >= 0 || one.progress.Used || was.Used && was.Conversation == one.progress.Conversation,
	}
	n.AtDialog = one.progress.AtDialog
	n.Background = one.progress.Background
	if dir := one.progress.Dir; dir != "" && dir != n.Record.Dir {
		n.Record.Dir, n.Record.Top = dir, topOf(dir)
	}
	n.Guessed = one.guessed
	n.Candidates = nil
	if one.guessed {
		n.Candidates = one.recent[:min(len(one.recent), maxCandidates)]
	}
	switch {
	case n.Renamed:
	case n.doubtful():
		n.Record.Title = startedByHand
	case at >= 0 && one.recent[at].Opening != "":
		n.Record.Title = one.recent[at].Opening
	}
	return n
}

const (
	maxCandidates = 10
	startedByHand = "Started by hand"
)

// firstRecord is how a process would be started again. It keeps the names of the record that it continues.
func firstRecord(earlier store.Record, one sighting, conf config.Config, state store.State) store.Record {
	dir := one.place.Dir
	record := store.Record{
		Entry: store.Entry{
			Key: earlier.Key, ID: earlier.ID, Title: earlier.Title, Workspace: locate.Workspace(dir, state.Workspaces),
			Created: one.process.Started(), Top: topOf(dir),
		},
		Version: store.Version, Role: builder.RoleBuilder, Architect: builder.MainArchitect, Intent: store.Running, Dir: dir,
	}
	if record.Title == "" {
		record.Title = startedByHand
	}
	// By name where that works: a path may be that of one version, which the next update removes.
	program := one.name
	if _, err := platform.FindProgram(program, one.place.Env["PATH"], dir); err != nil && filepath.IsAbs(one.program) {
		program = one.program
	}
	spec := agent.Spec{Name: one.name, BuiltIn: true, Program: []string{program}, Flags: one.arguments.Flags}
	record.Agent, _ = spec.Remember(one.place.Env, conf.KeepEnv)
	return record
}

func topOf(dir string) string {
	if location, inRepository := git.Locate(dir); inRepository {
		return location.Top
	}
	return dir
}

// sameNote passes over the candidates' times, which would cost a durable write for every line of a transcript.
func sameNote(a, b note) bool {
	same := slices.EqualFunc(a.Candidates, b.Candidates, func(x, y builder.Conversation) bool {
		return x.ID == y.ID && x.Opening == y.Opening && x.Updated.Sub(y.Updated).Abs() < time.Minute
	})
	a.Candidates, b.Candidates = nil, nil
	return same && reflect.DeepEqual(a, b)
}
