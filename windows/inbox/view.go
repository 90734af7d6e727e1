// Package inbox is the one queue of all that needs the user, beside the pane of the one that is selected.
package inbox

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
	"github.com/muster-app/muster/windows/pane"
)

const (
	// readAfter is how long a reply must have been shown for moving on to count as having read it.
	readAfter = 1500 * time.Millisecond
	// comesBackAfter is how long an answered entry stays out of the list, though the snapshot still has it.
	comesBackAfter = 2 * time.Second
)

// View is the inbox. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	window  *desk.Window
	actions actions.Actions
	needs   []builder.Need
	// selected is shown since a time. wanted is to be selected as soon as it is listed.
	selected entry
	since    time.Time
	wanted   builder.Ref
	// answered has what has been dealt with here, and may not have left the snapshot yet.
	answered map[question]bool

	head     *widgets.Drawing
	list     *list
	pane     *pane.Pane
	incoming *incoming
	empty    *empty
	root     *fyne.Container
}

// entry names a line of the list. A teammate's builder may have the id of one of the user's.
type entry struct {
	builder.Ref
	key string
}

// question names one reason of one builder's.
type question struct {
	builder.Ref
	id string
}

func entryOf(need builder.Need) entry {
	if need.Incoming != nil {
		return entry{need.Ref, need.Incoming.Key}
	}
	return entry{Ref: need.Ref}
}

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{window: window, actions: actions.Actions{Window: window}, answered: map[question]bool{}, pane: pane.New(window, nil)}
	v.pane.OnAnswer = v.moveOn
	v.pane.OnSettled = v.settled
	v.head = widgets.NewDrawing(fyne.Size{}, v.paintHead)
	v.list = newList(v)
	v.incoming = newIncoming(v)
	v.empty = newEmpty(v)
	least := func() fyne.Size { return fyne.NewSize(leastListWidth+pane.LeastWidth, 400) }
	v.root = container.New(widgets.Arranged{Least: least, Arrange: v.arrange},
		v.head, v.list.frame, v.pane.Container, v.incoming.Container, v.empty.Container)
	v.Page = desk.Page{
		Content: v.root, Detailed: true, Draw: func() { v.draw(false) }, Key: v.typedKey, Rune: v.typedRune,
		Enter:  func(ctx context.Context) { v.pane.Enter(ctx) },
		Hear:   v.hear,
		Chosen: func() builder.Ref { return v.pane.Builder().Ref() },
		Keys: slices.Concat([]desk.Key{
			{Name: "Up, Down", Does: "Select"},
			{Name: "Any letter", Does: "Begin a reply"},
			{Name: "Delete", Does: "Mark it as read, or dismiss its failure"},
			{Name: "Enter", Does: "Open its menu"},
			{Name: "Left, Right", Does: "Show another tab"},
			{Name: "Page Up, Page Down", Does: "Scroll the pane"},
		}, v.pane.Keys()),
	}
	return v
}

func (v *View) arrange(size fyne.Size) {
	width := min(max(leastListWidth, size.Width*0.34), 420, size.Width-pane.LeastWidth)
	v.head.Resize(fyne.NewSize(width, size.Height))
	widgets.Place(v.list.frame, widgets.Box{Y: headHeight, W: width, H: size.Height - headHeight - footHeight})
	right := widgets.Box{X: width, W: size.Width - width, H: size.Height}
	widgets.Place(v.pane.Container, right)
	widgets.Place(v.incoming.Container, right)
	widgets.Place(v.empty.Container, widgets.Box{W: size.Width, H: size.Height})
}

func (v *View) hear(word role.Word) {
	v.wanted = word.Selected
	v.draw(false)
}

func (v *View) index() int {
	return slices.IndexFunc(v.needs, func(need builder.Need) bool { return entryOf(need) == v.selected })
}

