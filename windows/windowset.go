//go:build !headless

package windows

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/frame"
	"github.com/muster-app/muster/windows/hierarchy"
	"github.com/muster-app/muster/windows/kit/desk"
)

// firstSnapshotWait bounds the wait for a snapshot to draw the first frame from.
const firstSnapshotWait = 100 * time.Millisecond

// windowSet is the open windows. It belongs to Fyne's goroutine.
type windowSet struct {
	ctx  context.Context // the process's life
	desk *desk.Desk
	open []*frame.Frame
	// started is closed once Fyne's loop runs.
	started chan struct{}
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

// obey raises the window that shows a view, or else opens one.
func (s *windowSet) obey(word string) {
	name := role.ParseWord(word).Window
	showing := slices.IndexFunc(s.open, func(one *frame.Frame) bool { return one.Current() == name })
	switch {
	case name == role.CloseWindows:
		for _, window := range slices.Clone(fyne.CurrentApp().Driver().AllWindows()) {
			window.Close()
		}
	case !slices.Contains(role.WindowNames, name):
	case showing >= 0:
		raise(s.open[showing].Window.Window)
		s.open[showing].Display(word)
	case len(s.open) == 0 && (name == role.HierarchyWindow || name == role.InboxWindow):
		s.openFirst(name).Display(word)
	default:
		opened := s.newFrame(name)
		opened.Display(word)
		opened.Show()
	}
}

func (s *windowSet) newFrame(kind string) (opened *frame.Frame) {
	opened = frame.New(s.ctx, s.desk, kind, func() {
		s.open = slices.DeleteFunc(s.open, func(one *frame.Frame) bool { return one == opened })
	})
	s.open = append(s.open, opened)
	nameClass()
	return opened
}

func (s *windowSet) openAside(kind, title string, build func(*desk.Window) *desk.Page) {
	opened := s.newFrame(kind)
	opened.DisplayAside(title, build(opened.Window))
	opened.Show()
}

// openFirst uses both of two processors for the first window: one makes the GL context, while the other loads the fonts
// and gets a snapshot. Fyne's fonts are for one goroutine at a time, so there may be no other window.
func (s *windowSet) openFirst(kind string) *frame.Frame {
	first := make(chan *builder.Snapshot)
	go func() {
		soon, stop := context.WithTimeout(s.ctx, firstSnapshotWait)
		defer stop()
		snapshot, err := s.desk.Machine.Snapshot(soon)
		hierarchy.Warm(snapshot)
		if err != nil {
			close(first)
			return
		}
		first <- &snapshot
	}()
	opened := s.newFrame(kind)
	opened.Show()
	if snapshot := <-first; snapshot != nil {
		opened.Take(*snapshot)
	}
	return opened
}
