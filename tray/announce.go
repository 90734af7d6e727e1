package tray

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/answer"
	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
)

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
				due = time.After(news.GatherFor)
			}
			shown = withdrawSettled(shown, needs.Stands)
		case <-due:
			due = nil
			gates, turns := needs.Tell(t.config())
			if builders := slices.Concat(gates, turns); len(builders) > 0 {
				shown = append(shown, announcement{builders, t.show(ctx, t.needNotice(ctx, builders))})
			}
		}
	}
}

// needNotice shows one builder's question or reply, or else a line for each of several.
func (t *tray) needNotice(ctx context.Context, builders []builder.Builder) notify.Notice {
	first := builders[0]
	open := t.opener(ctx, role.Answering(first.Ref()))
	alone := news.NoticeOf(first)
	notice := notify.Notice{
		Title: alone.Title, Body: alone.Body, Clicked: open, Buttons: []notify.Button{{Key: "open", Label: "Open", Pressed: open}},
	}
	var failed []builder.Ref
	var lines []string
	for _, b := range builders {
		lines = append(lines, b.ID+b.Ref().On()+" · "+builder.Shorten(b.Attention.Text, 80))
		if b.CanContinue() {
			failed = append(failed, b.Ref())
		}
	}
	if len(failed) == len(builders) {
		notice.Buttons = append(notice.Buttons,
			notify.Button{Key: "continue", Label: "Continue", Pressed: func() { t.carryOn(ctx, failed) }})
	}
	switch {
	case len(builders) > 1:
		notice.Title = builder.Count(len(builders), "builder") + sharedNeed(builders)
		notice.Body = strings.Join(fewLines(lines), "\n")
	case alone.Whole:
		button := func(key, label string) notify.Button {
			request := answer.Request{Ref: first.Ref(), Choice: key, To: first.Attention.ID}
			return notify.Button{Key: key, Label: label, Pressed: t.pressed(ctx, ask(answer.Answer, request, first.ID+" was not answered"))}
		}
		notice.Buttons = slices.Insert(notice.Buttons, 0, button(builder.Allow, "Allow"), button(builder.Deny, "Deny"))
	}
	return notice
}

// sharedNeed words what several builders have in common.
func sharedNeed(builders []builder.Builder) string {
	word := builders[0].Attention.Kind.Word()
	if slices.ContainsFunc(builders, func(b builder.Builder) bool { return b.Attention.Kind.Word() != word }) {
		return " need you"
	}
	return map[string]string{"asks": " are waiting for you", "failed": " failed", "replied": " finished a turn"}[word]
}
