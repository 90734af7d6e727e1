package tray

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/notify"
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
	// known are the stopped builders of each other machine that are no news: offered already, or seen to stop. It is kept on the disk.
	known map[string][]string
	// checked is the connection to each machine that has had its check, by its time.
	checked map[string]time.Time
	up      []raised
}

// raised is a notification on screen.
type raised struct {
	builders []builder.Ref
	withdraw func()
}

func (t *tray) makeOffers(ctx context.Context) {
	o := &offers{tray: t, known: map[string][]string{}, checked: map[string]time.Time{}}
	if json.Unmarshal([]byte(t.machine.Store.Mark(store.OfferedElsewhere)), &o.known) != nil || o.known == nil {
		o.known = map[string][]string{}
	}
	if t.machine.Store.Mark(store.NotifiedLogin) == t.login {
		slog.Info("login check", "outcome", "this login has had its notification")
	} else {
		soon, cancel := context.WithDeadline(ctx, t.began.Add(loginWait))
		t.machine.Fleet.AwaitFirstTries(soon)
		cancel()
		o.insist(ctx, o.atLogin)
	}
	_ = t.machine.Fleet.Watch(ctx, func(snapshot builder.Snapshot) {
		o.up = slices.DeleteFunc(o.up, func(one raised) bool { return one.settle(snapshot) })
		for _, lot := range snapshot.Machines {
			// The snapshot may be older than the login's own.
			if !lot.Dark && !lot.Since.Before(o.checked[lot.Name]) {
				o.insist(ctx, func(ctx context.Context) error { return o.onMachine(ctx, snapshot.On(lot.Name), lot) })
			}
		}
	})
}

// insist tries an offer until it has been shown. A slow server is waited for, so only what has certainly failed is done again.
func (o *offers) insist(ctx context.Context, offer func(context.Context) error) {
	for pause := firstRetry; ; {
		err := offer(ctx)
		if err == nil || ctx.Err() != nil {
			return
		}
		slog.Warn("the offer could not be shown yet", "error", err)
		retry := time.After(pause)
		if errors.Is(err, notify.ErrNoServer) {
			retry = nil // its arrival is announced
		}
		select {
		case <-ctx.Done():
			return
		case <-retry:
			pause = min(2*pause, lastRetry)
		case <-o.notifier.Arrived():
			pause = firstRetry
		}
	}
}

func recoverable(snapshot builder.Snapshot) []recovery.Verdict {
	return recovery.Plan(snapshot, time.Now(), recovery.Policy{}).Recoverable
}

func (o *offers) atLogin(ctx context.Context) error {
	snapshot, err := o.machine.Fleet.Snapshot(ctx)
	if err != nil {
		return err
	}
	offered := recoverable(snapshot)
	if len(offered) == 0 {
		slog.Info("login check", "outcome", "nothing to recover")
		return nil
	}
	if err := o.raise(ctx, offered); err != nil {
		return err
	}
	if err := o.machine.Store.SetMark(store.NotifiedLogin, o.login); err != nil {
		slog.Warn("could not note that the offer was shown", "error", err)
	}
	for _, lot := range snapshot.Machines {
		if !lot.Dark {
			o.remember(lot, stoppedIn(lot, recoverable(snapshot.On(lot.Name))))
		}
	}
	slog.Info("login check", "outcome", "offered", "builders", len(offered))
	return nil
}

// onMachine offers what has stopped on a machine out of the tray's sight. One that stops while it watches shows in the menu, as here.
func (o *offers) onMachine(ctx context.Context, part builder.Snapshot, lot builder.Lot) error {
	offered := recoverable(part)
	stopped := stoppedIn(lot, offered)
	if !lot.Since.Equal(o.checked[lot.Name]) && slices.ContainsFunc(stopped, func(one string) bool { return !slices.Contains(o.known[lot.Name], one) }) {
		if err := o.raise(ctx, offered); err != nil {
			return err
		}
		slog.Info("restart noticed", "machine", lot.Name, "builders", len(offered))
	}
	o.remember(lot, stopped)
	return nil
}

// stoppedIn names each builder with the boot, so that a restart makes news of one that was stopped already.
func stoppedIn(lot builder.Lot, offered []recovery.Verdict) (names []string) {
	for _, verdict := range offered {
		names = append(names, config.ShortHash(lot.Boot+"\x00"+verdict.Builder.Workspace+"\x00"+verdict.Builder.ID))
	}
	return names
}

func (o *offers) remember(lot builder.Lot, stopped []string) {
	if o.checked[lot.Name] = lot.Since; slices.Equal(o.known[lot.Name], stopped) {
		return
	}
	o.known[lot.Name] = stopped
	text, _ := json.Marshal(o.known)
	if err := o.machine.Store.SetMark(store.OfferedElsewhere, string(text)); err != nil {
		slog.Warn("could not note that the offer was shown", "error", err)
	}
}

func (o *offers) raise(ctx context.Context, offered []recovery.Verdict) error {
	refs := recovery.Refs(offered)
	view := o.opener(ctx, instance.RecoverWindow)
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
	still := recovery.Refs(recoverable(snapshot))
	if slices.ContainsFunc(r.builders, func(ref builder.Ref) bool { return snapshot.Lot(ref.Machine).Dark || slices.Contains(still, ref) }) {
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
	if len(noted) > 0 {
		lines = append(lines, fmt.Sprintf("%d may not get %s conversation back; see View.", len(noted), map[bool]string{true: "its", false: "their"}[len(noted) == 1]))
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
		offered = slices.DeleteFunc(offered, func(ref builder.Ref) bool { return !slices.Contains(still, ref) && !snapshot.Lot(ref.Machine).Dark })
	}
	t.recover(ctx, recovery.Request{Builders: offered, Policy: recovery.Policy{IncludeStale: true}})
}
