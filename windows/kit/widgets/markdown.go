package widgets

import (
	"net/url"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/theme"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/muster-app/muster/windows/kit/look"
)

const (
	// maxMarkdown is how much of a text is parsed. The rest is shown as it is.
	maxMarkdown = 200 << 10
	blockGap    = 9
	listIndent  = 24
	// deepest keeps what is nested without end within the window.
	deepest = 8 * listIndent
)

// Markdown sets a text that may be anybody's. It loads no image, and only a web link can be clicked.
func Markdown(source string) []Line {
	source = strings.TrimPrefix(source, "\ufeff")
	rest := ""
	if len(source) > maxMarkdown {
		cut := strings.LastIndexByte(source[:maxMarkdown], '\n') + 1
		source, rest = source[:cut], source[cut:]
	}
	m := markdown{source: []byte(source)}
	m.blocks(goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(m.source)), nesting{})
	return append(Spaced(0, m.lines...), PlainLines(rest)...)
}

type markdown struct {
	source []byte
	lines  []Line
	// bullet is for the next line, which begins an item of a list.
	bullet string
}

// nesting is what a block stands within.
type nesting struct {
	indent float32
	quotes int
	// tight is true in a list whose items have no empty lines between them.
	tight bool
}

func (m *markdown) add(in nesting, gap float32, lines ...Line) {
	if in.tight {
		gap = min(gap, 2)
	}
	for i, line := range Spaced(gap, lines...) {
		line.Indent += in.indent
		line.Inset += in.indent
		line.Quotes = in.quotes
		if i == 0 {
			line.Bullet = m.bullet
		}
		m.lines = append(m.lines, line)
	}
	m.bullet = ""
}

func (m *markdown) blocks(parent ast.Node, in nesting) {
	in.indent = min(in.indent, deepest)
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			style := Strong
			style.Points = map[int]float32{1: 19, 2: 16, 3: 14.5}[node.Level]
			m.add(in, 2*blockGap-2, Line{Spans: m.spans(node, Span{Style: style})})
		case *ast.Paragraph, *ast.TextBlock:
			m.add(in, blockGap, Line{Spans: m.spans(node, Span{})})
		case *ast.FencedCodeBlock:
			m.code(in, Highlight(m.raw(node), string(node.Language(m.source))))
		case *ast.CodeBlock, *ast.HTMLBlock:
			m.code(in, PlainLines(m.raw(node)))
		case *ast.Blockquote:
			m.blocks(node, nesting{indent: in.indent + quoteIndent, quotes: min(in.quotes+1, 8)})
		case *ast.List:
			m.list(node, in)
		case *ast.ThematicBreak:
			m.add(in, 0, Line{Rule: true})
		case *gfm.Table:
			m.table(node, in)
		}
	}
}

func (m *markdown) raw(node ast.Node) string {
	raw := string(node.Lines().Value(m.source))
	if html, isHTML := node.(*ast.HTMLBlock); isHTML && html.HasClosure() {
		raw += string(html.ClosureLine.Value(m.source))
	}
	return raw
}

func (m *markdown) code(in nesting, lines []Line) {
	in.tight = false
	m.add(in, blockGap, Boxed(lines, look.CodeGround, 0)...)
}

func (m *markdown) list(list *ast.List, in nesting) {
	if m.bullet != "" {
		m.add(in, blockGap, Line{}) // an item that begins with a list
	}
	first := len(m.lines)
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		m.bullet = []string{"•", "–"}[int(in.indent/listIndent)%2]
		if list.IsOrdered() {
			m.bullet = strconv.Itoa(number) + "."
			number++
		}
		within := nesting{indent: in.indent + listIndent, quotes: in.quotes, tight: list.IsTight}
		m.blocks(item, within)
		if m.bullet != "" {
			m.add(within, blockGap, Line{})
		}
	}
	if !in.tight && first < len(m.lines) {
		m.lines[first].Above = blockGap - 3
	}
}

func (m *markdown) table(node *gfm.Table, in nesting) {
	shared := &table{}
	for _, alignment := range node.Alignments {
		shared.right = append(shared.right, alignment == gfm.AlignRight)
	}
	var lines []Line
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		line := Line{table: shared, Rule: true, Top: 4, Bottom: 5}
		var base Span
		if row.Kind() == gfm.KindTableHeader {
			base.Style = Strong
			line.Wash = look.CodeGround
		}
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			if cell != row.FirstChild() {
				line.Spans = append(line.Spans, Span{Text: "\t"})
			}
			for _, span := range m.spans(cell, base) {
				span.Text = strings.ReplaceAll(span.Text, "\t", " ")
				line.Spans = append(line.Spans, span)
			}
		}
		shared.rows = append(shared.rows, line.Spans)
		lines = append(lines, line)
	}
	in.tight = false
	m.add(in, blockGap, lines...)
}

// spans returns a node's text, in a style that its parts add to.
func (m *markdown) spans(parent ast.Node, base Span) (spans []Span) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		span := base
		switch node := node.(type) {
		case *ast.Text:
			span.Text = m.words(node, base.Style.Mono)
		case *ast.RawHTML:
			span.Text = Printable(string(node.Segments.Value(m.source)))
		case *ast.CodeSpan:
			span.Style.Mono = true
			span.Style.Points = 0.9 * base.Style.points()
			span.Wash = look.CodeGround
		case *ast.Emphasis:
			span.Style.Bold = span.Style.Bold || node.Level == 2
			span.Style.Italic = span.Style.Italic || node.Level == 1
		case *gfm.Strikethrough:
			span.Strike = true
		case *gfm.TaskCheckBox:
			span.Text = "[ ] "
			if node.IsChecked {
				span.Text = "[x] "
			}
			span.Style = Code
		case *ast.Link:
			span = linked(span, string(node.Destination))
		case *ast.AutoLink:
			span = linked(span, string(node.URL(m.source)))
			span.Text = Printable(string(node.Label(m.source)))
		case *ast.Image:
			span.Style = Quiet
			span.Text = "[an image, not loaded] "
		}
		if span.Text != "" {
			spans = append(spans, span)
		}
		span.Text = ""
		spans = append(spans, m.spans(node, span)...)
	}
	return spans
}

func (m *markdown) words(node *ast.Text, inCode bool) string {
	value := node.Value(m.source)
	if !inCode {
		value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
	}
	words := Printable(strings.ReplaceAll(string(value), "\n", " "))
	switch {
	case node.HardLineBreak():
		return words + "\n"
	case node.SoftLineBreak():
		return words + " "
	}
	return words
}

// linked makes a span a link, if that leads to the web. Its tooltip says where.
func linked(span Span, destination string) Span {
	if address, err := url.Parse(destination); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
		span.Link = address.String()
		span.Underline = true
		span.Style.Color = theme.ColorNameHyperlink
	}
	return span
}
