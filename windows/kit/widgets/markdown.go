package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
)

// Fyne takes minutes to wrap some thousands of lines.
const maxMarkdownLines, maxMarkdownLength = 250, 16_000

// NewMarkdown returns an empty view of Markdown.
func NewMarkdown() *widget.RichText {
	return &widget.RichText{Wrapping: fyne.TextWrapWord, Scroll: fyne.ScrollNone}
}

// SetMarkdown renders a text that may be anybody's. It loads no image, and only a web link can be clicked.
func SetMarkdown(view *widget.RichText, text, ifCut string) {
	shown := builder.Shorten(text, maxMarkdownLength)
	if lines := strings.SplitN(shown, "\n", maxMarkdownLines+1); len(lines) > maxMarkdownLines {
		shown = strings.Join(lines[:maxMarkdownLines], "\n")
	}
	// Parsed apart from the view, which would load the images as soon as it had them.
	view.Segments = spaced(harmless(widget.NewRichTextFromMarkdown(shown).Segments))
	if shown != text {
		view.Segments = append(view.Segments, &widget.TextSegment{Text: ifCut, Style: widget.RichTextStyle{ColorName: look.Muted}})
	}
	view.Refresh()
}

// spaced puts air above each heading, which Fyne does not.
func spaced(segments []widget.RichTextSegment) (all []widget.RichTextSegment) {
	wasHeading := true
	for _, segment := range segments {
		text, _ := segment.(*widget.TextSegment)
		isHeading := text != nil && (text.Style.SizeName == theme.SizeNameHeadingText ||
			text.Style.SizeName == theme.SizeNameSubHeadingText)
		if isHeading && !wasHeading {
			all = append(all, &widget.TextSegment{Text: " ", Style: widget.RichTextStyle{SizeName: theme.SizeNameInnerPadding}})
		}
		all = append(all, segment)
		wasHeading = isHeading
	}
	return all
}

func harmless(segments []widget.RichTextSegment) []widget.RichTextSegment {
	plain := func(text string) widget.RichTextSegment {
		return &widget.TextSegment{Text: text, Style: widget.RichTextStyleInline}
	}
	for i, segment := range segments {
		switch segment := segment.(type) {
		case *widget.ImageSegment:
			segments[i] = plain("[an image, not loaded]")
		case *widget.HyperlinkSegment:
			if segment.URL == nil || segment.URL.Scheme != "https" && segment.URL.Scheme != "http" {
				segments[i] = plain(segment.Text)
			} else if !strings.Contains(segment.Text, segment.URL.Host) {
				segment.Text += " (" + segment.URL.Host + ")" // there is no tooltip to say where it leads
			}
		case *widget.ListSegment:
			harmless(segment.Items)
		case *widget.ParagraphSegment:
			harmless(segment.Texts)
		case *widget.TextSegment:
			if segment.Style.TextStyle.Monospace {
				segment.Style.SizeName = Code.Size
			}
		}
	}
	return segments
}
