package tray

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
)

// announceInterrupted says in one notice how many were interrupted, once a recovery is over, whoever asked for that.
func (t *tray) announceInterrupted(ctx context.Context) {
	snapshots := t.snapshots(ctx, 0)
	var interruptions news.Interruptions
	var latest builder.Snapshot
	var due <-chan time.Time
	var shown []announcement
	for {
		select {
		case <-ctx.Done():
			return
		case latest = <-snapshots:
			if interruptions.See(latest) && due == nil {
				due = time.After(news.GatherFor)
			}
			shown = withdrawSettled(shown, interruptions.Stands)
		case <-due:
			if recovery.UnderWay(latest, t.machine.Paths) {
				due = time.After(news.GatherFor)
				continue
			}
			due = nil
			if back := interruptions.Tell(t.config()); len(back) > 0 {
				withdrawSettled(shown, func(builder.Builder) bool { return false })
				shown = []announcement{{back, t.tell(ctx, t.interruptedNotice(ctx, back))}}
			}
		}
	}
}

func (t *tray) interruptedNotice(ctx context.Context, builders []builder.Builder) notify.Notice {
	title := builder.Count(len(builders), "builder") + " were interrupted"
	if len(builders) == 1 {
		title = "1 builder was interrupted"
	}
	var lines []string
	for _, b := range builders {
		lines = append(lines, name(b, 44)+b.Ref().On())
	}
	view := t.opener(ctx, role.Showing(builders[0].Ref()))
	carryOn := func() { t.carryOn(ctx, builder.Refs(builders)) }
	return notify.Notice{
		Title: title, Body: strings.Join(fewLines(lines), "\n"), Stays: true, Clicked: view,
		Buttons: []notify.Button{{Key: "continue", Label: "Continue", Pressed: carryOn}, {Key: "view", Label: "View", Pressed: view}},
	}
}

// carryOn tells those of some builders to continue that still need it. The notification may be hours old.
func (t *tray) carryOn(ctx context.Context, refs []builder.Ref) {
	if snapshot, err := t.machine.Fleet.Snapshot(ctx); err == nil {
		still := lifecycle.Continuable(snapshot)
		refs = slices.DeleteFunc(slices.Clone(refs), func(ref builder.Ref) bool { return !slices.Contains(still, ref) })
	}
	var failures []error
	for _, result := range lifecycle.ContinueAll(ctx, t.machine.Fleet, refs) {
		if !result.OK {
			failures = append(failures, errors.New(result.Error))
		}
	}
	t.complain(ctx, "Not all were told to continue", errors.Join(failures...))
}
