package action

import (
	"context"
	"errors"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform/slow"
)

// Lock is what an action locks. All locks hold across processes.
type Lock int

// The locks.
const (
	NoLock Lock = iota
	// LockBuilder locks the builder of a request that is Named, and waits until its status is known.
	LockBuilder
	// LockBuilderAsFound is LockBuilder for an action that needs no status, and so does not wait for one.
	LockBuilderAsFound
	// LockTrash keeps those who change the trash from meeting.
	LockTrash
)

// Named is a request that names one builder, as each does that embeds builder.Ref.
type Named interface{ BuilderRef() builder.Ref }

// serve is the door: it checks a request, takes the lock, checks again what it then finds, and runs it.
func (a Action[Request, Result]) serve(ctx context.Context, host *Host, request Request) (Result, error) {
	var none Result
	snapshot, err := a.admit(ctx, host, request)
	if err != nil {
		return none, err
	}
	switch a.Lock {
	case NoLock:
	case LockTrash:
		unlock, err := host.LockTrash(ctx)
		if err != nil {
			return none, err
		}
		defer unlock()
		if snapshot, err = a.admit(ctx, host, request); err != nil {
			return none, err
		}
	case LockBuilder, LockBuilderAsFound:
		b, unlock, err := host.lockBuilder(ctx, any(request).(Named).BuilderRef(), a.Lock)
		if err != nil {
			return none, err
		}
		defer unlock()
		snapshot = snapshot.Replacing(b)
		if err := a.check(snapshot, request); err != nil {
			return none, err
		}
	}
	return a.Run(ctx, host, snapshot, request)
}

// admit reads the machine, and checks a request against it. Most actions need no answer from a slow part, and must not wait for one.
func (a Action[Request, Result]) admit(ctx context.Context, host *Host, request Request) (builder.Snapshot, error) {
	if snapshot, passes := a.passesAlone(slow.Briefly(ctx), host, request); passes {
		return snapshot, nil
	}
	snapshot, err := a.readAndCheck(slow.Briefly(ctx), host, request)
	if unanswered(err) {
		return a.readAndCheck(ctx, host, request)
	}
	return snapshot, err
}

// passesAlone reads only the builder of a request. A refusal is left to a whole reading, which may know a better reason.
func (a Action[Request, Result]) passesAlone(ctx context.Context, host *Host, request Request) (builder.Snapshot, bool) {
	if !a.Alone {
		return builder.Snapshot{}, false
	}
	ref := any(request).(Named).BuilderRef()
	snapshot, err := host.Read(ctx, &ref)
	b, _ := snapshot.Find(ref)
	// Whether one that is stopped may be started depends on the others.
	needsNoOther := b.Status.Running() || b.Status == builder.Stopped && a.Lock == NoLock
	return snapshot, err == nil && needsNoOther && a.check(snapshot, request) == nil
}

func (a Action[Request, Result]) readAndCheck(ctx context.Context, host *Host, request Request) (builder.Snapshot, error) {
	snapshot, err := host.Read(ctx, nil)
	if err != nil {
		return snapshot, err
	}
	return snapshot, a.check(snapshot, request)
}

func (a Action[Request, Result]) check(snapshot builder.Snapshot, request Request) error {
	if a.Check == nil {
		return nil
	}
	return a.Check(snapshot, request)
}

// unanswered reports whether an error may go away by waiting for a slow part.
func unanswered(err error) bool {
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		return refusal.unanswered
	}
	_, gaveUp := errors.AsType[*slow.NoAnswerError](err)
	return gaveUp
}

// LockTrash waits until nobody else changes the trash.
func (h *Host) LockTrash(ctx context.Context) (safefile.Unlock, error) {
	return safefile.Lock(ctx, h.Paths.Lock("trash"))
}

// lockBuilder locks a builder and reads it afresh. Unlocking tells the watchers that it may have changed.
func (h *Host) lockBuilder(ctx context.Context, ref builder.Ref, lock Lock) (builder.Builder, func(), error) {
	unlock, err := source.LockBuilder(ctx, h.Paths, ref)
	if err != nil {
		return builder.Builder{}, nil, err
	}
	find := h.findSurely
	if lock == LockBuilderAsFound {
		find = h.Find
	}
	b, err := find(ctx, ref)
	if err != nil {
		unlock()
		return b, nil, err
	}
	return b, func() {
		if h.HasRecord(b) {
			h.Store.TouchRecord(b.Handle)
		} else {
			h.Store.TouchNotes()
		}
		unlock()
	}, nil
}

// WithBuilder locks one of the user's builders and reads it afresh, for work that goes through several or has no request.
func (h *Host) WithBuilder(ctx context.Context, ref builder.Ref, work func(builder.Builder, source.Source) error) error {
	b, unlock, err := h.lockBuilder(ctx, ref, LockBuilder)
	if err != nil {
		return err
	}
	defer unlock()
	if err := Owned(b); err != nil {
		return err
	}
	from, err := h.SourceOf(b)
	if err != nil {
		return err
	}
	return work(b, from)
}

// Subject is the builder that a request names, with its source and the snapshot that it is in.
type Subject struct {
	Builder  builder.Builder
	Source   source.Source
	Snapshot builder.Snapshot
}

// OnBuilder returns the Run of an action on one builder.
func OnBuilder[Request Named, Result any](
	run func(context.Context, *Host, Subject, Request) (Result, error),
) func(context.Context, *Host, builder.Snapshot, Request) (Result, error) {
	return func(ctx context.Context, host *Host, snapshot builder.Snapshot, request Request) (Result, error) {
		var none Result
		b, err := snapshot.Find(request.BuilderRef())
		if err != nil {
			return none, err
		}
		from, err := host.SourceOf(b)
		if err != nil {
			return none, err
		}
		return run(ctx, host, Subject{Builder: b, Source: from, Snapshot: snapshot}, request)
	}
}
