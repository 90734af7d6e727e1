package diffview

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// file is one file of a patch, and the line that it begins at.
type file struct {
	name           string
	added, removed int64
	line           int
}

// document is a patch, ready to be shown.
type document struct {
	files          []file
	lines          []widgets.Line
	added, removed int64
}

const gutterFormat, blankGutter = "%4s %4s %s ", "            "

// parse lays a patch out. What cannot be parsed is still shown, as it is.
func parse(text string) (d document) {
	for text != "" {
		// File by file, so that one that is cut off or odd spoils no other.
		length := len(text)
		if next := strings.Index(text, "\ndiff --git "); next >= 0 {
			length = next + 1
		}
		files, _, err := gitdiff.Parse(strings.NewReader(text[:length]))
		if err != nil || len(files) == 0 {
			d.addRaw(text[:length])
			files = nil
		}
		for _, changed := range files {
			d.add(changed)
		}
		text = text[length:]
	}
	return d
}

func (d *document) begin(name, note string) *file {
	if len(d.lines) > 0 {
		d.lines = append(d.lines, widgets.Line{})
	}
	d.files = append(d.files, file{name: builder.OneLine(name), line: len(d.lines)})
	d.lines = append(d.lines, widgets.Line{
		Spans: []widgets.Span{{Text: builder.OneLine(name), Style: widgets.Strong},
			{Text: " " + builder.OneLine(note), Style: widgets.Quiet}},
		Wash: look.CodeGround, Indent: 8, Top: 3, Bottom: 3,
	})
	return &d.files[len(d.files)-1]
}

func (d *document) addRaw(text string) {
	first, _, _ := strings.Cut(text, "\n")
	d.begin(builder.Shorten(first[strings.LastIndex(first, " ")+1:], 200), "(as it is)")
	// A model's patch often states the wrong lengths, and still applies.
	d.lines = append(d.lines, widgets.ChangeLines(text)...)
}

func remark(text string) widgets.Line {
	line := widgets.CodeLine(text, look.Muted)
	line.Gutter = blankGutter
	return line
}

func remarkOn(changed *gitdiff.File) string {
	switch {
	case changed.IsNew:
		return "(new)"
	case changed.IsDelete:
		return "(deleted)"
	case changed.IsRename:
		return "(was " + changed.OldName + ")"
	case changed.NewMode != 0 && changed.NewMode != changed.OldMode:
		return fmt.Sprintf("(mode %o)", changed.NewMode&0o777)
	}
	return ""
}

func (d *document) add(changed *gitdiff.File) {
	f := d.begin(cmp.Or(changed.NewName, changed.OldName), remarkOn(changed))
	if changed.IsBinary {
		d.lines = append(d.lines, remark("A binary file."))
	}
	for _, fragment := range changed.TextFragments {
		d.lines = append(d.lines, remark(fragment.Header()))
		before := fragment.OldPosition
		after := fragment.NewPosition
		count := func(number *int64) string { *number++; return strconv.FormatInt(*number-1, 10) }
		for _, line := range fragment.Lines {
			shown := widgets.CodeLine(line.Line, "")
			switch line.Op {
			case gitdiff.OpAdd:
				shown.Gutter = fmt.Sprintf(gutterFormat, "", count(&after), "+")
				shown.Wash = look.Added
			case gitdiff.OpDelete:
				shown.Gutter = fmt.Sprintf(gutterFormat, count(&before), "", "-")
				shown.Wash = look.Deleted
			case gitdiff.OpContext:
				shown.Gutter = fmt.Sprintf(gutterFormat, count(&before), count(&after), " ")
			}
			d.lines = append(d.lines, shown)
		}
		f.added += fragment.LinesAdded
		f.removed += fragment.LinesDeleted
	}
	d.added += f.added
	d.removed += f.removed
}
