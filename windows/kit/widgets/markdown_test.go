package widgets

import (
	"fmt"
	"image"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/windows/kit/look"
)

func shown(t testing.TB, lines []Line, width float32) *Document {
	t.Helper()
	document := NewDocument()
	window := test.NewTempWindow(t, document.Frame)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(width, 400))
	document.Set(lines)
	return document
}

func wearTheme(t testing.TB) { test.NewTempApp(t).Settings().SetTheme(look.Theme{}) }

func TestMarkdownLoadsNoImageAndLinksOnlyToTheWeb(t *testing.T) {
	wearTheme(t)
	line := Markdown("![cat](file:///etc/passwd) [web](https://example.com/a) [file](file:///x) <b>raw</b> <https://example.com/b>")[0]
	var links []string
	for _, span := range line.Spans {
		if span.Link != "" {
			links = append(links, span.Link)
		}
	}
	expect.Equal(t, "the text", line.Text(), "[an image, not loaded] cat web file <b>raw</b> https://example.com/b")
	expect.Equal(t, "the links", fmt.Sprint(links), "[https://example.com/a https://example.com/b]")
}

// W4.
func TestTablesListsAndCodeKeepTheirShape(t *testing.T) {
	wearTheme(t)
	const source = "\ufeff- one &amp; `a_b`\r\n  1. two\r\n  2. [x] ~~three~~\r\n\r\n" +
		"| a | long |\r\n|--|--:|\r\n| wider | 1 |\r\n\r\n```go\r\n\treturn 1\r\n```"
	d := shown(t, Markdown(source), 600)
	var got []string
	for _, line := range d.lines {
		got = append(got, fmt.Sprint(line.Indent, line.Bullet, " ", line.Text()))
	}
	expect.Equal(t, "the lines", strings.Join(got, "|"), "24• one & a_b|481. two|482. [x] three|0 a\tlong|0 wider\t1|9 \treturn 1")
	head := d.rowsOf(Part{Line: 3})[0]
	body := d.rowsOf(Part{Line: 4})[0]
	expect.Equal(t, "where a column ends", int(head[1].x+head[1].w+0.5), int(body[1].x+body[1].w+0.5))
	expect.Equal(t, "a keyword's colour", d.lines[5].Spans[1].Style.Color, look.Keyword)
}

// W7.
func TestTextIsSelectedByADragAndCopiedAsItWasWritten(t *testing.T) {
	wearTheme(t)
	d := shown(t, PlainLines("first line\n\tsecond 語 line\nthird"), 600)
	at := func(line, offset int) fyne.Position {
		box := d.textBox(Part{Line: line})
		return fyne.NewPos(box.X+d.rowsOf(Part{Line: line})[0][0].xOf(offset), box.Y+2)
	}
	start := at(0, 6)
	end := at(2, 2)
	d.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: end, AbsolutePosition: end},
		Dragged: fyne.NewDelta(end.X-start.X, end.Y-start.Y)})
	d.DragEnd()
	d.TypedShortcut(&fyne.ShortcutCopy{})
	expect.Equal(t, "what is copied", fyne.CurrentApp().Clipboard().Content(), "line\n\tsecond 語 line\nth")
	d.Tapped(&fyne.PointEvent{Position: at(0, 2)})
	d.Tapped(&fyne.PointEvent{Position: at(0, 2)})
	expect.Equal(t, "a double click's word", d.Selected(), "first")
	d.Set(PlainLines("other words"))
	expect.Equal(t, "the selection in another text", d.Selected(), "")
}

func TestAnyMarkdownIsSetWholeAndWithinItsWidth(t *testing.T) {
	wearTheme(t)
	d := shown(t, nil, 320)
	parts := strings.Split("word ,語,\n,\n\n,- ,> ,`,```,|,|-|,**,#, ,\t,1. ,[a](https://b),\xff,"+strings.Repeat("long", 20), ",")
	rapid.Check(t, func(t *rapid.T) {
		d.Set(Markdown(strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 30).Draw(t, "parts"), "")))
		for i, line := range d.lines {
			set := 0
			for _, pieces := range d.rowsOf(Part{Line: i}) {
				for _, one := range pieces {
					set += len(strings.Join(strings.Fields(one.text), ""))
					if ink := strings.TrimRight(one.text, " \t"); ink != "" && line.table == nil &&
						line.Indent+one.xOf(one.start+len(ink)) > 320 {
						t.Fatalf("%q runs over the edge", one.text)
					}
				}
			}
			if want := len(strings.Join(strings.Fields(line.Text()), "")); set != want {
				t.Fatalf("%d bytes of %q are set, want %d", set, line.Text(), want)
			}
		}
	})
}

func TestAnUnderscoreInCodeIsDrawn(t *testing.T) {
	wearTheme(t)
	for _, scale := range []float32{1, 1.25, 1.5, 2} {
		picture := func(text string) image.Image {
			document := NewDocument()
			screen := software.NewCanvas()
			screen.SetScale(scale)
			screen.SetContent(document.Frame)
			screen.Resize(fyne.NewSize(200, 60))
			document.Set(Markdown("`" + text + "`"))
			return screen.Capture()
		}
		if reflect.DeepEqual(picture("a_b"), picture("a b")) {
			t.Errorf("at the scale %v, it looks like a space", scale)
		}
	}
}
