package tray

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/notify"
)

// crashed reports whether a builder has stopped against the user's will.
func crashed(b builder.Builder) bool {
	return b.Status == builder.Stopped && b.Ending == "" && b.HandedOffTo == "" && b.LastError == ""
}

// crashWatch finds the builders that stop while the tray looks on. The login's offer, or that for a machine's restart, has the others.
type crashWatch struct {
	running map[builder.Ref]bool
	untold  []builder.Builder
}

// see takes in a snapshot, and reports whether it shows a new crash.
func (w *crashWatch) see(snapshot builder.Snapshot) (news bool) {
	running, stopped := map[builder.Ref]bool{}, []builder.Builder(nil)
	for _, b := range snapshot.Everyone() {
		ref := b.Ref()
		untold := slices.ContainsFunc(w.untold, func(other builder.Builder) bool { return other.Ref() == ref })
		// A start that fails is told of by whoever asked for it.
		starting := snapshot.ReviveOf(ref).State.Pending()
		running[ref] = !starting && (b.Status.Running() || w.running[ref] && b.Status == builder.Unknown && !snapshot.Lot(b.Machine).Dark)
		if crashed(b) && !starting && (w.running[ref] || untold) {
			stopped, news = append(stopped, b), news || !untold
		}
	}
	w.running, w.untold = running, stopped
	return news
}

// announceCrashes tells the user of builders that crash, several in one notice, until each is started again or dealt with.
func (t *tray) announceCrashes(ctx context.Context) {
	snapshots := t.snapshots(ctx, 0)
	var watch crashWatch
	var due <-chan time.Time
	var shown []announcement
	for {
		select {
		case <-ctx.Done():
			return
		case snapshot := <-snapshots:
			if watch.see(snapshot) && due == nil {
				due = time.After(gatherFor)
			}
			shown = withdrawSettled(shown, func(told builder.Builder) bool {
				b, err := snapshot.Find(told.Ref())
				return err == nil && (crashed(b) || b.Status == builder.Unknown)
			})
		case <-due:
			builders := watch.untold
			due, watch.untold = nil, nil
			if !t.config().NotifyGates {
				builders = slices.DeleteFunc(builders, func(b builder.Builder) bool { return !b.OutOfMemory })
			}
			if len(builders) > 0 {
				shown = append(shown, announcement{builders, t.tell(ctx, t.crashNotice(ctx, builders))})
			}
		}
	}
}

func (t *tray) crashNotice(ctx context.Context, builders []builder.Builder) notify.Notice {
	view := t.opener(ctx, instance.RecoverWindow)
	start := func() {
		t.recover(ctx, recovery.Request{Builders: builder.Refs(builders), Policy: recovery.Policy{IncludeStale: true}})
	}
	var lines []string
	for _, b := range builders {
		lines = append(lines, needLine(b))
	}
	notice := notify.Notice{
		Title: builder.Count(len(builders), "builder") + " crashed", Body: strings.Join(fewLines(lines), "\n"), Stays: true, Clicked: view,
		Buttons: []notify.Button{{Key: "recover", Label: "Recover", Pressed: start}, {Key: "view", Label: "View", Pressed: view}},
	}
	switch only := builders[0]; {
	case len(builders) > 1:
	case only.OutOfMemory:
		notice.Title = builder.OneLine(only.ID) + only.Ref().On() + " ran out of memory"
		notice.Body = "The system ended this builder to free memory. Its files and its conversation are kept."
	default:
		notice.Title = builder.OneLine(only.ID) + only.Ref().On() + " crashed"
	}
	return notice
}
