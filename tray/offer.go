package tray

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
	"github.com/muster-app/muster/platform/slow"
)

// maxLines is how many lines a notification gives to its builders.
const maxLines = 5

// The pause after a refusal doubles from the first to the last. A service that is on the bus may not
// be ready yet, and macOS and Windows do not say when notifications are allowed again.
const (
	firstRetry = time.Second
	lastRetry  = 5 * time.Minute
)

// loginWait is how long the login's notification waits for other machines.
const loginWait = 1800 * time.Millisecond

// offers raises the notifications about stopped builders: one for the login, and one for each restart of another machine.
type offers struct {
	*tray
	policy *news.Offers
	up     []raised
}

// raised is a notification on screen.
type raised struct {
	builders []builder.Ref
	withdraw func()
}

func (t *tray) makeOffers(ctx context.Context) {
	o := &offers{tray: t, policy: news.NewOffers(t.machine.Store, t.login)}
	if o.policy.DueAtLogin() {
		soon, cancel := context.WithDeadline(ctx, t.began.Add(loginWait))
		t.machine.Fleet.AwaitFirstTries(soon)
		cancel()
		o.insist(ctx, o.atLogin)
	} else {
		slog.Info("login check", "outcome", "this login has had its notification")
	}
	_ = t.machine.Fleet.Watch(ctx, func(snapshot builder.Snapshot) {
		o.up = slices.DeleteFunc(o.up, func(one raised) bool { return one.settle(snapshot) })
		for _, machine := range snapshot.Machines {
			o.insist(ctx, func(ctx context.Context) error { return o.onMachine(ctx, snapshot, machine) })
		}
	})
}

// insist tries an offer until it has been shown. A slow server is waited for, so only what has certainly failed is done again.
func (o *offers) insist(ctx context.Context, offer func(context.Context) error) {
	pauses := slow.Backoff(firstRetry, lastRetry)
	for {
		err := offer(ctx)
		if err == nil || ctx.Err() != nil {
			return
		}
		slog.Warn("the offer could not be shown yet", "error", err)
		retry := time.After(pauses.NextBackOff())
		if errors.Is(err, notify.ErrNoServer) {
			retry = nil // its arrival is announced
		}
		select {
		case <-ctx.Done():
			return
		case <-retry:
		case <-o.notifier.Arrived():
			pauses.Reset()
		}
	}
}

func (o *offers) atLogin(ctx context.Context) error {
	snapshot, err := o.machine.Fleet.Snapshot(ctx)
	if err != nil {
		return err
	}
	offered := news.Offered(snapshot)
	if len(offered) == 0 {
		slog.Info("login check", "outcome", "nothing to recover")
		return nil
	}
	if err := o.raise(ctx, offered); err != nil {
		return err
	}
	o.policy.NoteLogin(snapshot)
	slog.Info("login check", "outcome", "offered", "builders", len(offered))
	return nil
}

func (o *offers) onMachine(ctx context.Context, snapshot builder.Snapshot, machine builder.Machine) error {
	if offered := o.policy.DueOn(snapshot, machine); len(offered) > 0 {
		if err := o.raise(ctx, offered); err != nil {
			return err
		}
		slog.Info("restart noticed", "machine", machine.Name, "builders", len(offered))
	}
	o.policy.NoteMachine(snapshot, machine)
	return nil
}

func (o *offers) raise(ctx context.Context, offered []recovery.Verdict) error {
	refs := recovery.Refs(offered)
	view := o.opener(ctx, role.RecoverWindow)
	withdraw, err := o.notifier.Show(ctx, notify.Notice{
		Title: recovery.Headline(len(offered)), Body: offerBody(offered), Stays: true, Urgent: true, Clicked: view,
		Buttons: []notify.Button{
			{Key: "recover-all", Label: "Recover All", Pressed: func() { o.recoverOffered(ctx, slices.Clone(refs)) }},
			{Key: "view", Label: "View", Pressed: view},
			{Key: "dismiss", Label: "Dismiss"},
		},
	})
	if err != nil {
		return err
	}
	go o.machine.Relay(ctx, news.Notice{Title: recovery.Headline(len(offered)), Body: offerBody(offered)})
	// Its earlier restart's notification has nothing to offer that this one has not.
	o.up = slices.DeleteFunc(o.up, func(one raised) bool {
		outdone := !slices.ContainsFunc(one.builders, func(ref builder.Ref) bool { return !slices.Contains(refs, ref) })
		if outdone {
			one.withdraw()
		}
		return outdone
	})
	o.up = append(o.up, raised{refs, withdraw})
	return nil
}

// settle takes the notification down, and says so, if it has nobody left to offer. Of a dark machine's builders, that is not known.
func (r raised) settle(snapshot builder.Snapshot) bool {
	still := recovery.Refs(news.Offered(snapshot))
	if slices.ContainsFunc(r.builders, func(ref builder.Ref) bool {
		return snapshot.Machine(ref.Machine).Dark || slices.Contains(still, ref)
	}) {
		return false
	}
	r.withdraw()
	return true
}

func offerBody(offered []recovery.Verdict) string {
	var lines []string
	for _, verdict := range offered {
		lines = append(lines, name(verdict.Builder, 44)+verdict.Builder.Ref().On())
	}
	lines = fewLines(lines)
	noted := slices.DeleteFunc(slices.Clone(offered), func(verdict recovery.Verdict) bool { return verdict.Builder.Notice == "" })
	if len(noted) == 1 {
		lines = append(lines, "1 may not get its conversation back; see View.")
	} else if len(noted) > 1 {
		lines = append(lines, fmt.Sprintf("%d may not get their conversation back; see View.", len(noted)))
	}
	return strings.Join(lines, "\n")
}

func fewLines(lines []string) []string {
	if len(lines) <= maxLines {
		return lines
	}
	return append(lines[:maxLines-1], fmt.Sprintf("and %d more", len(lines)-maxLines+1))
}

// recoverOffered revives those of the offer that still need it. The notification may be hours old.
func (t *tray) recoverOffered(ctx context.Context, offered []builder.Ref) {
	if snapshot, err := t.machine.Fleet.Snapshot(ctx); err == nil {
		still := recovery.Refs(recovery.Plan(snapshot, time.Now(), recovery.Policy{IncludeStale: true}).Recoverable)
		offered = slices.DeleteFunc(offered, func(ref builder.Ref) bool {
			return !slices.Contains(still, ref) && !snapshot.Machine(ref.Machine).Dark
		})
	}
	t.recover(ctx, recovery.Request{Builders: offered, Policy: recovery.Policy{IncludeStale: true}})
}
