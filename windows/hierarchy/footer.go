package hierarchy

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

var statusOrder = []builder.Status{
	builder.Working, builder.Waiting, builder.Idle, builder.Stalled, builder.ShownAsleep, builder.Stopped, builder.Unknown,
}

// footer has the totals, or for several selected builders what can be done with them.
type footer struct {
	*fyne.Container
	view    *View
	totals  *widgets.Drawing
	entries []widgets.Entry
	buttons []*widgets.Button
}

func newFooter(v *View) *footer {
	const mostButtons = 3
	f := &footer{view: v, totals: widgets.NewDrawing(fyne.NewSize(0, 36), v.paintTotals)}
	var buttons []fyne.CanvasObject
	for i := range mostButtons {
		f.buttons = append(f.buttons, widgets.NewButton("", widget.MediumImportance, func() { f.entries[i].Do() }))
		buttons = append(buttons, f.buttons[i])
	}
	f.Container = widgets.Column(0, widget.NewSeparator(), widgets.Inset(0, margin, widgets.Beside(f.totals, widgets.Row(4, buttons...))))
	return f
}

func (f *footer) show() {
	v := f.view
	f.entries = nil
	if several := v.board.several; len(several) > 0 {
		f.entries = slices.DeleteFunc(v.actions.SeveralMenu(several), func(entry widgets.Entry) bool { return !entry.Enabled() })
	} else if merged := len(finish.Merged(v.window.Snapshot)); merged > 0 && !v.window.Lost && !v.split() {
		f.entries = []widgets.Entry{{Label: fmt.Sprintf("Clean Up %d Merged…", merged), Do: v.actions.AskCleanupMerged}}
	}
	for i, button := range f.buttons {
		label := ""
		if i < len(f.entries) {
			label = f.entries[i].Label
		}
		button.Set(label, true)
	}
	widgets.Relayout(f.Container)
	f.totals.Refresh()
}

func (v *View) paintTotals(s *widgets.Sketch) {
	p := v.board.page
	box := widgets.Box{X: 4, W: v.foot.totals.Size().Width - 8, H: v.foot.totals.Size().Height}
	if !v.window.Known {
		s.Text(box, "Connecting…", widgets.Caption)
		return
	}
	if several := len(v.board.several); several > 0 {
		s.Text(box.From(s.Text(box, builder.Count(several, "builder")+" selected", captionStrong)+8), "Esc ends that.", widgets.Caption)
		return
	}
	type total struct {
		mark  look.Mark
		words string
	}
	var totals []total
	var wordsWidth float32
	for _, status := range statusOrder {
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
	right := box.X - 10
	if captionStrong.Measure(whose).Width+wordsWidth < box.W {
		right = s.Text(box, whose, captionStrong)
	}
	// What is left out first, in a narrow window, is what the rest adds up to.
	builders := builder.Count(p.builders, "builder")
	for _, summary := range []string{builders + " in " + builder.Count(p.workspaces, "workspace"), builders} {
		if right+widgets.Caption.Measure(summary).Width+8+wordsWidth < box.W {
			right = s.Text(box.From(right+8), summary, widgets.Caption)
			break
		}
	}
	for _, total := range totals {
		if right+rowIndent+6+widgets.Caption.Measure(total.words).Width > box.W {
			return
		}
		s.Mark(box.From(right+10), total.mark)
		right = s.Text(box.From(right+rowIndent+6), total.words, widgets.Caption)
	}
	if hint := "Space: next that needs you · ?: keys"; widgets.Caption.Measure(hint).Width+24 < box.W-right && p.builders > 0 {
		s.TextRight(box, hint, widgets.Caption)
	}
}
