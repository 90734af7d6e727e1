package handoff

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

const (
	// A git remote cannot push, so it is asked every checkEvery, and ever more rarely while it does not answer.
	checkEvery, rarestCheck = 2 * time.Minute, 32 * time.Minute
	// networkReturns is how long after waking the network is taken to be back.
	networkReturns = 5 * time.Second
)

// turn is when a remote is next asked, and the wait that led there.
type turn struct {
	due  time.Time
	wait time.Duration
}

// after returns the turn that follows an attempt. It is pure.
func (t turn) after(answered bool, now time.Time) turn {
	wait := checkEvery
	if !answered {
		wait = min(max(checkEvery, 2*t.wait), rarestCheck)
	}
	return turn{due: now.Add(wait), wait: wait}
}

// Watch asks the remotes until ctx ends: at once, on waking, and then in turns. While `user` is not set it does nothing at all.
func Watch(ctx context.Context, host *action.Host, machine action.Machine) {
	wanted := make(chan []string)
	go func() {
		var user string
		var known []string
		_ = machine.Watch(ctx, func(snapshot builder.Snapshot) {
			var now []string
			if snapshot.User != "" {
				now = snapshot.Known()
			}
			if snapshot.User != user || !slices.Equal(now, known) {
				user = snapshot.User
				known = now
				select {
				case wanted <- onePerRepository(now):
				case <-ctx.Done():
				}
			}
		})
	}()
	woke := platform.Wakings(ctx)
	turns := map[string]turn{}
	var workspaces []string
	var timer <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case workspaces = <-wanted:
			maps.DeleteFunc(turns, func(path string, _ turn) bool { return !slices.Contains(workspaces, path) })
		case <-woke:
			clear(turns)
			timer = time.After(networkReturns)
			continue
		case <-timer:
		}
		// Those that are nearly due go along, so that the machine wakes once for all.
		due := slices.DeleteFunc(slices.Clone(workspaces), func(path string) bool { return time.Until(turns[path].due) > checkEvery/4 })
		for i, answered := range checkAll(git.Background(ctx), host, due) {
			turns[due[i]] = turns[due[i]].after(answered, time.Now())
		}
		var next time.Time
		for _, t := range turns {
			next = builder.Sooner(next, t.due)
		}
		timer = nil
		if !next.IsZero() {
			timer = time.After(time.Until(next))
		}
	}
}
