package widgets

import (
	"math"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// spot is a place in a document's text.
type spot struct{ line, offset int }

// selection is a document's, from where it began to where it has been taken.
type selection struct {
	anchor, caret spot
	dragging      bool
	clicks        Clicks
}

func (s selection) ends() (first, last spot) {
	if s.anchor.line < s.caret.line || s.anchor.line == s.caret.line && s.anchor.offset < s.caret.offset {
		return s.anchor, s.caret
	}
	return s.caret, s.anchor
}

// selectedIn returns the offsets between which a line is selected.
func (s selection) selectedIn(line int) (from, to int) {
	first, last := s.ends()
	if line < first.line || line > last.line {
		return 0, 0
	}
	to = math.MaxInt32
	if line == first.line {
		from = first.offset
	}
	if line == last.line {
		to = last.offset
	}
	return from, to
}

// Selected returns the text that is selected.
func (d *Document) Selected() string {
	var parts []string
	first, last := d.ends()
	for i := first.line; i <= last.line && i < len(d.lines); i++ {
		line := &d.lines[i]
		text := line.Text()
		from, to := d.selectedIn(i)
		text = text[min(from, len(text)):min(to, len(text))]
		if line.Bullet != "" && i > first.line {
			text = line.Bullet + " " + text
		}
		if line.Fixed && line.Single {
			text = strings.TrimRight(text, " ")
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n")
}

// rowAt returns the line and the row at a point of a document that has lines, and the point's distance from where that begins.
func (d *Document) rowAt(at fyne.Position) (line int, pieces row, x float32) {
	line = d.lineAt(at.Y)
	box := d.textBox(line)
	rows := d.rowsOf(line)
	return line, rows[max(0, min(len(rows)-1, int((at.Y-box.Y)/box.H)))], at.X - box.X
}

func (d *Document) spotAt(at fyne.Position) spot {
	if len(d.lines) == 0 {
		return spot{}
	}
	line, pieces, x := d.rowAt(at)
	if at.Y > d.tops[len(d.lines)] {
		x = math.MaxFloat32
	}
	return spot{line, pieces.offsetAt(x)}
}

func (d *Document) selectAll() {
	d.anchor = spot{}
	d.caret = spot{max(0, len(d.lines)-1), math.MaxInt32}
	d.Refresh()
}

func (d *Document) selectWord(at spot) {
	text := d.lines[at.line].Text()
	apart := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	}
	d.anchor = spot{at.line, 0}
	d.caret = spot{at.line, len(text)}
	at.offset = min(at.offset, len(text))
	if before := strings.LastIndexFunc(text[:at.offset], apart); before >= 0 {
		_, size := utf8.DecodeRuneInString(text[before:])
		d.anchor.offset = before + size
	}
	if after := strings.IndexFunc(text[at.offset:], apart); after >= 0 {
		d.caret.offset = at.offset + after
	}
}

func (d *Document) copy() {
	if text := d.Selected(); text != "" {
		fyne.CurrentApp().Clipboard().SetContent(text)
	}
}

// Tapped implements fyne.Tappable.
func (d *Document) Tapped(event *fyne.PointEvent) {
	if len(d.lines) == 0 {
		return
	}
	d.TakeFocus()
	defer d.Refresh()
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
	ShowMenu(d.canvas(), event.AbsolutePosition, []Entry{copySelected, {Label: "Copy All", Do: func() {
		d.selectAll()
		d.copy()
	}}})
}

// Dragged implements fyne.Draggable.
func (d *Document) Dragged(event *fyne.DragEvent) {
	if !d.dragging {
		d.dragging = true
		d.anchor = d.spotAt(event.Position.Subtract(event.Dragged))
		d.TakeFocus()
	}
	// Fyne counts a drag's position from where the drawing stood at its beginning, and the drawing scrolls.
	at := event.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(d))
	d.caret = d.spotAt(at)
	Reveal(d.Scroll, Box{Y: at.Y})
	d.Refresh()
}

// DragEnd implements fyne.Draggable.
func (d *Document) DragEnd() { d.dragging = false }

// Cursor implements desktop.Cursorable.
func (*Document) Cursor() desktop.Cursor { return desktop.TextCursor }

// TypedKey implements fyne.Focusable.
func (d *Document) TypedKey(event *fyne.KeyEvent) {
	switch {
	case ScrollByKey(d.Scroll, event.Name):
	case event.Name == fyne.KeyReturn && d.OnFold != nil:
		d.OnFold("")
	default:
		d.Focusable.TypedKey(event)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (d *Document) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		d.copy()
	case *fyne.ShortcutSelectAll:
		d.selectAll()
	default:
		passShortcut(d, shortcut)
	}
}
