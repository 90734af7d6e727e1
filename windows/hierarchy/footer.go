package hierarchy

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (v *View) footer() fyne.CanvasObject {
	v.totals = widgets.NewDrawing(fyne.NewSize(0, 32), v.paintTotals)
	v.merged = widgets.NewButton("", widget.LowImportance, v.askCleanupMerged)
	return widgets.Column(0, widget.NewSeparator(),
		widgets.Inset(0, margin, container.NewBorder(nil, nil, nil, widgets.Row(0, v.merged), v.totals)))
}

func (v *View) drawMerged() {
	label := ""
	if n := len(finish.Merged(v.snapshot)); n > 0 {
		label = fmt.Sprintf("Clean Up %d Merged…", n)
	}
	v.merged.Set(label, !v.lost)
}

func (v *View) paintTotals(s *widgets.Sketch) {
	p := v.board.page
	box := widgets.Box{X: 4, W: v.totals.Size().Width - 8, H: v.totals.Size().Height}
	if !v.known {
		s.Text(box, "Connecting…", widgets.Caption)
		return
	}
	type total struct {
		mark  look.Mark
		words string
	}
	var totals []total
	var wordsWidth float32
	for _, status := range []builder.Status{
		builder.Working, builder.Waiting, builder.Idle, builder.Stalled, builder.Stopped, builder.Unknown,
	} {
		if n := p.statuses[status]; n > 0 {
			totals = append(totals, total{look.StatusMark(status), fmt.Sprintf("%d %s", n, status)})
			wordsWidth += rowIndent + 6 + widgets.Caption.Measure(totals[len(totals)-1].words).Width
		}
	}
	whose := "This machine"
	if p.machines > 1 {
		unreachable := ""
		if p.dark > 0 {
			unreachable = fmt.Sprintf(", %d unreachable", p.dark)
		}
		whose = builder.Count(p.machines, "machine") + unreachable
	}
	right := s.Text(box, whose, captionStrong)
	// What is left out first, in a narrow window, is what the rest adds up to.
	builders := builder.Count(p.builders, "builder")
	for _, summary := range []string{builders + " in " + builder.Count(p.workspaces, "workspace"), builders} {
		if right+widgets.Caption.Measure(summary).Width+8+wordsWidth < box.W {
			right = s.Text(from(box, right+8), summary, widgets.Caption)
			break
		}
	}
	for _, total := range totals {
		s.Mark(from(box, right+10), total.mark)
		right = s.Text(from(box, right+rowIndent+6), total.words, widgets.Caption)
	}
	if hint := "Space: next that needs you · Enter: its menu"; widgets.Caption.Measure(hint).Width+24 < box.W-right && p.builders > 0 {
		s.TextRight(box, hint, widgets.Caption)
	}
}
