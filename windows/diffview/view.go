// Package diffview is the window that shows a patch, by file.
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

// view is the window's content. Its fields belong to Fyne's goroutine.
type view struct {
	document
	lines *widgets.Lines
	list  *fileList
	// current is the file at the top.
	current int
}

// Show opens a window on a patch, once that has been parsed off Fyne's goroutine.
func Show(at *desk.Desk, patch Patch) {
	go func() {
		parsed := parse(patch.Text)
		at.ToUI(func() {
			window := at.NewWindow("diff", "Muster: Diff of "+builder.OneLine(patch.Title), fyne.NewSize(1120, 720), nil)
			fill(window, patch, parsed)
			window.Show()
		})
	}()
}

func fill(window fyne.Window, patch Patch, parsed document) *view {
	v := &view{document: parsed, lines: widgets.NewLines()}
	summary := fmt.Sprintf("%s, +%d −%d, %s", builder.Count(len(v.files), "file"), v.added, v.removed, patch.Against)
	if patch.Cut {
		summary = "Too long to show whole; use git for the rest. " + summary
	}
	title := widgets.NewText(builder.Shorten(builder.OneLine(patch.Title), 40), widgets.Strong, widgets.Whole)
	label := ""
	if patch.Approve != nil {
		label = "Approve and Apply"
	}
	approve := widgets.NewButton(label, widget.HighImportance, func() {
		window.Close()
		patch.Approve()
	})
	header := widgets.Column(
		0, widgets.Inset(6, 8, container.NewBorder(nil, nil, title, approve, widgets.NewText(summary, widgets.Quiet, widgets.Cut))),
		widget.NewSeparator(),
	)

	v.list = newFileList(v)
	v.lines.Scroll.SetMinSize(fyne.NewSize(400, 240))
	sheet := widgets.NewSheet(look.Card, "", 0)
	var body fyne.CanvasObject = container.NewBorder(nil, nil, v.list.frame, nil, container.NewStack(sheet, v.lines.Container))
	if len(v.files) == 0 {
		body = container.NewCenter(widgets.NewText("No changes yet. They show here once a file is edited.", widgets.Quiet, widgets.Whole))
	}
	window.SetPadded(false)
	window.SetContent(container.NewBorder(header, nil, nil, nil, body))
	v.lines.Set(v.document.lines)
	repaint := v.lines.Scroll.OnScrolled
	v.lines.Scroll.OnScrolled = func(offset fyne.Position) {
		repaint(offset)
		top := v.lines.Top()
		v.setCurrent(sort.Search(len(v.files), func(i int) bool { return v.files[i].line > top }) - 1)
	}
	widgets.BindKeys(window, func(key fyne.KeyName) {
		switch key {
		case fyne.KeyEscape:
			window.Close()
		case fyne.KeyLeft, fyne.KeyP:
			v.goTo(v.current - 1)
		case fyne.KeyRight, fyne.KeyN:
			v.goTo(v.current + 1)
		default:
			widgets.ScrollByKey(v.lines.Scroll, key)
		}
	})
	return v
}

func (v *view) goTo(file int) {
	if file >= 0 && file < len(v.files) {
		v.lines.ScrollTo(v.files[file].line)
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
			box.W = s.TextRight(box, fmt.Sprint("+", f.added), widgets.Caption.In(look.Moss)) - box.X - 5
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
