package recovery

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
)

// start revives a locked builder, and holds a slot until its agent is up.
func (r batch) start(ctx context.Context, b builder.Builder, from source.Source, up func()) (warnings []string, err error) {
	unlock, err := takeSlot(ctx, r.host.Paths, int(r.conf.ReviveAtOnce))
	if err != nil {
		return nil, err
	}
	release := sync.OnceFunc(unlock)
	defer release()
	if r.host.Board.Cancelled(b.Ref()) {
		return nil, errCancelled
	}
	// The slot alone would not show a command's recovery while its last agents are confirmed.
	if over, err := safefile.LockShared(ctx, r.host.Paths.Lock(underWayLock)); err == nil {
		defer over()
	}
	r.host.Board.Post(builder.Revive{Ref: b.Ref(), State: builder.Starting})
	options := source.ReviveOptions{Fresh: r.request.Fresh, Conversation: r.request.Conversation, Census: r.census}
	options.Up = func() {
		release()
		up()
	}
	if r.request.Continue {
		options.Continue = r.conf.ContinueMessage
	}
	warnings, err = r.host.Revive(ctx, b, from, options)
	if err == nil {
		options.Up()
	}
	return warnings, err
}

const underWayLock = "reviving"

// UnderWay reports whether some builder is being revived: by the snapshot's own process, or by a command on this machine.
func UnderWay(snapshot builder.Snapshot, paths config.Paths) bool {
	release, err := safefile.TryLock(paths.Lock(underWayLock))
	if release != nil {
		release()
	}
	held := release == nil && err == nil
	return held || slices.ContainsFunc(snapshot.Revives, func(revive builder.Revive) bool { return revive.State.Pending() })
}

func slotLock(paths config.Paths, slot int) string { return paths.Lock("revive-" + strconv.Itoa(slot)) }

// takeSlot waits for one of a few lock files, so that the limit on revives
// holds across the tray and any number of commands.
func takeSlot(ctx context.Context, paths config.Paths, slots int) (safefile.Unlock, error) {
	for {
		for slot := range slots {
			if release, err := safefile.TryLock(slotLock(paths, slot)); release != nil || err != nil {
				return release, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
