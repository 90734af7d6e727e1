package tray

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
	"github.com/muster-app/muster/platform/slow"
)

// message is a notification before its buttons have been bound. One with a key is told once, also across restarts.
type message struct {
	key         string
	title, body string
	buttons     []entry
}

// handoffMessages is pure: it returns all that is worth telling of a snapshot, told or not.
func handoffMessages(snapshot builder.Snapshot) (all []message) {
	for _, incoming := range newest(snapshot.Incoming) {
		n := message{
			key:     incoming.Change,
			title:   "@" + incoming.From + " handed off " + incoming.ID + " to you.",
			buttons: []entry{{label: "Pick Up", choice: pickUp(incoming)}},
		}
		if incoming.Note != "" {
			n.body = `Note: "` + builder.Shorten(builder.OneLine(incoming.Note), 300) + `"`
		}
		if handoff.OpenIssue.WhyNot(snapshot, choiceOf(incoming)) == "" {
			n.buttons = append(n.buttons,
				entry{label: "Open Issue", choice: ask(handoff.OpenIssue, choiceOf(incoming), "The issue did not open")})
		}
		n.buttons = append(n.buttons, entry{label: "Dismiss"})
		if !incoming.Begun {
			all = append(all, n)
		}
	}
	for b := range snapshot.Rows() {
		if b.Handoff != nil {
			all = append(all, builderMessages(*b)...)
		}
	}
	return all
}

func builderMessages(b builder.Builder) (all []message) {
	h := b.Handoff
	show := []entry{{label: "Show", choice: window(role.Showing(b.Ref()))}}
	switch h.State {
	case builder.HandoffPickedUp:
		all = append(all, message{key: h.Change, title: "@" + h.To + " picked up " + b.ID + "."})
	case builder.HandoffTakenBack:
		all = append(all, message{
			key:     h.Change,
			title:   "@" + h.To + " took " + b.ID + " back.",
			body:    "Its agent is stopped here. Its worktree stays as it is.",
			buttons: show,
		})
	case builder.HandoffFailed:
		all = append(all, message{
			key:     h.Change,
			title:   b.ID + " was not handed off",
			body:    builder.Shorten(builder.OneLine(h.Error), 300),
			buttons: show,
		})
	default:
	}
	if h.Intruder != "" {
		intruder := b.Ref()
		intruder.ID = h.Intruder
		takeBack := ask(handoff.TakeBack, handoff.TakeBackRequest{Ref: b.Ref()}, "It was not taken back")
		all = append(all, message{
			key: h.Change + "-" + h.Intruder, title: b.ID + " is running, but @" + b.HandedOffTo + " owns it",
			body: "Something other than Muster has started it.",
			buttons: []entry{
				{label: "Stop", choice: ask(lifecycle.Stop, intruder, "It was not stopped")},
				{label: "Take Back", choice: takeBack.shownIn(role.Showing(b.Ref()))},
			},
		})
	}
	return all
}

// newest bounds what a remote can put on the desktop. The window has the rest.
func newest(incoming []builder.Incoming) []builder.Incoming {
	const most = 30
	return incoming[max(0, len(incoming)-most):]
}

func choiceOf(incoming builder.Incoming) handoff.Choice {
	return handoff.Choice{Ref: incoming.Ref, Key: incoming.Key}
}

// pickUp leads to the window where a command must be agreed to first.
func pickUp(incoming builder.Incoming) choice {
	if len(incoming.Command) > 0 {
		return window(role.IncomingWindow)
	}
	return with(choiceOf(incoming), (*tray).pickUp).shownIn(role.IncomingWindow)
}

func incomingMenu(incoming []builder.Incoming) entry {
	menu := entry{label: fmt.Sprintf("Incoming (%d)", len(incoming))}
	for _, one := range newest(incoming) {
		menu.children = append(menu.children,
			entry{label: builder.Shorten(one.Summary(), 70), children: []entry{{label: "Pick Up", choice: pickUp(one)}}})
	}
	menu.children = append(menu.children, entry{}, entry{label: "Show All…", choice: window(role.IncomingWindow)})
	return menu
}

func handOffEntry(snapshot builder.Snapshot, b builder.Builder) entry {
	return entry{
		label: "Hand off to…", disabled: handoff.Give.WhyNot(snapshot, handoff.Request{Ref: b.Ref()}) != "",
		choice: window(role.HandingOff(b.Ref())),
	}
}

// retryNews is for a notification service that is not there yet.
const retryNews = 10 * time.Second

// announceHandoffs raises one notification for each piece of news, and takes it down when that is outdated.
func (t *tray) announceHandoffs(ctx context.Context) {
	snapshots, shown := t.snapshots(ctx, 0), map[string]func(){}
	told := news.NewTold(t.machine.Store)
	var snapshot builder.Snapshot
	var retry <-chan time.Time
	pauses := slow.Backoff(retryNews, time.Hour)
	for {
		select {
		case <-ctx.Done():
			return
		case snapshot = <-snapshots:
		case <-retry:
			retry = nil
		}
		current := map[string]bool{}
		for _, n := range handoffMessages(snapshot) {
			current[n.key] = true
			if told.Has(n.key) {
				continue
			}
			withdraw, err := t.notifier.Show(ctx, t.notice(ctx, n))
			if err != nil {
				slog.Warn("a handoff could not be told yet", "error", err)
				retry = time.After(pauses.NextBackOff())
				break
			}
			go t.machine.Relay(ctx, news.Notice{Title: n.title, Body: n.body})
			shown[n.key] = withdraw
			told.Add(n.key)
		}
		for key, withdraw := range shown {
			if !current[key] && retry == nil {
				withdraw()
				delete(shown, key)
			}
		}
	}
}

func (t *tray) notice(ctx context.Context, n message) notify.Notice {
	notice := notify.Notice{Title: n.title, Body: n.body, Stays: len(n.buttons) > 1, Clicked: t.opener(ctx, windowBehind(n.buttons))}
	for _, button := range n.buttons {
		notice.Buttons = append(notice.Buttons,
			notify.Button{Key: builder.Slug(button.label), Label: button.label, Pressed: t.pressed(ctx, button.choice)})
	}
	return notice
}

func (t *tray) pickUp(ctx context.Context, chosen handoff.Choice) {
	outcome, err := handoff.Pickup.Do(ctx, t.machine.Fleet, handoff.PickupRequest{Choice: chosen})
	if err != nil {
		t.tell(ctx, t.notice(ctx, message{
			title: chosen.ID + " was not picked up", body: builder.Shorten(builder.OneLine(err.Error()), 300),
			buttons: []entry{{label: "Show", choice: window(role.IncomingWindow)}, {label: "Dismiss"}},
		}))
		return
	}
	if len(outcome.Untrusted) > 0 {
		t.tell(ctx, t.notice(ctx, message{
			title:   "Picked up " + outcome.ID + ", but it has not started",
			body:    builder.Shorten("These would be loaded or run, and differ from your own: "+builder.FewOf(outcome.Untrusted), 300),
			buttons: []entry{{label: "Review", choice: window(role.HierarchyWindow)}, {label: "Dismiss"}},
		}))
		return
	}
	if len(outcome.Warnings) > 0 {
		t.tell(ctx, notify.Notice{Title: "Picked up " + outcome.ID, Body: strings.Join(outcome.Warnings, "\n")})
	}
	terminal(outcome.Ref()).do(t, ctx)
}
