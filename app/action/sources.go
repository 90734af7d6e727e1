package action

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// SourceOf returns the source that hosts a builder.
func (h *Host) SourceOf(b builder.Builder) (source.Source, error) {
	for _, candidate := range h.Sources {
		if candidate.Name() == b.Source {
			return candidate, nil
		}
	}
	return nil, fmt.Errorf("%s is hosted by %q, which this Muster does not know", b.ID, b.Source)
}

// SourceAs returns a builder's source as one of the optional interfaces of the package source, or refuses.
func SourceAs[Optional any](s Subject) (Optional, error) {
	optional, offered := s.Source.(Optional)
	if !offered {
		return optional, Refuse(CodeUnsupported, "its source cannot do that", "%s is hosted by %s, which cannot do that",
			s.Builder.ID, s.Source.Name())
	}
	return optional, nil
}

// Offering returns the first source that offers one of those interfaces, or refuses.
func Offering[Optional any](host *Host) (Optional, error) {
	for _, candidate := range host.Sources {
		if optional, offered := candidate.(Optional); offered {
			return optional, nil
		}
	}
	var none Optional
	return none, Refuse(CodeUnsupported, "no source can do that", "nothing on this machine can do that; see `muster doctor`")
}

// HasRecord reports whether Muster made a builder, and so has its record in the store.
func (h *Host) HasRecord(b builder.Builder) bool {
	from, _ := h.SourceOf(b) // an unknown source has none
	_, spawns := from.(source.Spawner)
	return spawns
}

// StopDev ends a builder's dev server, if it has one.
func (h *Host) StopDev(ctx context.Context, b builder.Builder) error {
	for _, candidate := range h.Sources {
		if servers, runs := candidate.(source.DevServers); runs {
			return servers.StopDev(ctx, b)
		}
	}
	return nil
}
