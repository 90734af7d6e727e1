package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/look"
)

// Style is how a Text is set.
type Style struct {
	Color fyne.ThemeColorName
	Size  fyne.ThemeSizeName
	Bold  bool
}

// The styles.
var (
	Heading = Style{Size: theme.SizeNameHeadingText, Bold: true}
	Strong  = Style{Bold: true}
	Body    = Style{}
	Quiet   = Style{Color: look.Muted}
	Caption = Style{Color: look.Muted, Size: theme.SizeNameCaptionText}
)

// Fit is what a Text does when it is too long.
type Fit int

// The fits.
const (
	Whole Fit = iota // it takes the width that it needs
	Cut              // it ends in an ellipsis
	Wrap
)

// Text is plain text, never markup, in any of the theme's colours. It hides while empty.
type Text struct {
	widget.RichText
	segment *widget.TextSegment
}

// NewText returns a text.
func NewText(text string, style Style, fit Fit) *Text {
	t := &Text{segment: &widget.TextSegment{Text: text, Style: widget.RichTextStyle{
		ColorName: style.Color, SizeName: style.Size, TextStyle: fyne.TextStyle{Bold: style.Bold},
	}}}
	t.Segments, t.Hidden, t.Scroll = []widget.RichTextSegment{t.segment}, text == "", fyne.ScrollNone
	switch fit {
	case Cut:
		t.Truncation = fyne.TextTruncateEllipsis
	case Wrap:
		t.Wrapping = fyne.TextWrapWord
	case Whole:
	}
	t.ExtendBaseWidget(t)
	return t
}

// Set changes the text.
func (t *Text) Set(text string) { t.SetColored(text, t.segment.Style.ColorName) }

// SetColored changes the text and its colour.
func (t *Text) SetColored(text string, color fyne.ThemeColorName) {
	if t.segment.Text != text || t.segment.Style.ColorName != color {
		t.segment.Text, t.segment.Style.ColorName, t.Hidden = text, color, text == ""
		t.Refresh()
	}
}
