// Package desk is what every view has: its machine, its window with the keys, and a bar for the work that it has asked for.
package desk

import (
	"context"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/platform/slow"
)

// Desk is the windows' process, as one window sees it.
type Desk struct {
	Machine action.Machine
	// ToUI runs a function on Fyne's goroutine.
	ToUI func(func())
	// Quit ends Muster.
	Quit func()
	// Aside opens a window on one thing, such as a patch, under the same rail as the others.
	Aside func(kind, title string, build func(*Window) *Page)
	// Picker is the desktop's own for a folder. It fails where there is none.
	Picker func(ctx context.Context, title, confirm string) (string, error)
	// Data is the folder that keeps the windows' sizes and the drafts.
	Data string
	// Active is the workspace that the user has last selected something of. followers hear of another.
	Active    string
	followers []follower

	drafts  map[string]draft
	unsaved bool
}

// Activate says that a builder or a run of a workspace has been selected.
func (d *Desk) Activate(workspace string) {
	if workspace == "" || workspace == d.Active {
		return
	}
	d.Active = workspace
	d.Refocused()
}

// Refocused tells the followers of the active workspace again, as when the user comes back to Muster from another program.
func (d *Desk) Refocused() {
	d.followers = slices.DeleteFunc(d.followers, func(one follower) bool { return one.ended() != nil })
	for _, one := range d.followers {
		one.hear(d.Active)
	}
}

type follower struct {
	ended func() error
	hear  func(workspace string)
}

// Follow has a function told of the active workspace until ctx ends.
func (d *Desk) Follow(ctx context.Context, hear func(workspace string)) {
	d.followers = append(d.followers, follower{ctx.Err, hear})
}

const (
	firstReconnect = 50 * time.Millisecond
	lastReconnect  = 2 * time.Second
)

// Follow shows a machine's snapshots until ctx ends, and connects again whenever it must.
func Follow(ctx context.Context, machine action.Machine, show func(builder.Snapshot), lost func()) {
	told := false
	pauses := slow.Backoff(firstReconnect, lastReconnect)
	for ctx.Err() == nil {
		_ = machine.Watch(ctx, func(snapshot builder.Snapshot) {
			pauses.Reset()
			told = false
			show(snapshot)
		})
		pause := pauses.NextBackOff()
		// A tray that has only just been started needs a moment.
		if pause > 6*firstReconnect && ctx.Err() == nil && !told {
			told = true
			lost()
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// CheckOnce returns a function that, at the first snapshot with a user's name, has the remotes asked for handoffs.
func CheckOnce(ctx context.Context, machine action.Machine) func(builder.Snapshot) {
	asked := false
	return func(snapshot builder.Snapshot) {
		if !asked && snapshot.User != "" {
			asked = true
			// Its faults come with the next snapshot.
			go func() { _, _ = handoff.Check.Do(context.WithoutCancel(ctx), machine, handoff.Scope{}) }()
		}
	}
}
