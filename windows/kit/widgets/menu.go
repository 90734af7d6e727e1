package widgets

import (
	"sync"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Entry is one line of a menu. The zero Entry is a separator.
type Entry struct {
	Label string
	// WhyNot disables the entry, and stands beside it.
	WhyNot string
	Do     func()
}

// Remark is a line of a menu that does nothing.
func Remark(text string) Entry { return Entry{Label: text} }

// Enabled reports whether the entry can be chosen.
func (e Entry) Enabled() bool { return e.Do != nil && e.WhyNot == "" }

func (e Entry) height() float32 {
	if e.Label == "" {
		return 7
	}
	return 25
}

const menuMargin, maxWhyWidth = 10, 340

// Menu is a pop-up menu whose disabled entries say why. Fyne's own has neither a second column nor tooltips.
type Menu struct {
	Drawing
	Entries []Entry
	current int
	popUp   *widget.PopUp
	scroll  *container.Scroll
}

// ShowMenu opens a menu at a point of a canvas. No entry is current at first, so that a stray Enter does nothing.
func ShowMenu(on fyne.Canvas, at fyne.Position, entries []Entry) *Menu {
	m := &Menu{Entries: entries, current: -1}
	m.Paint = m.paint
	m.Least = sync.OnceValue(m.least)
	m.ExtendBaseWidget(m)
	m.scroll = container.NewVScroll(m)
	m.scroll.SetMinSize(m.Least().Min(on.Size().SubtractWidthHeight(24, 24)))
	// Fyne's shadow alone is lost on a card of the same colour.
	edge := NewSheet("", theme.ColorNameInputBorder, 0)
	reach := -theme.InnerPadding() / 2
	m.popUp = widget.NewPopUp(container.NewStack(Inset(reach, reach, edge), m.scroll), on)
	m.popUp.ShowAtPosition(at)
	on.Focus(m)
	return m
}

func (m *Menu) least() fyne.Size {
	size := fyne.NewSize(160, 0)
	for _, entry := range m.Entries {
		width := min(Body.Measure(entry.Label).Width, 2*maxWhyWidth) + 2*menuMargin + 1
		if entry.WhyNot != "" {
			width += 20 + min(maxWhyWidth, Caption.Measure(entry.WhyNot).Width)
		}
		size = fyne.NewSize(max(size.Width, width), size.Height+entry.height())
	}
	return size
}

func (m *Menu) box(i int) Box {
	box := Box{W: m.Size().Width, H: m.Entries[i].height()}
	for _, above := range m.Entries[:i] {
		box.Y += above.height()
	}
	return box
}

func (m *Menu) paint(s *Sketch) {
	for i, entry := range m.Entries {
		box := m.box(i)
		inner := Box{menuMargin, box.Y, box.W - 2*menuMargin, box.H}
		switch {
		case entry.Label == "":
			s.Rect(Box{0, box.Y + 3, box.W, 1}, 0, theme.ColorNameSeparator, "")
		case entry.Enabled():
			if i == m.current {
				s.Rect(box, 4, theme.ColorNameSelection, "")
			}
			s.Text(inner, entry.Label, Body)
		default:
			left := s.Text(inner, entry.Label, Quiet) + 16
			s.TextRight(Box{left, box.Y, inner.X + inner.W - left, box.H}, entry.WhyNot, Caption)
		}
	}
}

// choose closes the menu and does the current entry, if there is one.
func (m *Menu) choose() {
	if m.current >= 0 {
		m.popUp.Hide()
		m.Entries[m.current].Do()
	}
}

// step makes the next entry that passes a test current.
func (m *Menu) step(direction int, passes func(Entry) bool) {
	count := len(m.Entries)
	at := max(m.current, min(0, -direction))
	for range count {
		at = (at + direction + count) % count
		if m.Entries[at].Enabled() && passes(m.Entries[at]) {
			m.current = at
			m.Refresh()
			Reveal(m.scroll, m.box(at))
			return
		}
	}
}

func (m *Menu) point(at fyne.Position) {
	current := -1
	for i, entry := range m.Entries {
		if entry.Enabled() && m.box(i).Holds(at) {
			current = i
		}
	}
	if current != m.current {
		m.current = current
		m.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (m *Menu) Tapped(event *fyne.PointEvent) {
	m.point(event.Position)
	m.choose()
}

// MouseIn implements desktop.Hoverable. A menu that opens under a resting pointer keeps its choice.
func (*Menu) MouseIn(*desktop.MouseEvent) {}

// MouseMoved implements desktop.Hoverable.
func (m *Menu) MouseMoved(event *desktop.MouseEvent) { m.point(event.Position) }

// MouseOut implements desktop.Hoverable.
func (*Menu) MouseOut() {}

// FocusGained implements fyne.Focusable.
func (*Menu) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (*Menu) FocusLost() {}

// TypedRune goes to the next entry that begins with a letter.
func (m *Menu) TypedRune(r rune) {
	m.step(+1, func(entry Entry) bool { return unicode.ToLower([]rune(entry.Label)[0]) == unicode.ToLower(r) })
}

// TypedKey implements fyne.Focusable.
func (m *Menu) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyDown:
		m.step(+1, Entry.Enabled)
	case fyne.KeyUp:
		m.step(-1, Entry.Enabled)
	case fyne.KeyReturn, fyne.KeyEnter:
		m.choose()
	case fyne.KeyEscape:
		m.popUp.Hide()
	}
}
