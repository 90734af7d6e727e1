package tray

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/notify"
)

// maxLines is how many lines a notification gives to its builders.
const maxLines = 5

// retryPauses follow failed attempts: a service that is on the bus may not be
// ready yet. After the last, only the arrival of a service brings another try.
var retryPauses = []time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 20 * time.Second}

// offerOnce checks for stopped builders, and raises this login's one notification.
func (t *tray) offerOnce(ctx context.Context) {
	if t.machine.Store.Mark(store.NotifiedLogin) == t.login {
		slog.Info("login check", "outcome", "this login has had its notification")
		return
	}
	for attempt := 0; ; attempt++ {
		err := t.offer(ctx)
		if err == nil {
			return
		}
		slog.Warn("the offer could not be shown yet", "error", err)
		var retry <-chan time.Time
		if attempt < len(retryPauses) {
			retry = time.After(retryPauses[attempt])
		}
		select {
		case <-ctx.Done():
			return
		case <-retry:
		case <-t.notifier.Arrived():
			attempt = -1
		}
	}
}

func (t *tray) offer(ctx context.Context) error {
	snapshot, err := t.machine.Snapshot(ctx)
	if err != nil {
		return err
	}
	offered := recovery.Plan(snapshot, time.Now(), recovery.Policy{}).Recoverable
	if len(offered) == 0 {
		slog.Info("login check", "outcome", "nothing to recover")
		return nil
	}
	withdraw, err := t.notifier.Show(ctx, notify.Notice{
		Title: recovery.Headline(len(offered)), Body: offerBody(offered), Stays: true,
		Buttons: []notify.Button{
			{Key: "recover-all", Label: "Recover All", Pressed: func() { t.recoverOffered(ctx, recovery.Refs(offered)) }},
			{Key: "view", Label: "View", Pressed: func() { t.openWindow(ctx, instance.RecoverWindow) }},
			{Key: "dismiss", Label: "Dismiss"},
		},
	})
	if err != nil {
		return err
	}
	t.withdrawOffer.Store(&withdraw)
	if err := t.machine.Store.SetMark(store.NotifiedLogin, t.login); err != nil {
		slog.Warn("could not note that the offer was shown", "error", err)
	}
	slog.Info("login check", "outcome", "offered", "builders", len(offered))
	return nil
}

func offerBody(offered []recovery.Verdict) string {
	var lines []string
	for _, verdict := range offered {
		lines = append(lines, name(verdict.Builder, 44))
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
	if snapshot, err := t.machine.Snapshot(ctx); err == nil {
		still := recovery.Refs(recovery.Plan(snapshot, time.Now(), recovery.Policy{IncludeStale: true}).Recoverable)
		offered = slices.DeleteFunc(offered, func(ref builder.Ref) bool { return !slices.Contains(still, ref) })
	}
	t.recover(ctx, recovery.Request{Builders: offered, Policy: recovery.Policy{IncludeStale: true}})
}
