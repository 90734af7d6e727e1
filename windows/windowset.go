//go:build !headless

package windows

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/browser"
	"github.com/muster-app/muster/windows/hierarchy"
	"github.com/muster-app/muster/windows/historywindow"
	"github.com/muster-app/muster/windows/incomingwindow"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/recoverwindow"
	"github.com/muster-app/muster/windows/settingswindow"
	"github.com/muster-app/muster/windows/trashwindow"
)

// firstSnapshotWait bounds the wait for a snapshot to draw the first frame from.
const firstSnapshotWait = 100 * time.Millisecond

// windowSet is the open windows, one of each name. It belongs to Fyne's goroutine.
type windowSet struct {
	ctx  context.Context // the process's life
	desk *desk.Desk
	open map[string]shown
	// started is closed once Fyne's loop runs.
	started chan struct{}
}

type shown struct {
	window fyne.Window
	// hear, if set, takes the rest of the word that raised the window.
	hear func(role.Word)
}

// toUI waits for the loop: before that, fyne.Do would run the function on the caller's goroutine.
func (s *windowSet) toUI(work func()) {
	<-s.started
	fyne.Do(work)
}

// listen takes the words of other processes.
func (s *windowSet) listen(words *role.Words) {
	for range words.Arrived() {
		s.toUI(func() {
			// With no window left, the process is ending, and passes the words on.
			for len(fyne.CurrentApp().Driver().AllWindows()) > 0 {
				word, found := words.Next()
				if !found {
					return
				}
				s.obey(word)
			}
		})
	}
}

func (s *windowSet) obey(word string) {
	told := role.ParseWord(word)
	name := told.Window
	one, isOpen := s.open[name]
	switch {
	case name == role.CloseWindows:
		for _, window := range slices.Clone(fyne.CurrentApp().Driver().AllWindows()) {
			window.Close()
		}
		return
	case !slices.Contains(role.WindowNames, name):
		return
	case isOpen:
		raise(one.window)
	default:
		one = s.build(name)
		s.open[name] = one
		one.window.Show()
	}
	if one.hear != nil {
		one.hear(told)
	}
}

func (s *windowSet) build(name string) (one shown) {
	ctx, cancel := context.WithCancel(s.ctx)
	newWindow := func(title string, size fyne.Size) fyne.Window {
		one.window = s.desk.NewWindow(name, title, size, func() {
			cancel()
			delete(s.open, name)
		})
		nameClass()
		return one.window
	}
	switch name {
	case role.HierarchyWindow:
		view := s.buildHierarchy(ctx, func() fyne.Window { return newWindow("Muster", hierarchy.DefaultSize) })
		one.hear = view.Hear
		go view.Follow(ctx)
	case role.RecoverWindow:
		go recoverwindow.New(newWindow("Muster: Recover", recoverwindow.DefaultSize), s.desk).Follow(ctx)
	case role.HistoryWindow:
		view := historywindow.New(newWindow("Muster: History", historywindow.DefaultSize), s.desk)
		one.hear = view.Hear
		go view.Follow(ctx)
	case role.IncomingWindow:
		go incomingwindow.New(newWindow("Muster: Incoming", incomingwindow.DefaultSize), s.desk).Follow(ctx)
	case role.EnvironmentsWindow:
		view := browser.New(newWindow("Muster: Environments", browser.DefaultSize), s.desk)
		one.hear, s.desk.Switched = view.Hear, func(workspace string) {
			if ctx.Err() == nil {
				view.Switch(workspace)
			}
		}
		go view.Follow(ctx)
	case role.TrashWindow:
		go trashwindow.New(newWindow("Muster: Trash", trashwindow.DefaultSize), s.desk).Follow(ctx)
	case role.SettingsWindow:
		go settingswindow.New(newWindow("Muster: Settings", settingswindow.DefaultSize), s.desk).Follow(ctx)
	}
	return one
}

// buildHierarchy uses both of two processors for the first window: one makes the
// GL context, while the other loads the fonts and gets a snapshot.
func (s *windowSet) buildHierarchy(ctx context.Context, newWindow func() fyne.Window) *hierarchy.View {
	// Fyne's fonts are for one goroutine at a time, and another window may be using them.
	if len(fyne.CurrentApp().Driver().AllWindows()) > 0 {
		return hierarchy.New(newWindow(), s.desk)
	}
	first := make(chan *builder.Snapshot)
	go func() {
		soon, stop := context.WithTimeout(ctx, firstSnapshotWait)
		defer stop()
		snapshot, err := s.desk.Machine.Snapshot(soon)
		hierarchy.Warm(snapshot)
		if err != nil {
			close(first)
			return
		}
		first <- &snapshot
	}()
	window := newWindow()
	window.Show()
	snapshot := <-first
	view := hierarchy.New(window, s.desk)
	if snapshot != nil {
		view.Show(*snapshot)
	}
	return view
}
