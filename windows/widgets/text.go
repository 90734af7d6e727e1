package widgets

import (
	"cmp"
	"sort"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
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
	// whole is the text before any cut.
	whole string
}

// NewText returns a text.
func NewText(text string, style Style, fit Fit) *Text {
	t := &Text{whole: text, segment: &widget.TextSegment{Text: text, Style: widget.RichTextStyle{
		ColorName: style.Color, SizeName: style.Size, TextStyle: fyne.TextStyle{Bold: style.Bold},
	}}}
	t.Segments, t.Hidden, t.Scroll = []widget.RichTextSegment{t.segment}, text == "", fyne.ScrollNone
	switch fit {
	case Cut:
		t.Truncation = fyne.TextTruncateClip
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
	if t.whole != text || t.segment.Style.ColorName != color {
		t.whole, t.segment.Style.ColorName, t.Hidden = text, color, text == ""
		t.segment.Text = t.fitted(t.Size().Width)
		t.Refresh()
	}
}

// Resize implements fyne.CanvasObject.
func (t *Text) Resize(size fyne.Size) {
	if size.Width != t.Size().Width {
		t.segment.Text = t.fitted(size.Width)
	}
	t.RichText.Resize(size)
}

// fitted cuts the text to a width. Fyne's own ellipsis measures with one font
// only, so a script that needs another runs over its neighbour.
func (t *Text) fitted(width float32) string {
	style := t.segment.Style
	fits := func(text string) bool {
		size := theme.Size(cmp.Or(style.SizeName, theme.SizeNameText))
		return fyne.MeasureText(text, size, style.TextStyle).Width <= width-2*theme.InnerPadding()-1
	}
	if t.Truncation != fyne.TextTruncateClip || width == 0 || fits(t.whole) {
		return t.whole
	}
	tooLong := sort.Search(utf8.RuneCountInString(t.whole), func(n int) bool { return !fits(builder.Shorten(t.whole, n+1)) })
	return builder.Shorten(t.whole, max(1, tooLong))
}
