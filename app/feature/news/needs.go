// Package news decides what the user is told, and sees to it that each thing is told once. The tray only words and shows it.
package news

import (
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// need is one reason to call the user. A builder's next gate is another need.
type need struct {
	ref builder.Ref
	// gate is Codev's name for it. It is empty for a dialog and for a finished turn.
	gate     string
	finished bool
	// id is that of the attention, for a failed turn and for a question that has been read.
	id string
}

func needOf(b builder.Builder) need {
	if b.Attention.Is(builder.HasError) || b.Attention.OfPullRequest() || b.Attention.Asks() && b.Gate == "" &&
		len(b.Attention.Choices) > 0 {
		return need{ref: b.Ref(), id: b.Attention.ID}
	}
	return need{ref: b.Ref(), gate: b.Gate, finished: b.Status != builder.Waiting}
}

// isUrgent reports whether a builder's need is told like a gate.
func isUrgent(b builder.Builder) bool {
	return b.Status == builder.Waiting || b.Attention.Is(builder.HasError, builder.FailedChecks, builder.WantsChanges)
}

// Needs remembers which needs the user has been told of.
type Needs struct {
	rows builder.Follower
	told map[builder.Ref]need
	// untold are the builders whose need is new.
	untold []builder.Builder
	// awaited are the machines whose first answer is yet to come.
	awaited map[string]bool
}

// See takes in a snapshot, and reports whether something is untold. What the first one shows is no news,
// nor is a machine's first answer: a login has one notification.
func (h *Needs) See(snapshot builder.Snapshot) bool {
	changed, everyone := h.rows.Next(snapshot)
	first := h.told == nil
	before := h.told
	if everyone {
		h.told = map[builder.Ref]need{}
		h.untold = nil
	}
	for _, b := range changed {
		ref, n := b.Ref(), needOf(b)
		was, wasTold := before[ref]
		delete(h.told, ref)
		if !everyone {
			h.untold = without(h.untold, ref)
		}
		switch {
		// A source that was dark for a while has no new gates for that.
		case b.Status == builder.Unknown && wasTold:
			h.told[ref] = was
		case b.Status == builder.Unknown, !b.NeedsUser(),
			b.Attention.Is(builder.IsInterrupted, builder.IsStalled, builder.WasMerged): // the first has a notice of its own
		case first || was == n || h.awaited[b.Machine]:
			h.told[ref] = n
		case b.Status.Running(), b.Attention.OfPullRequest():
			h.untold = append(h.untold, b)
		}
	}
	h.awaited = awaitedMachines(snapshot)
	return len(h.untold) > 0
}

func without(builders []builder.Builder, ref builder.Ref) []builder.Builder {
	return slices.DeleteFunc(builders, func(b builder.Builder) bool { return b.Ref() == ref })
}

// Tell returns the untold builders that the user wants to hear of, gates first.
func (h *Needs) Tell(conf config.Config) (gates, turns []builder.Builder) {
	for _, b := range h.untold {
		h.told[b.Ref()] = needOf(b)
		if isUrgent(b) && conf.NotifyGates {
			gates = append(gates, b)
		} else if !isUrgent(b) && conf.NotifyTurns {
			turns = append(turns, b)
		}
	}
	h.untold = nil
	return gates, turns
}

// Stands reports whether the need that a builder had when it was told is still there.
func (h *Needs) Stands(told builder.Builder) bool { return h.told[told.Ref()] == needOf(told) }
