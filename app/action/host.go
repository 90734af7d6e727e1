package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform/slow"
)

// Host is the parts of this machine that an action works with.
type Host struct {
	Paths   config.Paths
	Store   *store.Store
	Sources []source.Source
	Board   *Board
	// Cleaned is told of each builder that has been cleaned up, while that is locked.
	Cleaned func(context.Context, *Host, builder.Builder) (warnings []string)
	// Revived is told of each builder that has been started again, while that is locked.
	Revived func(context.Context, *Host, builder.Builder) (warnings []string)
	// LookAgain has the details of a builder found again, if somebody watches them.
	LookAgain func(builder.Ref)
	// AskMachines asks the other machines, or one of them, for their part of a snapshot.
	AskMachines func(ctx context.Context, only string, detail bool) builder.Snapshot
	// Follow reads one builder whenever it may have changed, until it is as wanted. wanted may name a time at which to look again.
	Follow func(ctx context.Context, ref builder.Ref, wanted func(builder.Builder) (bool, time.Time)) (builder.Builder, error)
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

// Revive starts a locked builder again, with all that belongs to it.
func (h *Host) Revive(ctx context.Context, b builder.Builder, from source.Source, options source.ReviveOptions) ([]string, error) {
	warnings, err := from.Revive(ctx, b, options)
	if err != nil {
		return nil, err
	}
	return append(warnings, h.Revived(ctx, h, b)...), nil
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

// ErrorCode lets CodeOf read the code.
func (*TakenError) ErrorCode() Code { return CodeTaken }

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
