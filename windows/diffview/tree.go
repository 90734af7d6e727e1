package diffview

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const nodeHeight, nodeIndent = 24, 12

// tree is the files beside the patch, in their folders.
type tree struct {
	widgets.Pointable
	view   *View
	scroll *container.Scroll
	frame  *fyne.Container
	nodes  []node
	closed map[string]bool
	// toggled is true where the user wants it otherwise than the width suggests.
	toggled bool
}

// node is a file by its index, or with -1 a folder by its path.
type node struct {
	file          int
	folder, label string
	depth         int
}

func newTree(v *View) *tree {
	t := &tree{view: v, closed: map[string]bool{}}
	t.Paint = t.paint
	t.Least = func() fyne.Size { return fyne.NewSize(0, float32(len(t.nodes))*nodeHeight+8) }
	t.PartAt = func(at fyne.Position) int { return int((at.Y - 4) / nodeHeight) }
	t.ExtendBaseWidget(t)
	t.scroll, t.frame = widgets.NewViewport(t)
	return t
}

func (t *tree) build() {
	t.nodes = nil
	t.addLevel(0, len(t.view.files), "", 0)
}

// addLevel adds some files, all of which lie in one folder. A folder that holds only another shares its line with that.
func (t *tree) addLevel(from, to int, within string, depth int) {
	files := t.view.files
	for from < to {
		first, _, deeper := strings.Cut(files[from].name[len(within):], "/")
		if !deeper {
			t.nodes = append(t.nodes, node{file: from, label: first, depth: depth})
			from++
			continue
		}
		end := from + 1
		for end < to && strings.HasPrefix(files[end].name, within+first+"/") {
			end++
		}
		folder := files[from].name[:strings.LastIndex(files[from].name, "/")+1]
		for !strings.HasPrefix(files[end-1].name, folder) {
			folder = folder[:strings.LastIndex(folder[:len(folder)-1], "/")+1]
		}
		t.nodes = append(t.nodes, node{file: -1, folder: folder, label: folder[len(within) : len(folder)-1], depth: depth})
		if !t.closed[folder] {
			t.addLevel(from, end, folder, depth+1)
		}
		from = end
	}
}

func (t *tree) reveal() {
	if i := slices.IndexFunc(t.nodes, func(one node) bool { return one.file == t.view.current }); i >= 0 && t.frame.Visible() {
		widgets.Reveal(t.scroll, widgets.Box{Y: float32(i) * nodeHeight, H: nodeHeight + 8})
	}
	t.Refresh()
}

func (t *tree) paint(s *widgets.Sketch) {
	shown := widgets.Visible(t.scroll)
	for i := max(0, int(shown.Y/nodeHeight)-1); i < len(t.nodes) && float32(i)*nodeHeight < shown.Y+shown.H; i++ {
		one := t.nodes[i]
		box := widgets.Box{X: 4, Y: 4 + float32(i)*nodeHeight, W: shown.W - 8, H: nodeHeight}
		if one.file == t.view.current {
			s.Rect(box, 5, theme.ColorNameSelection, "")
		} else if t.Hovers(i) {
			s.Rect(box, 5, theme.ColorNameHover, "")
		}
		box = box.From(box.X + 3 + float32(one.depth)*nodeIndent).UpTo(box.X + box.W - 5)
		if one.file >= 0 {
			t.paintFile(s, box, t.view.files[one.file])
			continue
		}
		mark := look.Unfolded
		if t.closed[one.folder] {
			mark = look.Folded
		}
		s.Mark(box, mark)
		s.Text(box.From(box.X+widgets.MarkSize+2), builder.OneLine(one.label), widgets.Caption)
	}
}

func (t *tree) paintFile(s *widgets.Sketch, box widgets.Box, f *file) {
	s.Tip(box, fmt.Sprintf("%s  +%d −%d", builder.OneLine(f.name), f.added, f.removed))
	style := widgets.Style{Points: 12.5}
	mark := look.File
	if t.view.isViewed(f) {
		style.Color = look.Muted
		mark = look.Done
	}
	s.Mark(box, mark)
	if comments := len(t.view.byFile[f.name]); comments > 0 {
		box = box.UpTo(s.TextRight(box, strconv.Itoa(comments), widgets.Label) - widgets.MarkSize - 2)
		s.Mark(box.From(box.X+box.W), look.Replied)
	} else {
		if f.removed > 0 {
			box = box.UpTo(s.TextRight(box, fmt.Sprint("−", f.removed), widgets.Caption.In(theme.ColorNameError)) - 3)
		}
		if f.added > 0 {
			box = box.UpTo(s.TextRight(box, fmt.Sprint("+", f.added), widgets.Caption.In(look.MossText)) - 3)
		}
	}
	s.Text(box.From(box.X+widgets.MarkSize+3), builder.OneLine(path.Base(f.name)), style)
}

// Tapped implements fyne.Tappable.
func (t *tree) Tapped(event *fyne.PointEvent) {
	i := t.PartAt(event.Position)
	if i < 0 || i >= len(t.nodes) {
		return
	}
	t.view.TakeFocus()
	if one := t.nodes[i]; one.file >= 0 {
		t.view.goTo(one.file)
	} else {
		t.closed[one.folder] = !t.closed[one.folder]
		t.build()
		widgets.Refit(t.scroll)
	}
}
