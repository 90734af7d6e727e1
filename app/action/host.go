package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform/slow"
)

// Host is the parts of this machine that an action works with.
type Host struct {
	Paths   config.Paths
	Store   *store.Store
	Hosted  *hosted.Source
	Codev   source.Gated
	Sources []source.Source
	Board   *Board
	// Cleaned is told of each builder that has been cleaned up, while that is locked.
	Cleaned func(context.Context, *Host, builder.Builder) (warnings []string)
	// Revived is told of each builder that has been started again, while that is locked.
	Revived func(context.Context, *Host, builder.Builder) (warnings []string)
	// AskMachines asks the other machines, or one of them, for their part of a snapshot.
	AskMachines func(ctx context.Context, only string, detail bool) builder.Snapshot
	// Read makes a snapshot, of everyone or of one builder only. It waits for slow parts unless its context is slow.Briefly.
	Read func(ctx context.Context, only *builder.Ref) (builder.Snapshot, error)
}

// Config reads config.toml. With an error it still returns the defaults.
func (h *Host) Config() (config.Config, error) {
	conf, _, err := config.Load(h.Paths.ConfigFile())
	return conf, err
}

// Find reads one builder afresh. Where its source is slow, its status is unknown.
func (h *Host) Find(ctx context.Context, ref builder.Ref) (builder.Builder, error) {
	b, err := h.findSurely(slow.Briefly(ctx), ref)
	if unanswered(err) {
		return h.findSurely(ctx, ref)
	}
	return b, err
}

func (h *Host) findSurely(ctx context.Context, ref builder.Ref) (builder.Builder, error) {
	snapshot, err := h.Read(ctx, &ref)
	if err != nil {
		return builder.Builder{}, err
	}
	return snapshot.Find(ref)
}

// WithBuilder locks a builder, reads it afresh and hands it to work with its
// source. What was checked before the lock may no longer hold.
func (h *Host) WithBuilder(ctx context.Context, ref builder.Ref, work func(builder.Builder, source.Source) error) error {
	return h.WithAnyBuilder(ctx, ref, func(b builder.Builder, from source.Source) error {
		if err := Owned(b); err != nil {
			return err
		}
		return work(b, from)
	})
}

// WithAnyBuilder is WithBuilder for the few actions that apply to a teammate's builder too.
func (h *Host) WithAnyBuilder(ctx context.Context, ref builder.Ref, work func(builder.Builder, source.Source) error) error {
	return h.withLocked(ctx, ref, h.findSurely, work)
}

// WithBuilderAsFound is WithAnyBuilder for an action that needs no status, and so does not wait for one.
func (h *Host) WithBuilderAsFound(ctx context.Context, ref builder.Ref, work func(builder.Builder, source.Source) error) error {
	return h.withLocked(ctx, ref, h.Find, work)
}

type finder func(context.Context, builder.Ref) (builder.Builder, error)

func (h *Host) withLocked(ctx context.Context, ref builder.Ref, find finder, work func(builder.Builder, source.Source) error) error {
	unlock, err := source.LockBuilder(ctx, h.Paths, ref)
	if err != nil {
		return err
	}
	defer unlock()
	b, err := find(ctx, ref)
	if err != nil {
		return err
	}
	host, err := h.SourceOf(b)
	if err != nil {
		return err
	}
	defer h.Store.Touch()
	return work(b, host)
}

// SourceOf returns the source that hosts a builder.
func (h *Host) SourceOf(b builder.Builder) (source.Source, error) {
	for _, candidate := range h.Sources {
		if candidate.Name() == b.Source {
			return candidate, nil
		}
	}
	return nil, fmt.Errorf("%s is hosted by %q, which this Muster does not know", b.ID, b.Source)
}

// Revive starts a locked builder again, with all that belongs to it.
func (h *Host) Revive(ctx context.Context, b builder.Builder, from source.Source, options source.ReviveOptions) ([]string, error) {
	warnings, err := from.Revive(ctx, b, options)
	if err != nil {
		return nil, err
	}
	return append(warnings, h.Revived(ctx, h, b)...), nil
}

// Look returns a builder with its source, for an action that shows its terminal. That counts as reading its turn.
func (h *Host) Look(ctx context.Context, snapshot builder.Snapshot, ref builder.Ref) (builder.Builder, source.Source, error) {
	b, err := snapshot.Find(ref)
	if err != nil {
		return b, nil, err
	}
	_ = h.MarkRead(ctx, b) // a full disk must not keep a builder from being looked at
	from, err := h.SourceOf(b)
	return b, from, err
}

// MarkRead clears a builder's unread mark, if it has one.
func (h *Host) MarkRead(ctx context.Context, b builder.Builder) error {
	from, err := h.SourceOf(b)
	if err != nil || !b.Unread {
		return err
	}
	return from.MarkRead(ctx, b)
}

// TakenError says that a builder has an id already.
type TakenError struct{ Ref builder.Ref }

func (e *TakenError) Error() string {
	return fmt.Sprintf("the id %q is in use in %s; choose another, or clean that builder up first", e.Ref.ID, e.Ref.Workspace)
}

// ClaimID locks an id that no builder has.
func (h *Host) ClaimID(ctx context.Context, ref builder.Ref) (safefile.Unlock, error) {
	unlock, err := source.LockBuilder(ctx, h.Paths, ref)
	if err != nil {
		return nil, err
	}
	_, err = h.Find(ctx, ref)
	if _, free := errors.AsType[*builder.NotFoundError](err); free {
		return unlock, nil
	}
	unlock()
	return nil, cmp.Or[error](err, &TakenError{Ref: ref})
}
