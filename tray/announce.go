package tray

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/notify"
)

// gatherFor is how long a notification waits for others, and for a gate that the user is answering already.
const gatherFor = 1500 * time.Millisecond

// need is one reason to call the user. A builder's next gate is another need.
type need struct {
	ref builder.Ref
	// gate is Codev's name for it. It is empty for a dialog and for a finished turn.
	gate     string
	finished bool
	// failure is the id of a failed turn's attention.
	failure string
}

func needOf(b builder.Builder) need {
	if b.Attention.Is(builder.HasError) {
		return need{ref: b.Ref(), failure: b.Attention.ID}
	}
	return need{ref: b.Ref(), gate: b.Gate, finished: b.Status != builder.Waiting}
}

// isUrgent reports whether a builder's need is told like a gate.
func isUrgent(b builder.Builder) bool {
	return b.Status == builder.Waiting || b.Attention.Is(builder.HasError)
}

// herald remembers which needs the user has been told of.
type herald struct {
	told map[need]bool
	// untold are the builders whose need is new.
	untold []builder.Builder
	// awaited are the machines whose first answer is yet to come.
	awaited map[string]bool
}

// see takes in a snapshot. What the first one shows is no news, nor is a machine's first answer: a login has one notification.
func (h *herald) see(snapshot builder.Snapshot) {
	told, unknown := map[need]bool{}, map[builder.Ref]bool{}
	h.untold = nil
	for _, b := range snapshot.Everyone() {
		switch n := needOf(b); {
		case b.Status == builder.Unknown:
			unknown[b.Ref()] = true
		case !b.NeedsUser(), b.Attention.Is(builder.IsInterrupted): // that has a notice of its own
		case h.told == nil || h.told[n] || h.awaited[b.Machine]:
			told[n] = true
		case b.Status.Running():
			h.untold = append(h.untold, b)
		}
	}
	// A source that was dark for a while has no new gates for that.
	for n := range h.told {
		if unknown[n.ref] {
			told[n] = true
		}
	}
	h.told, h.awaited = told, map[string]bool{}
	for _, lot := range snapshot.Machines {
		h.awaited[lot.Name] = lot.Connecting
	}
}

// tell returns the untold builders that the user wants to hear of, gates first.
func (h *herald) tell(conf config.Config) (gates, turns []builder.Builder) {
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

// announcement is a notification on screen.
type announcement struct {
	builders []builder.Builder
	withdraw func()
}

// withdrawSettled takes down the announcements for none of whose builders the need still stands, and returns the rest.
func withdrawSettled(shown []announcement, stands func(builder.Builder) bool) []announcement {
	return slices.DeleteFunc(shown, func(a announcement) bool {
		settled := !slices.ContainsFunc(a.builders, stands)
		if settled {
			a.withdraw()
		}
		return settled
	})
}

// config returns the defaults for a broken file.
func (t *tray) config() config.Config {
	conf, _, _ := config.Load(t.machine.Paths.ConfigFile())
	return conf
}

// announce tells the user, once, of builders that reach a gate, fail or finish a turn.
func (t *tray) announce(ctx context.Context) {
	snapshots := t.snapshots(ctx, 0)
	var h herald
	var due <-chan time.Time
	var shown []announcement
	for {
		select {
		case <-ctx.Done():
			return
		case snapshot := <-snapshots:
			if h.see(snapshot); len(h.untold) > 0 && due == nil {
				due = time.After(gatherFor)
			}
			shown = withdrawSettled(shown, func(b builder.Builder) bool { return h.told[needOf(b)] })
		case <-due:
			due = nil
			gates, turns := h.tell(t.config())
			if builders := slices.Concat(gates, turns); len(builders) > 0 {
				shown = append(shown, announcement{builders, t.tell(ctx, t.needNotice(ctx, builders, len(gates)))})
			}
		}
	}
}

func (t *tray) needNotice(ctx context.Context, builders []builder.Builder, gates int) notify.Notice {
	first := builders[0]
	chosen, who := answer(first), builder.OneLine(first.ID)
	if len(builders) > 1 {
		chosen, who = window(instance.Showing(first.Ref())), builder.Count(len(builders), "builder")
	}
	failed := builder.Refs(slices.DeleteFunc(slices.Clone(builders), func(b builder.Builder) bool { return !b.CanContinue() }))
	title := who + " need you"
	switch {
	case gates == 0:
		title = who + " finished a turn"
	case len(failed) == len(builders):
		title = who + " failed"
	case len(failed) > 0:
	case len(builders) == 1:
		title = who + " is waiting for you"
	case gates == len(builders):
		title = who + " are waiting for you"
	}
	var lines []string
	for _, b := range builders {
		lines = append(lines, needLine(b))
	}
	open := func() { t.choose(ctx, chosen) }
	buttons := []notify.Button{{Key: "open", Label: "Open", Pressed: open}}
	if len(failed) == len(builders) {
		buttons = append(buttons, notify.Button{Key: "continue", Label: "Continue", Pressed: func() { t.carryOn(ctx, failed) }})
	}
	return notify.Notice{Title: title, Body: strings.Join(fewLines(lines), "\n"), Buttons: buttons, Clicked: open}
}

// needLine is a builder's line in a notification, with its gate or the cause of its failure.
func needLine(b builder.Builder) string {
	cause := b.Gate
	if b.Attention.Is(builder.HasError) {
		cause = builder.Shorten(b.Attention.Text, 160)
	}
	return strings.TrimSuffix(b.Ref().Place()+" · "+name(b, 36)+" · "+builder.OneLine(cause), " · ")
}
