package widgets

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
)

// Style is how a Text is set.
type Style struct {
	Color fyne.ThemeColorName
	// Size is the theme's. Points, if set, takes its place in a drawing.
	Size               fyne.ThemeSizeName
	Points             float32
	Bold, Italic, Mono bool
}

// The styles.
var (
	Heading = Style{Size: theme.SizeNameHeadingText, Bold: true}
	Title   = Style{Size: theme.SizeNameSubHeadingText, Bold: true}
	Label   = Style{Size: theme.SizeNameCaptionText, Bold: true}
	Strong  = Style{Bold: true}
	Body    = Style{}
	Quiet   = Style{Color: look.Muted}
	Code    = Style{Mono: true, Size: theme.SizeNameCaptionText}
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
		ColorName: style.Color, SizeName: style.Size, TextStyle: style.face(),
	}}}
	t.Segments = []widget.RichTextSegment{t.segment}
	t.Hidden = text == ""
	t.Scroll = fyne.ScrollNone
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
		t.whole = text
		t.segment.Style.ColorName = color
		t.Hidden = text == ""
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

func (t *Text) fitted(width float32) string {
	if t.Truncation != fyne.TextTruncateClip || width == 0 {
		return t.whole
	}
	style := t.segment.Style
	return Style{Size: style.SizeName, Bold: style.TextStyle.Bold}.Cut(t.whole, width-2*theme.InnerPadding()-1)
}

// In returns the style in another colour.
func (s Style) In(color fyne.ThemeColorName) Style {
	s.Color = color
	return s
}

func (s Style) points() float32 {
	if s.Points > 0 {
		return s.Points
	}
	return theme.Size(cmp.Or(s.Size, theme.SizeNameText))
}

func (s Style) ink() fyne.ThemeColorName { return cmp.Or(s.Color, theme.ColorNameForeground) }

func (s Style) face() fyne.TextStyle {
	return fyne.TextStyle{Bold: s.Bold, Italic: s.Italic, Monospace: s.Mono}
}

// Measure returns the size of a line of text.
func (s Style) Measure(text string) fyne.Size { return fyne.MeasureText(text, s.points(), s.face()) }

// Cut shortens a text to a width. Fyne's own ellipsis measures with one font
// only, so a script that needs another runs over its neighbour.
func (s Style) Cut(text string, width float32) string {
	// Each try shapes the text, so it begins with a guess instead of halving.
	for measured := s.Measure(text).Width; measured > width; measured = s.Measure(text).Width {
		length := utf8.RuneCountInString(text)
		if length <= 1 || width <= 0 {
			return ""
		}
		text = builder.Shorten(text, max(1, min(length-1, int(float32(length)*width/measured))))
	}
	return text
}

// Wrap breaks a text into at most some lines of a width, and cuts the last.
func (s Style) Wrap(text string, width float32, most int) (lines []string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(lines) < most-1 && s.Measure(line+" "+word).Width > width {
			lines = append(lines, s.Cut(line, width))
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	return append(lines, s.Cut(line, width))
}

// Sentence sets a message as one line that begins with a capital, unless it begins with one of some names or what looks like one.
func Sentence(text string, names ...string) string {
	text = builder.Shorten(builder.OneLine(text), 600)
	if word, _, _ := strings.Cut(text, " "); slices.Contains(names, word) || strings.ContainsAny(word, "0123456789-_./:") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return strings.Map(unicode.ToUpper, string(first)[:size]) + text[size:]
}

// HomePath spells a path as people do, with ~ for their home.
func HomePath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path+"/", home+"/") {
		path = "~" + strings.TrimPrefix(path, home)
	}
	return builder.OneLine(path)
}

// PathOn is HomePath for a path that may be another machine's, whose home is not this one's.
func PathOn(machine, path string) string {
	if machine != "" {
		return builder.OneLine(path)
	}
	return HomePath(path)
}
