package browser

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const problemLine = 16

var markColors = map[git.Mark]fyne.ThemeColorName{
	git.Ignored: look.Muted, git.Added: look.GitNew, git.Untracked: look.GitNew,
	git.Deleted: theme.ColorNameError, git.Modified: look.GitModified, git.Conflicted: theme.ColorNameError,
}

func problemLines(r row) []string {
	return widgets.Caption.Wrap(builder.OneLine(r.text), treeWidth-2*margin-36, 2)
}

func (t *tree) paint(s *widgets.Sketch) {
	shown := widgets.Visible(t.scroll)
	for _, p := range t.rows[t.indexAt(shown.Y):] {
		if p.box.Y > shown.Y+shown.H {
			return
		}
		t.paintGround(s, p)
		text := widgets.Box{X: p.box.X + 26 + indent*float32(p.depth), Y: p.box.Y, H: p.box.H}
		text.W = p.box.X + p.box.W - 8 - text.X
		if p.kind <= folderRow {
			chevron := look.Folded
			if p.open {
				chevron = look.Unfolded
			}
			s.Mark(text.From(text.X-18), chevron)
		}
		switch p.kind {
		case headerRow:
			s.Text(text, p.text, widgets.Strong)
			for _, b := range t.buttons(p) {
				b.box.X += 8
				s.Text(b.box, b.Label, widgets.Body.In(theme.ColorNamePrimary))
				s.Tip(b.box, b.tip)
			}
		case remarkRow:
			s.Text(text, p.text, widgets.Quiet)
		case problemRow:
			s.Mark(widgets.Box{X: p.box.X + 7, Y: text.Y + 4, H: problemLine}, look.Failed)
			for i, line := range problemLines(p.row) {
				s.Text(widgets.Box{X: text.X, Y: text.Y + 4 + problemLine*float32(i), W: text.W, H: problemLine},
					line, widgets.Caption.In(theme.ColorNameError))
			}
		default:
			paintName(s, p.row, text)
		}
	}
}

func (t *tree) paintGround(s *widgets.Sketch, p placed) {
	if p.kind != headerRow {
		s.Rect(p.box, 0, look.Card, "")
	}
	if p.wash != "" {
		s.Rect(p.box, 0, fyne.ThemeColorName(p.wash+"38"), "")
	}
	if p.key == t.view.selected || t.dragged != "" && p.key == (key{section: t.over}) {
		var fill fyne.ThemeColorName
		if p.wash == "" {
			fill = theme.ColorNameSelection
		}
		s.Rect(p.box, 3, fill, theme.ColorNamePrimary)
	}
	ownColor := ""
	if p.pill == "" {
		ownColor = p.color
	}
	if border := cmp.Or(p.wash, ownColor); border != "" {
		s.Rect(widgets.Box{X: p.box.X, Y: p.box.Y + 1, W: 3, H: p.box.H - 2}, 0, fyne.ThemeColorName(border), "")
	}
}

func paintName(s *widgets.Sketch, r row, box widgets.Box) {
	color := markColors[r.mark]
	if letter := r.mark.Letter(); letter != "" {
		box.W = s.TextRight(box, letter, widgets.Code.In(color)) - box.X - 8
	}
	if r.pill != "" {
		name := widgets.Caption.Cut(builder.OneLine(r.pill), 130)
		width := widgets.Caption.Measure(name).Width + 16
		box.W -= width + 6
		pill := widgets.Box{X: box.X + box.W + 6, Y: box.Y + 5, W: width, H: box.H - 10}
		s.Rect(pill, 9, fyne.ThemeColorName(r.color), "")
		pill.X += 8
		s.Text(pill, name, widgets.Caption.In(look.OnColor))
	}
	if r.kind == rootRow {
		color = ""
	}
	s.Mark(box, iconOf(r))
	box = box.From(box.X + widgets.MarkSize + 6)
	right := s.Text(box, builder.OneLine(r.text), widgets.Body.In(color))
	if r.kind == goneRow {
		s.Rect(widgets.Box{X: box.X, Y: box.Y + box.H/2 + 1, W: right - box.X, H: 1}, 0, color, "")
	}
	s.Text(widgets.Box{X: right + 8, Y: box.Y + 1, W: box.X + box.W - right - 8, H: box.H}, builder.OneLine(r.remark), widgets.Caption)
}

var iconsByEnding = map[look.Mark]string{
	look.TextFile: ".md .markdown .txt .rst .tex .bib .pdf",
	look.CodeFile: ".go .py .jl .js .ts .tsx .jsx .rs .c .h .cpp .java .rb .sh .r .m .ipynb .html .css .sql",
	look.DataFile: ".toml .json .jsonl .yaml .yml .csv .tsv .xml .h5 .jld2 .parquet .lock",
	look.Picture:  ".png .jpg .jpeg .gif .svg .webp",
}

func iconOf(r row) look.Mark {
	switch {
	case r.kind == machineRow:
		return look.Machine
	case r.kind == rootRow && r.section == environments:
		return look.Environments
	case r.kind == rootRow, r.kind == folderRow:
		return look.Folder
	}
	for icon, endings := range iconsByEnding {
		if slices.Contains(strings.Fields(endings), strings.ToLower(filepath.Ext(r.text))) {
			return icon
		}
	}
	return look.File
}
