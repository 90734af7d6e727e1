package tray

import (
	"context"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/instance"
)

func runsMenu(runs []builder.Run) entry {
	menu := entry{label: "Latest Runs"}
	for _, run := range runs {
		menu.children = append(menu.children, entry{label: builder.Shorten(run.Goal, 44) + " · " + run.Word(), choice: window(instance.ShowingRun(run.ID))})
	}
	return menu
}

// announceRuns tells of each run that ends while the tray is there.
func (t *tray) announceRuns(ctx context.Context) {
	snapshots, since := t.snapshots(ctx, 0), time.Now()
	var ended map[string]bool
	for {
		select {
		case <-ctx.Done():
			return
		case snapshot := <-snapshots:
			now := map[string]bool{}
			for _, run := range snapshot.Runs {
				now[run.ID] = run.Status != builder.RunRunning
				// The user has just done those two, and is looking.
				expected := run.Status == builder.RunCancelled || run.Mode.RunsPatch() && run.Status == builder.RunSucceeded
				if was, known := ended[run.ID]; now[run.ID] && !was && !expected && (known || run.StartedAt.After(since)) {
					t.tell(ctx, t.newsNotice(ctx, runNews(run)))
				}
			}
			ended = now
		}
	}
}

func runNews(run builder.Run) news {
	title := "Run " + string(run.Status)
	if run.Word() != string(run.Status) {
		title += ": " + run.Word()
	}
	return news{
		title: title, body: strings.TrimSpace(builder.Shorten(run.Goal, 100) + "\n" + run.Patch.String() + "\n" + run.Warning()),
		buttons: []entry{{label: "Open", choice: window(instance.ShowingRun(run.ID))}},
	}
}
