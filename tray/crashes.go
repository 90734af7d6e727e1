package tray

import (
	"context"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
)

// announceCrashes tells the user of builders that crash, several in one notice, until each is started again or dealt with.
func (t *tray) announceCrashes(ctx context.Context) {
	snapshots := t.snapshots(ctx, 0)
	var crashes news.Crashes
	var due <-chan time.Time
	var shown []announcement
	for {
		select {
		case <-ctx.Done():
			return
		case snapshot := <-snapshots:
			if crashes.See(snapshot) && due == nil {
				due = time.After(news.GatherFor)
			}
			shown = withdrawSettled(shown, func(told builder.Builder) bool { return news.CrashStands(snapshot, told) })
		case <-due:
			due = nil
			builders := crashes.Tell(t.config())
			if len(builders) > 0 {
				shown = append(shown, announcement{builders, t.tell(ctx, t.crashNotice(ctx, builders))})
			}
		}
	}
}

func (t *tray) crashNotice(ctx context.Context, builders []builder.Builder) notify.Notice {
	view := t.opener(ctx, role.RecoverWindow)
	start := func() {
		t.recover(ctx, recovery.Request{Builders: builder.Refs(builders), Policy: recovery.Policy{IncludeStale: true}})
	}
	var lines []string
	for _, b := range builders {
		line := b.Ref().Place() + " · " + name(b, 36)
		if b.Attention.Is(builder.HasError) {
			line += " · " + builder.Shorten(b.Attention.Text, 160)
		}
		lines = append(lines, line)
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
