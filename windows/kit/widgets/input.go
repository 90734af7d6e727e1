package widgets

import (
	"net/url"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Tapped implements fyne.Tappable.
func (d *Document) Tapped(event *fyne.PointEvent) {
	if len(d.lines) == 0 {
		return
	}
	d.TakeFocus()
	defer d.Refresh()
	if line, label := d.buttonAt(event.Position); label != "" {
		d.OnButton(line, label)
		return
	}
	if d.inGutter(event.Position) {
		d.SelectLine(d.partAt(event.Position), Shifted() && d.Chosen() != nil)
		d.OnGutter()
		return
	}
	d.right = d.partAt(event.Position).Right
	at := d.spotAt(event.Position)
	line, pieces, x := d.rowAt(event.Position)
	if fold := d.lines[line].Fold; fold != "" && d.OnFold != nil {
		d.OnFold(fold)
		return
	}
	for _, one := range pieces {
		if address, err := url.Parse(one.span.Link); one.span.Link != "" && err == nil && x >= one.x && x < one.x+one.w {
			_ = fyne.CurrentApp().OpenURL(address) // with no browser there is nothing else to try
			return
		}
	}
	if d.clicks.Twice(at == d.anchor) {
		d.selectWord(at)
	} else {
		d.anchor = at
		d.caret = at
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (d *Document) TappedSecondary(event *fyne.PointEvent) {
	copySelected := Entry{Label: "Copy", Do: d.copy}
	if d.Selected() == "" {
		copySelected.WhyNot = "nothing is selected"
	}
	var own []Entry
	if d.Entries != nil && len(d.lines) > 0 {
		if !slices.Contains(d.Chosen(), d.partAt(event.Position)) {
			d.SelectLine(d.partAt(event.Position), false)
			copySelected.WhyNot = ""
		}
		own = d.Entries()
	}
	ShowMenu(d.canvas(), event.AbsolutePosition, append(own, copySelected, Entry{Label: "Copy All", Do: func() {
		d.selectAll()
		d.copy()
	}}))
}

// Dragged implements fyne.Draggable.
func (d *Document) Dragged(event *fyne.DragEvent) {
	if len(d.lines) == 0 {
		return
	}
	if !d.dragging {
		start := event.Position.Subtract(event.Dragged)
		d.dragging = true
		d.byGutter = d.inGutter(start)
		d.right = d.partAt(start).Right
		d.anchor = d.spotAt(start)
		d.TakeFocus()
	}
	// Fyne counts a drag's position from where the drawing stood at its beginning, and the drawing scrolls.
	at := event.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(d))
	d.caret = d.spotAt(at)
	if d.byGutter {
		d.selectLines(d.anchor.line, d.caret.line)
	}
	Reveal(d.Scroll, Box{Y: at.Y})
	d.Refresh()
}

// DragEnd implements fyne.Draggable.
func (d *Document) DragEnd() {
	d.dragging = false
	if d.byGutter {
		d.byGutter = false
		d.OnGutter()
	}
}

// Cursor implements desktop.Cursorable.
func (*Document) Cursor() desktop.Cursor { return desktop.TextCursor }

// TypedKey implements fyne.Focusable.
func (d *Document) TypedKey(event *fyne.KeyEvent) {
	switch {
	case d.OnKey != nil && d.OnKey(event.Name), ScrollByKey(d.Scroll, event.Name):
	case event.Name == fyne.KeyReturn && d.OnFold != nil:
		d.OnFold("")
	default:
		d.Focusable.TypedKey(event)
	}
}

// TypedRune implements fyne.Focusable.
func (d *Document) TypedRune(r rune) {
	if d.OnRune == nil || !d.OnRune(r) {
		d.Focusable.TypedRune(r)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (d *Document) TypedShortcut(shortcut fyne.Shortcut) {
	if keys, custom := shortcut.(*desktop.CustomShortcut); custom && keys.KeyName == fyne.KeyF && d.OnFind != nil {
		d.OnFind()
		return
	}
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		d.copy()
	case *fyne.ShortcutSelectAll:
		d.selectAll()
	default:
		passShortcut(d, shortcut)
	}
}
