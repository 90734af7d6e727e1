package diffview

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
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

const gutterFormat, blankGutter = "%5s %5s %s ", "              "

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

func (d *document) begin(name, remark string) *file {
	if len(d.lines) > 0 {
		d.lines = append(d.lines, widgets.Line{})
	}
	d.files = append(d.files, file{name: builder.OneLine(name), line: len(d.lines)})
	d.lines = append(d.lines, widgets.Line{Text: builder.OneLine(name + " " + remark), Heading: true, Wash: look.MachineGround})
	return &d.files[len(d.files)-1]
}

func (d *document) addRaw(text string) {
	first, _, _ := strings.Cut(text, "\n")
	d.begin(builder.Shorten(first[strings.LastIndex(first, " ")+1:], 200), "(as it is)")
	// A model's patch often states the wrong lengths, and still applies.
	washes := map[string]fyne.ThemeColorName{"+": look.Added, "-": look.Deleted}
	for _, line := range widgets.PlainLines(text) {
		line.Wash = washes[line.Text[:min(1, len(line.Text))]]
		d.lines = append(d.lines, line)
	}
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
		d.lines = append(d.lines, widgets.Line{Gutter: blankGutter, Text: "A binary file.", Color: look.Muted})
	}
	for _, fragment := range changed.TextFragments {
		d.lines = append(d.lines, widgets.Line{
			Gutter: blankGutter,
			Text:   widgets.Printable(fragment.Header()),
			Color:  look.Muted,
			Wash:   theme.ColorNameBackground,
		})
		before := fragment.OldPosition
		after := fragment.NewPosition
		count := func(number *int64) string { *number++; return strconv.FormatInt(*number-1, 10) }
		for _, line := range fragment.Lines {
			shown := widgets.Line{Text: widgets.Printable(line.Line)}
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
