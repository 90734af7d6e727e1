package handoff

import (
	"context"
	"os"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// WaiterRole is the command that runs Await for one builder.
const WaiterRole = "handoff-when-idle"

// queued is a handoff that waits for the end of a turn. It lapses with its waiter: a restart is no end of a turn.
type queued struct {
	Request Request          `json:"request"`
	Waiter  platform.Process `json:"waiter"`
	Error   string           `json:"error,omitempty"`
}

func queue(state *store.Store) store.Notes[queued] {
	return store.NotesOf[queued](state, "handoff-queue")
}

// enqueue starts a process that waits, so that no tray is needed. The caller holds the builder's lock.
func enqueue(ctx context.Context, host *action.Host, b builder.Builder, request Request) error {
	parcel, err := wrap(ctx, host, b, Request{Note: request.Note})
	if err != nil {
		return err
	}
	request.Note = parcel.Note // it is stored, so its secrets go now
	waiter, err := role.StartHelper(WaiterRole, b.Workspace, b.ID)
	if err != nil {
		return err
	}
	request.WhenIdle = false
	return queue(host.Store).Put(b.Handle, queued{Request: request, Waiter: waiter})
}

// Await hands a queued builder off once it is at a stable boundary. It ends early if the handoff is called off or queued anew.
func Await(ctx context.Context, host *action.Host, machine action.Machine, ref builder.Ref) error {
	// The lock is free once the note is written.
	var handle string
	if err := host.WithBuilder(ctx, ref, func(b builder.Builder, _ source.Source) error { handle = b.Handle; return nil }); err != nil {
		return err
	}
	ctx, done := context.WithCancel(ctx)
	defer done()
	_ = machine.Watch(ctx, func(snapshot builder.Snapshot) {
		b, err := snapshot.Find(ref)
		mine, noteErr := queue(host.Store).Get(handle)
		if err != nil || noteErr != nil || mine.Waiter.PID != os.Getpid() {
			done()
			return
		}
		if !atBoundary(b) {
			return
		}
		again := false
		err = host.WithBuilder(ctx, ref, func(b builder.Builder, from source.Source) error {
			// Under the lock, since it may have been called off just now, or its next turn begun.
			mine, err := queue(host.Store).Get(handle)
			if err != nil || mine.Waiter.PID != os.Getpid() {
				return err
			}
			again = !atBoundary(b)
			if again {
				return nil
			}
			if err = Give.Check(snapshot, mine.Request); err == nil {
				_, err = give(ctx, host, b, from, mine.Request)
			}
			if err != nil {
				mine.Error = err.Error()
				return queue(host.Store).Put(handle, mine) // there is nobody else to tell
			}
			return nil
		})
		if err != nil || !again {
			done()
		}
	})
	return nil
}

// atBoundary is false after a crash, which is no end of a turn.
func atBoundary(b builder.Builder) bool {
	return Busy(b) == "" && b.Status != builder.Unknown && (b.Status != builder.Stopped || b.Ending != "")
}
