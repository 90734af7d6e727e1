package action

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/app/store"
)

// Host is the parts of this machine that an action works with.
type Host struct {
	Paths   config.Paths
	Store   *store.Store
	Hosted  *hosted.Source
	Sources []source.Source
	Board   *Board
	// Read makes a snapshot, of everyone or of one builder only.
	Read func(ctx context.Context, only *builder.Ref) (builder.Snapshot, error)
}

// Config reads config.toml. With an error it still returns the defaults.
func (h *Host) Config() (config.Config, error) {
	conf, _, err := config.Load(h.Paths.ConfigFile())
	return conf, err
}

// Find reads one builder afresh.
func (h *Host) Find(ctx context.Context, ref builder.Ref) (builder.Builder, error) {
	snapshot, err := h.Read(ctx, &ref)
	if err != nil {
		return builder.Builder{}, err
	}
	return snapshot.Find(ref)
}

// WithBuilder locks a builder, reads it afresh and hands it to work with its
// source. What was checked before the lock may no longer hold.
func (h *Host) WithBuilder(ctx context.Context, ref builder.Ref, work func(builder.Builder, source.Source) error) error {
	unlock, err := source.LockBuilder(ctx, h.Paths, ref)
	if err != nil {
		return err
	}
	defer unlock()
	b, err := h.Find(ctx, ref)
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
