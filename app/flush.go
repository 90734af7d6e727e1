package app

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// flushGap bounds the flushes of many busy builders. An agent may also write its last line just after it has reported.
const flushGap = time.Second

// place is where a builder is in its work, as far as a power cut could set it back.
type place struct {
	status       builder.Status
	conversation string
	unread       bool
}

// flushTurns has the disk written whenever a builder comes to rest or changes its conversation,
// so that a power cut takes neither a finished turn nor its files, and does not undo a quit.
func (a *App) flushTurns(ctx context.Context) {
	var last map[builder.Ref]place
	home, _ := os.UserHomeDir()
	_ = a.Watch(ctx, func(snapshot builder.Snapshot) {
		dirs, now := movedOn(last, snapshot.Everyone())
		last = now
		if len(dirs) == 0 {
			return
		}
		time.Sleep(flushGap)
		if err := platform.Flush(ctx, append(dirs, a.Paths.Data, home)...); err != nil && ctx.Err() == nil {
			slog.Warn("a turn was not flushed", "error", err)
		}
	})
}

// movedOn returns the folders of the builders that have something new to keep, and where each builder is now.
func movedOn(last map[builder.Ref]place, builders []builder.Builder) (dirs []string, now map[builder.Ref]place) {
	now = make(map[builder.Ref]place, len(builders))
	for _, b := range builders {
		at := place{status: b.Status, conversation: b.ConversationID, unread: b.Unread}
		now[b.Ref()] = at
		was := last[b.Ref()]
		rests := b.Status == builder.Idle || b.Status == builder.Waiting || b.Status == builder.Stopped
		if last != nil && !b.WorktreeMissing && (rests && at != was || at.conversation != was.conversation) {
			dirs = append(dirs, b.WorktreePath, b.Workspace)
		}
	}
	return dirs, now
}
