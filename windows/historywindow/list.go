package historywindow

import (
	"path/filepath"
	"slices"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const listWidth, rowHeight, useHeight, headingHeight = 400, 69, 29, 30

// line is a run, or with no id the heading of a workspace's runs.
type line struct {
	builder.Run
	box widgets.Box
	// under is true for the use of a patch that stands under the run which made that.
	under bool
}

// arrange is pure: it groups the runs that pass the filter by workspace, the one with the newest first.
func arrange(runs []builder.Run, search string, status builder.RunStatus) (lines []line) {
	groups := map[string][]builder.Run{}
	var order []string
	for _, run := range runs {
		if status != "" && run.Status != status ||
			!widgets.Matches(search, run.Goal, run.ID, run.Agent, string(run.Mode), run.Word(), filepath.Base(run.Workspace)) {
			continue
		}
		if groups[run.Workspace] == nil {
			order = append(order, run.Workspace)
		}
		groups[run.Workspace] = append(groups[run.Workspace], run)
	}
	var y float32
	add := func(run builder.Run, height float32) {
		lines = append(lines, line{run, widgets.Box{X: 10, Y: y, W: listWidth - 20, H: height}, height == useHeight})
		y += height
	}
	for _, workspace := range order {
		add(builder.Run{Workspace: workspace}, headingHeight)
		uses := map[string][]builder.Run{}
		// The runs are newest first, so a patch's uses come before the run that made it.
		for _, run := range groups[workspace] {
			if run.Of != "" && slices.ContainsFunc(groups[workspace], func(other builder.Run) bool { return other.ID == run.Of }) {
				uses[run.Of] = append(uses[run.Of], run)
				continue
			}
			add(run, rowHeight)
			for _, use := range slices.Backward(uses[run.ID]) {
				add(use, useHeight)
			}
		}
	}
	return lines
}

// list is the runs. Only those in view are painted.
type list struct {
	widgets.Pointable
	view   *View
	scroll *container.Scroll
	frame  *fyne.Container
	lines  []line
	// nothing is what it says with no lines.
	nothing string
}

func newList(v *View) *list {
	l := &list{view: v}
	l.Paint, l.Least = l.paint, func() fyne.Size {
		if len(l.lines) == 0 {
			return fyne.NewSize(listWidth, 0)
		}
		last := l.lines[len(l.lines)-1].box
		return fyne.NewSize(listWidth, last.Y+last.H+10)
	}
	l.ExtendBaseWidget(l)
	l.scroll, l.frame = widgets.NewViewport(l)
	return l
}

var marks = map[builder.RunStatus]look.Mark{
	builder.RunRunning: look.Starting, builder.RunSucceeded: look.Done, builder.RunFailed: look.Failed,
	builder.RunCancelled: look.Removed, builder.RunInterrupted: look.Paused,
}

func (l *list) at(y float32) int {
	return sort.Search(len(l.lines), func(i int) bool { return l.lines[i].box.Y+l.lines[i].box.H > y })
}

func (l *list) paint(s *widgets.Sketch) {
	shown := widgets.Visible(l.scroll)
	if len(l.lines) == 0 {
		s.Text(widgets.Box{X: 16, W: listWidth - 32, H: headingHeight}, l.nothing, widgets.Quiet)
	}
	for _, one := range l.lines[l.at(shown.Y):] {
		if !one.box.Meets(shown) {
			return
		}
		if one.ID != "" {
			l.paintRun(s, one)
			continue
		}
		box := widgets.Box{X: one.box.X + 4, Y: one.box.Y + 4, W: one.box.W - 8, H: one.box.H - 4}
		right := s.Text(box, builder.OneLine(filepath.Base(one.Workspace)), widgets.Strong) + 8
		s.Text(widgets.Box{X: right, Y: box.Y, W: box.X + box.W - right, H: box.H}, widgets.HomePath(filepath.Dir(one.Workspace)),
			widgets.Caption)
	}
}

func (l *list) paintRun(s *widgets.Sketch, one line) {
	card := widgets.Box{X: one.box.X, Y: one.box.Y, W: one.box.W, H: one.box.H - 3}
	if one.under {
		card = card.From(card.X + 21)
	}
	s.Rect(card, 6, look.Card, "")
	if one.ID == l.view.selected.ID {
		s.Rect(card, 6, theme.ColorNameSelection, theme.ColorNamePrimary)
	}
	mark := marks[one.Status]
	s.Mark(widgets.Box{X: card.X + 9, Y: card.Y, H: min(card.H, 31)}, mark)
	if one.under {
		inner := card.From(card.X + 30).UpTo(card.X + card.W - 10)
		s.Text(inner.UpTo(s.TextRight(inner, started(one.Run), widgets.Caption)), outcomeOf(one.Run),
			widgets.Caption.In(theme.ColorNameForeground))
		return
	}
	row := func(n float32) widgets.Box {
		return widgets.Box{X: card.X + 30, Y: card.Y + 7 + 17.5*n, W: card.W - 40, H: 17}
	}
	s.Text(row(0), builder.OneLine(builder.Shorten(one.Goal, 120)), widgets.Body)
	second := row(1)
	second.W = s.TextRight(second, one.Patch.String(), widgets.Caption.In(theme.ColorNameForeground)) - second.X - 6
	right := s.Text(second, outcomeOf(one.Run), widgets.Caption.In(mark.WordColor()))
	s.Text(widgets.Box{X: right, Y: second.Y, W: second.X + second.W - right, H: second.H},
		" · "+one.Agent, widgets.Caption)
	facts := started(one.Run) + " · " + durationOf(one.Run) + " · " + builder.Count(one.Steps, "step")
	if one.Warning() != "" {
		facts += " · left files changed"
	}
	s.Text(row(2), facts, widgets.Caption)
}

// step selects the next run up or down.
func (l *list) step(direction int) {
	at := slices.IndexFunc(l.lines, func(one line) bool { return one.ID != "" && one.ID == l.view.selected.ID })
	for at += direction; at >= 0 && at < len(l.lines); at += direction {
		if one := l.lines[at]; one.ID != "" {
			l.view.choose(one.Run)
			return
		}
	}
}

// reveal scrolls to the selected run, and returns where it is on the canvas.
func (l *list) reveal() fyne.Position {
	for _, one := range l.lines {
		if one.ID != "" && one.ID == l.view.selected.ID {
			widgets.Reveal(l.scroll, widgets.Box{Y: one.box.Y - headingHeight, H: one.box.H + headingHeight})
			return fyne.CurrentApp().Driver().AbsolutePositionForObject(l).AddXY(40, one.box.Y+one.box.H)
		}
	}
	return fyne.Position{}
}

func (l *list) pick(at fyne.Position) bool {
	i := l.at(at.Y)
	if i == len(l.lines) || l.lines[i].ID == "" {
		return false
	}
	l.view.window.Canvas().Unfocus()
	l.view.choose(l.lines[i].Run)
	return true
}

// Tapped implements fyne.Tappable.
func (l *list) Tapped(event *fyne.PointEvent) { l.pick(event.Position) }

// TappedSecondary implements fyne.SecondaryTappable.
func (l *list) TappedSecondary(event *fyne.PointEvent) {
	if l.pick(event.Position) {
		widgets.ShowMenu(l.view.window.Canvas(), event.AbsolutePosition, l.view.menu())
	}
}
