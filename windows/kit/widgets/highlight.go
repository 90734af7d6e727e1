package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers" // v2's would parse all its languages at every start of the program, for 7 ms

	"github.com/muster-app/muster/windows/kit/look"
)

// maxHighlighted is the longest code that is coloured. The lexers take a second for some hundreds of kilobytes.
const maxHighlighted = 48 << 10

// Highlight sets code in the colours of a language, which may be named by a file. One that is not known stays plain.
// The first use of each takes a moment, so call it off Fyne's goroutine where that is easy.
func Highlight(code, language string) (lines []Line) {
	if language == "diff" || language == "patch" {
		return ChangeLines(code)
	}
	if language == "" || code == "" || len(code) > maxHighlighted {
		return PlainLines(code)
	}
	lexer := lexers.Get(language)
	if lexer == nil {
		return PlainLines(code)
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, code)
	if err != nil {
		return PlainLines(code)
	}
	for _, row := range chroma.SplitTokensIntoLines(slices.Collect(tokens)) {
		line := Line{Fixed: true}
		for _, token := range row {
			line.Spans = append(line.Spans, Span{Text: Printable(token.Value), Style: Code.In(colorOf(token.Type))})
		}
		lines = append(lines, line)
	}
	return lines
}

func colorOf(kind chroma.TokenType) fyne.ThemeColorName {
	switch {
	case kind.InCategory(chroma.Comment):
		return look.Muted
	case kind.InCategory(chroma.Keyword), kind == chroma.NameTag:
		return look.Keyword
	case kind.InSubCategory(chroma.LiteralString):
		return look.Quoted
	case kind.InCategory(chroma.Literal), kind == chroma.NameConstant:
		return look.GitModified
	case kind == chroma.NameFunction, kind == chroma.NameClass, kind == chroma.NameBuiltin, kind == chroma.NameAttribute:
		return look.Named
	}
	return ""
}
