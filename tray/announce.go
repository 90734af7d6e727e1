package tray

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
)

// gatherFor is how long a notification waits for others, and for a gate that the user is answering already.
const gatherFor = 1500 * time.Millisecond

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
	var needs news.Needs
	var due <-chan time.Time
	var shown []announcement
	for {
		select {
		case <-ctx.Done():
			return
		case snapshot := <-snapshots:
			if needs.See(snapshot) && due == nil {
				due = time.After(gatherFor)
			}
			shown = withdrawSettled(shown, needs.Stands)
		case <-due:
			due = nil
			gates, turns := needs.Tell(t.config())
			if builders := slices.Concat(gates, turns); len(builders) > 0 {
				shown = append(shown, announcement{builders, t.tell(ctx, t.needNotice(ctx, builders, len(gates)))})
			}
		}
	}
}

func (t *tray) needNotice(ctx context.Context, builders []builder.Builder, gates int) notify.Notice {
	first := builders[0]
	chosen := answer(first)
	who := builder.OneLine(first.ID)
	if len(builders) > 1 {
		chosen = window(role.Showing(first.Ref()))
		who = builder.Count(len(builders), "builder")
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
	open := t.pressed(ctx, chosen)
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
