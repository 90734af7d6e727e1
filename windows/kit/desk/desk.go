// Package desk is what every window has: its machine, its size, and a bar for the work that it has asked for.
package desk

import (
	"context"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/platform/slow"
)

// Desk is the windows' process, as one window sees it.
type Desk struct {
	Machine action.Machine
	// ToUI runs a function on Fyne's goroutine.
	ToUI func(func())
	// Open raises another window by its name, and Quit ends Muster.
	Open func(name string)
	Quit func()
	// Data is the folder that keeps the windows' sizes.
	Data string
	// Active is the workspace that the user has last selected something of. Switched, if set, hears of another.
	Active   string
	Switched func(workspace string)
}

// Activate says that a builder or a run of a workspace has been selected.
func (d *Desk) Activate(workspace string) {
	if workspace == "" || workspace == d.Active {
		return
	}
	d.Active = workspace
	if d.Switched != nil {
		d.Switched(workspace)
	}
}

// NewWindow returns a window at the size that the last of its kind was closed at. closed may be nil.
// Each gets a footer that leads to the rest of Muster, but for the hierarchy, which has that in its toolbar.
func (d *Desk) NewWindow(kind, title string, usual fyne.Size, closed func()) fyne.Window {
	window := fyne.CurrentApp().NewWindow(title)
	file := filepath.Join(d.Data, "window-"+kind+".json")
	size, err := safefile.ReadJSON[fyne.Size](file)
	if err != nil || min(size.Width, size.Height) < 200 || max(size.Width, size.Height) > 8000 {
		size = usual
	}
	window.Resize(size)
	window.CenterOnScreen()
	window.SetOnClosed(func() {
		if now := window.Canvas().Size(); now != size {
			_ = safefile.WriteJSON(file, now)
		}
		if closed != nil {
			closed()
		}
	})
	d.bindShortcuts(window)
	if kind == role.HierarchyWindow {
		return window
	}
	return &footed{Window: window, desk: d}
}

// Lost is what a window says while it has no connection.
const Lost = "The connection to Muster's tray is lost, so this may be out of date. Run `muster` to start it; " +
	"your builders are not affected."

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
