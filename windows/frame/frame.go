// Package frame is every window: the rail that switches its view in place, the bar under that, and the ways to find a builder or a key.
package frame

import (
	"context"
	"sync/atomic"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const lostHeight = 34

// lost is what a window says while it has no connection.
const lost = "The connection to Muster's tray is lost, so this may be out of date. Run `muster` to start it; " +
	"your builders are not affected."

// Frame belongs to Fyne's goroutine.
type Frame struct {
	*desk.Window
	// life ends with the window.
	life context.Context
	// pages are the views that have been shown, by name. They keep their selection and their text while another is.
	pages map[string]*desk.Page
	// opened is the view that the window was opened for, and current the one that it shows.
	opened, current string
	// leave ends the current view's context, and unfollow the stream of snapshots, which is detailed or not.
	leave, unfollow context.CancelFunc
	detailed        bool
	checked         func(builder.Snapshot)

	rail  *rail
	lost  *widgets.Pointable
	stage *fyne.Container
	tips  fyne.CanvasObject
	root  *fyne.Container
}

// New returns a window of a kind with no view yet. It is not shown.
func New(ctx context.Context, at *desk.Desk, kind string, closed func()) *Frame {
	life, end := context.WithCancel(ctx)
	f := &Frame{life: life, pages: map[string]*desk.Page{}, opened: kind, leave: func() {}, stage: container.NewStack()}
	var forgetTips func()
	f.Window = at.NewWindow(kind, sizeOf(kind), func() {
		end()
		forgetTips()
		closed()
	})
	f.tips, forgetTips = widgets.NewTips(f.Canvas(), at.ToUI)
	f.checked = desk.CheckOnce(life, at.Machine)
	f.Go = f.Display
	f.Leave = f.closeIfPassing
	f.Help = f.showKeys
	f.rail = newRail(f)
	f.lost = widgets.NewPointable(fyne.Size{}, f.paintLost)
	f.lost.Hide()
	// The order of the objects is that of the Tab key.
	f.root = container.New(widgets.Arranged{Least: f.least, Arrange: f.arrange}, f.lost, f.stage, f.Bar.Container, f.rail, f.tips)
	f.Arrange = func() { f.arrange(f.root.Size()) }
	f.Bind(f.keys()...)
	return f
}

// Current returns the name of the view that is shown.
func (f *Frame) Current() string { return f.current }

// Display shows the view that a word names, and tells it the rest.
func (f *Frame) Display(word string) {
	told := role.ParseWord(word)
	if one := viewNamed(told.Window); one.build != nil && f.current != one.name {
		if f.pages[one.name] == nil {
			f.pages[one.name] = one.build(f.Window)
		}
		f.switchTo(one.name, one.title(), f.pages[one.name])
	}
	if hear := f.Page().Hear; hear != nil {
		hear(told)
	}
}

// DisplayAside shows a view that the rail does not have.
func (f *Frame) DisplayAside(title string, page *desk.Page) {
	f.switchTo(f.opened, "Muster: "+title, page)
}

func (f *Frame) switchTo(name, title string, page *desk.Page) {
	f.leave()
	ctx, leave := context.WithCancel(f.life)
	f.leave = leave
	f.current = name
	f.SetTitle(title)
	f.Canvas().Unfocus()
	f.SetPage(page)
	f.stage.Objects = []fyne.CanvasObject{page.Content}
	if f.Content() != f.root {
		f.SetContent(f.root)
	}
	f.Arrange()
	f.stage.Refresh()
	if page.Enter != nil {
		page.Enter(ctx)
	}
	f.draw()
	if f.unfollow == nil || page.Detailed != f.detailed {
		f.follow(page.Detailed)
	}
}

// follow draws the machine's snapshots. A lost connection keeps what is drawn, and says so.
func (f *Frame) follow(detailed bool) {
	if f.unfollow != nil {
		f.unfollow()
	}
	ctx, unfollow := context.WithCancel(f.life)
	f.unfollow = unfollow
	f.detailed = detailed
	machine := f.Machine
	if detailed {
		machine = action.Detailed(machine)
	}
	whileFollowing := func(work func()) {
		f.ToUI(func() {
			if ctx.Err() == nil {
				work()
			}
		})
	}
	// However many come while Fyne is busy, it draws only the latest.
	var latest atomic.Pointer[builder.Snapshot]
	go desk.Follow(ctx, machine, func(snapshot builder.Snapshot) {
		if latest.Swap(&snapshot) == nil {
			whileFollowing(func() { f.Take(*latest.Swap(nil)) })
		}
	}, func() {
		whileFollowing(func() {
			f.Lost = true
			f.draw()
		})
	})
}

// Take draws a snapshot.
func (f *Frame) Take(snapshot builder.Snapshot) {
	f.Snapshot = snapshot
	f.Known = true
	f.Lost = false
	if f.Page().Detailed || f.current == role.IncomingWindow {
		f.checked(snapshot)
	}
	f.draw()
}

func (f *Frame) draw() {
	if f.lost.Visible() != f.Lost {
		widgets.SetVisible(f.lost, f.Lost)
		f.Arrange()
	}
	f.Page().Draw()
	f.rail.count()
}

// closeIfPassing closes a window that was opened for one errand, and has not become the user's main one.
func (f *Frame) closeIfPassing() {
	if f.current == f.opened {
		f.Close()
	}
}

func (f *Frame) least() fyne.Size {
	return f.stage.MinSize().AddWidthHeight(narrowRail, 0).Max(fyne.NewSize(0, railHeight))
}

func (f *Frame) arrange(size fyne.Size) {
	width := railWidth(size.Width - f.stage.MinSize().Width)
	widgets.Place(f.rail, widgets.Box{W: width, H: size.Height})
	f.tips.Resize(size)
	free := widgets.Box{X: width, W: size.Width - width, H: size.Height}
	if f.Lost {
		widgets.Place(f.lost, widgets.Box{X: free.X, W: free.W, H: lostHeight})
		free.Y += lostHeight
		free.H -= lostHeight
	}
	bar := f.Bar.HeightAt(free.W)
	free.H -= bar
	if bar > 0 {
		widgets.Place(f.Bar.Container, widgets.Box{X: free.X, Y: free.Y + free.H, W: free.W, H: bar})
	}
	widgets.Place(f.stage, free)
}

func (f *Frame) paintLost(s *widgets.Sketch) {
	box := widgets.Box{W: f.lost.Size().Width, H: lostHeight}
	s.Rect(box, 0, look.Deleted, "")
	s.Mark(box.From(16), look.Failed)
	s.Text(box.From(38), lost, widgets.Body)
}
