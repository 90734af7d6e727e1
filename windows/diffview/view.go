// Package diffview shows a patch, by file.
package diffview

import (
	"fmt"
	"path"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Patch is what to show.
type Patch struct {
	// Title names whose it is, and Against says what it is relative to.
	Title, Against string
	Text           string
	// Cut says that there was more.
	Cut bool
	// Approve, if set, is offered beside the patch.
	Approve func()
}

const listWidth, fileHeight = 270, 26

// view is a patch in a window of its own. Its fields belong to Fyne's goroutine.
type view struct {
	desk.Page
	document
	text *widgets.Document
	list *fileList
	// current is the file at the top.
	current int
}

const noChanges = "No changes yet. They show here once a file is edited."

// Lines sets a patch under a line that sums it up.
func Lines(patch Patch) []widgets.Line {
	parsed := parse(patch.Text)
	if len(parsed.files) == 0 {
		return []widgets.Line{widgets.Paragraph(noChanges, widgets.Quiet)}
	}
	return append([]widgets.Line{widgets.Paragraph(parsed.summary(patch), widgets.Quiet)}, widgets.Spaced(8, parsed.lines...)...)
}

func (d document) summary(patch Patch) string {
	summary := fmt.Sprintf("%s, +%d −%d, %s", builder.Count(len(d.files), "file"), d.added, d.removed, patch.Against)
	if patch.Cut {
		return "Too long to show whole; use git for the rest. " + summary
	}
	return summary
}

// Show opens a window on a patch, once that has been parsed off Fyne's goroutine.
func Show(at *desk.Desk, patch Patch) {
	go func() {
		parsed := parse(patch.Text)
		at.ToUI(func() {
			at.Aside("diff", "Patch of "+builder.OneLine(patch.Title), func(window *desk.Window) *desk.Page {
				return &newView(window, patch, parsed).Page
			})
		})
	}()
}

func newView(window *desk.Window, patch Patch, parsed document) *view {
	v := &view{document: parsed, text: widgets.NewDocument()}
	title := widgets.NewText(builder.Shorten(builder.OneLine(patch.Title), 40), widgets.Strong, widgets.Whole)
	label := ""
	if patch.Approve != nil {
		label = "Approve and Apply"
	}
	approve := widgets.NewButton(label, widget.HighImportance, func() {
		window.Close()
		patch.Approve()
	})
	summary := widgets.NewText(parsed.summary(patch), widgets.Quiet, widgets.Cut)
	header := widgets.Column(0, widgets.Inset(9, 8, container.NewBorder(nil, nil, title, approve, summary)), widget.NewSeparator())

	v.list = newFileList(v)
	v.text.Scroll.SetMinSize(fyne.NewSize(400, 240))
	sheet := widgets.NewSheet(look.Card, "", 0)
	var body fyne.CanvasObject = container.NewBorder(nil, nil, v.list.frame, nil, container.NewStack(sheet, v.text.Frame))
	if len(v.files) == 0 {
		body = container.NewCenter(widgets.NewText(noChanges, widgets.Quiet, widgets.Whole))
	}
	v.text.Set(v.lines)
	repaint := v.text.Scroll.OnScrolled
	v.text.Scroll.OnScrolled = func(offset fyne.Position) {
		repaint(offset)
		top := v.text.Top()
		v.setCurrent(sort.Search(len(v.files), func(i int) bool { return v.files[i].line > top }) - 1)
	}
	v.Page = desk.Page{
		Content: container.NewBorder(header, nil, nil, nil, body), Draw: func() {},
		Keys: []desk.Key{{Name: "Left, Right", Does: "Go to another file"}},
		Key: func(key fyne.KeyName) {
			switch key {
			case fyne.KeyEscape:
				window.Escape()
			case fyne.KeyLeft, fyne.KeyP:
				v.goTo(v.current - 1)
			case fyne.KeyRight, fyne.KeyN:
				v.goTo(v.current + 1)
			default:
				widgets.ScrollByKey(v.text.Scroll, key)
			}
		},
	}
	return v
}

func (v *view) goTo(file int) {
	if file >= 0 && file < len(v.files) {
		v.text.ScrollTo(v.files[file].line)
		v.setCurrent(file) // the last files cannot reach the top
	}
}

func (v *view) setCurrent(file int) {
	file = max(0, file)
	if file != v.current {
		v.current = file
		widgets.Reveal(v.list.scroll, widgets.Box{Y: float32(file) * fileHeight, H: fileHeight + 8})
		v.list.Refresh()
	}
}

// fileList is the files beside the patch.
type fileList struct {
	widgets.Drawing
	view   *view
	scroll *container.Scroll
	frame  *fyne.Container
}

func newFileList(v *view) *fileList {
	l := &fileList{view: v}
	l.Paint, l.Least = l.paint, func() fyne.Size { return fyne.NewSize(listWidth, float32(len(v.files))*fileHeight+8) }
	l.ExtendBaseWidget(l)
	l.scroll, l.frame = widgets.NewViewport(l)
	return l
}

func (l *fileList) paint(s *widgets.Sketch) {
	shown := widgets.Visible(l.scroll)
	for i := max(0, int(shown.Y/fileHeight)-1); i < len(l.view.files) && float32(i)*fileHeight < shown.Y+shown.H; i++ {
		f := l.view.files[i]
		box := widgets.Box{X: 14, Y: 4 + float32(i)*fileHeight, W: listWidth - 28, H: fileHeight}
		if i == l.view.current {
			s.Rect(widgets.Box{X: 6, Y: box.Y, W: listWidth - 12, H: box.H}, 5, theme.ColorNameSelection, "")
		}
		if f.removed > 0 {
			box.W = s.TextRight(box, fmt.Sprint("−", f.removed), widgets.Caption.In(theme.ColorNameError)) - box.X - 5
		}
		if f.added > 0 {
			box.W = s.TextRight(box, fmt.Sprint("+", f.added), widgets.Caption.In(look.MossText)) - box.X - 5
		}
		dir, name := path.Split(f.name)
		left := s.Text(box, name, widgets.Body) + 6
		s.Text(widgets.Box{X: left, Y: box.Y, W: box.X + box.W - left, H: box.H}, strings.TrimSuffix(dir, "/"), widgets.Caption)
	}
}

// Tapped implements fyne.Tappable.
func (l *fileList) Tapped(event *fyne.PointEvent) {
	l.view.goTo(int((event.Position.Y - 4) / fileHeight))
}
