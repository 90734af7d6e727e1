package widgets

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
)

// Field is a text input that leaves Tab, Esc and the keys that it has no use for to its window.
type Field struct {
	widget.Entry
	// Within is the scroller that holds it, if one does.
	Within *container.Scroll
	// EnterSubmits leaves a new line to Shift+Enter, in one of several rows.
	EnterSubmits bool
	// OnKey, if set, is offered each key first, and reports whether it took it.
	OnKey func(fyne.KeyName) bool
}

// NewField returns an empty input of one row.
func NewField(hint string) *Field {
	field := &Field{}
	field.PlaceHolder = hint
	field.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	field.ExtendBaseWidget(field)
	return field
}

// SetText puts the cursor after the text. Fyne's own leaves it in front, where typing would then go.
func (f *Field) SetText(text string) {
	f.Entry.SetText(text)
	f.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown})
}

// Watch adds to what is called when the text changes.
func (f *Field) Watch(changed func(text string)) {
	earlier := f.OnChanged
	f.OnChanged = func(text string) {
		if earlier != nil {
			earlier(text)
		}
		changed(text)
	}
}

// FocusGained implements fyne.Focusable.
func (f *Field) FocusGained() {
	f.Entry.FocusGained()
	revealWithin(f.Within, f)
}

// AcceptsTab implements fyne.Tabbable.
func (*Field) AcceptsTab() bool { return false }

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	vertical := slices.Contains([]fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown}, event.Name)
	enter := event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter
	switch {
	case f.OnKey != nil && f.OnKey(event.Name):
	case event.Name == fyne.KeyEscape, event.Name == fyne.KeyF3, event.Name == fyne.KeyF10, vertical && !f.MultiLine:
		passKey(f, event)
	case enter && f.EnterSubmits && Shifted():
		f.TypedRune('\n')
	case enter && f.EnterSubmits:
		f.OnSubmitted(f.Text)
	default:
		f.Entry.TypedKey(event)
	}
}

// editingKeys are those of the shortcuts that move in a text or erase it.
var editingKeys = []fyne.KeyName{fyne.KeyLeft, fyne.KeyRight, fyne.KeyBackspace, fyne.KeyDelete, fyne.KeyHome, fyne.KeyEnd}

// TypedShortcut submits on Ctrl+Enter, and leaves the shortcuts that edit no text to its window.
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	switch keys, custom := shortcut.(*desktop.CustomShortcut); {
	case custom && keys.KeyName == fyne.KeyReturn && f.OnSubmitted != nil:
		f.OnSubmitted(f.Text)
	case custom && !slices.Contains(editingKeys, keys.KeyName):
		passShortcut(f, shortcut)
	default:
		f.Entry.TypedShortcut(shortcut)
	}
}

// Check is a check box that leaves other keys than Space to its window.
type Check struct{ widget.Check }

// NewCheck returns a check box.
func NewCheck(label string, checked bool) *Check {
	check := &Check{}
	check.Text = label
	check.Checked = checked
	check.ExtendBaseWidget(check)
	return check
}

// TypedKey implements fyne.Focusable.
func (c *Check) TypedKey(event *fyne.KeyEvent) { passKey(c, event) }

// Matches reports whether each word of a filter is in one of some texts, in any case.
func Matches(filter string, texts ...string) bool {
	return strings.TrimSpace(filter) == "" || builder.HasWords(filter, texts...)
}