// draw shows the snapshot. chosen says that the user has just moved the selection.
func (v *View) draw(chosen bool) {
	was := v.index()
	v.needs = slices.DeleteFunc(v.window.Snapshot.Inbox(), func(need builder.Need) bool {
		return v.answered[question{need.Ref, need.Attention.ID}]
	})
	if i := slices.IndexFunc(v.needs, func(need builder.Need) bool { return need.Ref == v.wanted }); i >= 0 {
		v.selectAt(i)
	}
	if v.window.Known {
		v.wanted = builder.Ref{}
	}
	// A reply that is being written keeps its builder in the pane, also when that has left the list.
	b, absent := v.window.Snapshot.Find(v.selected.Ref)
	staying := absent == nil && v.pane.Writing()
	if v.index() < 0 && !staying {
		v.selectAt(min(max(0, was), len(v.needs)-1))
		b, _ = v.window.Snapshot.Find(v.selected.Ref)
	}
	switch i := v.index(); {
	case i >= 0 && v.needs[i].Incoming != nil:
		v.pane.Clear()
		v.incoming.show(v.needs[i].Incoming)
	case i >= 0 || staying:
		v.incoming.show(nil)
		v.pane.Display(b, chosen)
	default:
		v.incoming.show(nil)
		v.pane.Clear()
	}
	nothing := len(v.needs) == 0 && !staying
	v.empty.show(nothing)
	widgets.SetVisible(v.head, !nothing)
	widgets.SetVisible(v.list.frame, !nothing)
	v.head.Refresh()
	widgets.Refit(v.list.scroll)
	if !nothing {
		v.window.FocusIfFree(v.list)
	}
}

// selectAt selects an entry, or for -1 none.
func (v *View) selectAt(i int) {
	next := entry{}
	if i >= 0 {
		next = entryOf(v.needs[i])
		v.list.reveal(i)
	}
	if next != v.selected {
		v.selected = next
		v.since = time.Now()
	}
}

// choose is the user's own move. A reply that they have had time to read is then read.
func (v *View) choose(i int) {
	if i < 0 || i >= len(v.needs) || i == v.index() {
		return
	}
	if b := v.pane.Builder(); b.Attention.Is(builder.IsUnread) && time.Since(v.since) > readAfter {
		desk.Quietly(v.window.Desk, inspect.MarkRead, b.Ref())
	}
	v.selectAt(i)
	v.list.TakeFocus()
	v.draw(true)
}

// moveOn takes an entry off the list as its answer is sent, so that the next key is for the next one.
func (v *View) moveOn(b builder.Builder) {
	if b.Attention != nil {
		v.answered[question{b.Ref(), b.Attention.ID}] = true
	}
	v.list.TakeFocus()
	v.draw(true)
}

func (v *View) settled(b builder.Builder, taken bool) {
	if b.Attention == nil {
		return
	}
	forget := func() {
		delete(v.answered, question{b.Ref(), b.Attention.ID})
		v.window.Page().Draw()
	}
	if taken {
		time.AfterFunc(comesBackAfter, func() { v.window.ToUI(forget) })
	} else {
		forget()
	}
}

// putAway takes a reply or a setback off the list, and tells the agent nothing. A question stays.
func (v *View) putAway() {
	b := v.pane.Builder()
	which := inspect.MarkRead
	switch {
	case b.Attention.Dismissible():
		which = inspect.Dismiss
	case !b.Attention.Is(builder.IsUnread):
		return
	}
	desk.Run(v.window.Bar, desk.Task[builder.Ref, action.None]{
		Doing: "Marking " + b.ID, Action: which, Request: b.Ref(), Over: func(succeeded bool) { v.settled(b, succeeded) },
	})
	v.moveOn(b)
}

func (v *View) typedRune(r rune) {
	if !v.pane.Digit(r) && r != ' ' {
		v.pane.Write(string(r))
	}
}

func (v *View) typedKey(key fyne.KeyName) {
	switch key {
	case fyne.KeyDown:
		v.choose(v.index() + 1)
	case fyne.KeyUp:
		v.choose(v.index() - 1)
	case fyne.KeyHome:
		v.choose(0)
	case fyne.KeyEnd:
		v.choose(len(v.needs) - 1)
	case fyne.KeyLeft:
		v.pane.Turn(-1)
	case fyne.KeyRight:
		v.pane.Turn(+1)
	case fyne.KeyPageUp, fyne.KeyPageDown:
		v.pane.Scroll(key)
	case fyne.KeyDelete:
		v.putAway()
	case fyne.KeyReturn, fyne.KeyEnter, desktop.KeyMenu:
		v.showMenu(v.list.menuPoint())
	case fyne.KeyEscape:
		if v.pane.HasFocus() {
			v.list.TakeFocus()
			v.draw(false)
		} else {
			v.window.Bar.Dismiss()
		}
	}
}

func (v *View) showMenu(at fyne.Position) {
	switch i := v.index(); {
	case i < 0:
	case v.needs[i].Incoming != nil:
		widgets.ShowMenu(v.window.Canvas(), at, v.incoming.entries())
	default:
		widgets.ShowMenu(v.window.Canvas(), at, v.actions.BuilderMenu(v.pane.Builder()))
	}
}
