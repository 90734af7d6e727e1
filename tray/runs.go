package tray

import (
	"context"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/role"
)

func runsMenu(runs []builder.Run) entry {
	menu := entry{label: "Latest Runs"}
	for _, run := range runs {
		menu.children = append(menu.children,
			entry{label: builder.Shorten(run.Goal, 44) + " · " + run.Word(), choice: window(role.ShowingRun(run.ID))})
	}
	return menu
}

// announceRuns tells of each run that ends while the tray is there.
func (t *tray) announceRuns(ctx context.Context) {
	runs := news.Runs{Since: time.Now()}
	_ = t.machine.Fleet.Watch(ctx, func(snapshot builder.Snapshot) {
		for _, run := range runs.See(snapshot) {
			t.tell(ctx, t.notice(ctx, runMessage(run)))
		}
	})
}

func runMessage(run builder.Run) message {
	title := "Run " + string(run.Status)
	if run.Word() != string(run.Status) {
		title += ": " + run.Word()
	}
	return message{
		title: title, body: strings.TrimSpace(builder.Shorten(run.Goal, 100) + "\n" + run.Patch.String() + "\n" + run.Warning()),
		buttons: []entry{{label: "Open", choice: window(role.ShowingRun(run.ID))}},
	}
}
