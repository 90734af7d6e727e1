// Package news decides what the user is told, and sees to it that each thing is told once. The tray only words and shows it.
package news

import (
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
	told map[need]bool
	// untold are the builders whose need is new.
	untold []builder.Builder
	// awaited are the machines whose first answer is yet to come.
	awaited map[string]bool
}

// See takes in a snapshot, and reports whether something is untold. What the first one shows is no news,
// nor is a machine's first answer: a login has one notification.
func (h *Needs) See(snapshot builder.Snapshot) bool {
	told := map[need]bool{}
	unknown := map[builder.Ref]bool{}
	h.untold = nil
	for _, b := range snapshot.Everyone() {
		switch n := needOf(b); {
		case b.Status == builder.Unknown:
			unknown[b.Ref()] = true
		case !b.NeedsUser(),
			b.Attention.Is(builder.IsInterrupted, builder.IsStalled, builder.WasMerged): // the first has a notice of its own
		case h.told == nil || h.told[n] || h.awaited[b.Machine]:
			told[n] = true
		case b.Status.Running(), b.Attention.OfPullRequest():
			h.untold = append(h.untold, b)
		}
	}
	// A source that was dark for a while has no new gates for that.
	for n := range h.told {
		if unknown[n.ref] {
			told[n] = true
		}
	}
	h.told = told
	h.awaited = awaitedMachines(snapshot)
	return len(h.untold) > 0
}

// Tell returns the untold builders that the user wants to hear of, gates first.
func (h *Needs) Tell(conf config.Config) (gates, turns []builder.Builder) {
	for _, b := range h.untold {
		h.told[needOf(b)] = true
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
func (h *Needs) Stands(told builder.Builder) bool { return h.told[needOf(told)] }
