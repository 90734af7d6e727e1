package browser

import (
	"slices"
	"sort"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const treeWidth, margin, indent = 400, 10, 16

// placed is a row with its place.
type placed struct {
	row
	box widgets.Box
}

// tree is the sections with their rows. Only those in view are painted.
type tree struct {
	widgets.Pointable
	view   *View
	scroll *container.Scroll
	frame  *fyne.Container
	rows   []placed
	clicks widgets.Clicks
	// pointed is when it was last clicked.
	pointed time.Time
	// dragged is the section that is being dragged, and over the one that it is over.
	dragging      bool
	dragged, over section
}

func newTree(v *View) *tree {
	t := &tree{view: v}
	t.Paint, t.Least = t.paint, func() fyne.Size {
		if len(t.rows) == 0 {
			return fyne.NewSize(treeWidth, 0)
		}
		last := t.rows[len(t.rows)-1].box
		return fyne.NewSize(treeWidth, last.Y+last.H+margin)
	}
	t.ExtendBaseWidget(t)
	t.scroll, t.frame = widgets.NewViewport(t)
	return t
}

func (t *tree) set(rows []row) {
	t.rows = make([]placed, len(rows))
	var y float32
	for i, r := range rows {
		box := widgets.Box{X: margin, Y: y, W: treeWidth - 2*margin, H: 23}
		switch r.kind {
		case headerRow:
			box.Y, box.H = y+min(y, 8), 28
		case rootRow, machineRow:
			box.H = 28
		case problemRow:
			box.H = 8 + problemLine*float32(len(problemLines(r)))
		}
		t.rows[i] = placed{r, box}
		y = box.Y + box.H
	}
	widgets.Refit(t.scroll)
}

func (t *tree) indexAt(y float32) int {
	return sort.Search(len(t.rows), func(i int) bool { return t.rows[i].box.Y+t.rows[i].box.H > y })
}

// find returns a row, or one with no section.
func (t *tree) find(k key) placed {
	if at := slices.IndexFunc(t.rows, func(p placed) bool { return p.key == k }); at >= 0 {
		return t.rows[at]
	}
	return placed{}
}

func (t *tree) reveal(keys ...key) {
	for _, k := range keys {
		if p := t.find(k); p.section != "" {
			widgets.Reveal(t.scroll, widgets.Box{Y: p.box.Y - 30, H: p.box.H + 60})
		}
	}
}

// step selects the next row up or down.
func (t *tree) step(direction int) {
	at := slices.IndexFunc(t.rows, func(p placed) bool { return p.key == t.view.selected })
	for at += direction; at >= 0 && at < len(t.rows); at += direction {
		if r := t.rows[at].row; r.kind != remarkRow {
			t.view.choose(r)
			t.reveal(r.key)
			return
		}
	}
}

func (t *tree) pick(at fyne.Position) (placed, bool) {
	t.pointed = time.Now()
	t.view.window.Canvas().Unfocus()
	if i := t.indexAt(at.Y); i < len(t.rows) && t.rows[i].kind != remarkRow {
		return t.rows[i], true
	}
	return placed{}, false
}

// Tapped implements fyne.Tappable.
func (t *tree) Tapped(event *fyne.PointEvent) {
	p, hit := t.pick(event.Position)
	if !hit {
		return
	}
	twice := t.clicks.Twice(p.key == t.view.selected)
	for _, button := range t.buttons(p) {
		if button.box.Holds(event.Position) {
			button.Do()
			return
		}
	}
	if twice && (p.kind == fileRow || p.kind == problemRow) {
		t.view.onFile("", filetree.Edit, p.path).Do()
		return
	}
	t.view.toggle(p.row)
}

// TappedSecondary implements fyne.SecondaryTappable.
func (t *tree) TappedSecondary(event *fyne.PointEvent) {
	if p, hit := t.pick(event.Position); hit {
		t.view.choose(p.row)
		widgets.ShowMenu(t.view.window.Canvas(), event.AbsolutePosition, t.view.menu(p.row))
	}
}

// Dragged implements fyne.Draggable. A section is dragged by its header.
func (t *tree) Dragged(event *fyne.DragEvent) {
	if !t.dragging {
		if p, hit := t.pick(event.Position.Subtract(event.Dragged)); hit && p.kind == headerRow {
			t.dragged = p.section
		}
	}
	t.dragging, t.over = true, t.rows[min(t.indexAt(event.Position.Y), len(t.rows)-1)].section
	t.Refresh()
}

// DragEnd implements fyne.Draggable.
func (t *tree) DragEnd() {
	dragged := t.dragged
	t.dragging = false
	t.dragged = ""
	if dragged != "" {
		t.view.move(dragged, slices.Index(t.view.Order, t.over))
		t.view.rearranged()
	}
}

// button is one of a header's actions.
type button struct {
	widgets.Entry
	box widgets.Box
	tip string
}

func (t *tree) buttons(p placed) (buttons []button) {
	if p.kind != headerRow {
		return nil
	}
	right := p.box.X + p.box.W
	for _, entry := range t.view.headerEntries(p.section) {
		tip := entry.Label
		entry.Label = map[byte]string{'N': "+", 'A': "Add existing", 'O': "Open"}[entry.Label[0]]
		width := widgets.Body.Measure(entry.Label).Width + 16
		right -= width
		buttons = append(buttons, button{entry, widgets.Box{X: right, Y: p.box.Y, W: width, H: p.box.H}, tip})
	}
	return buttons
}
