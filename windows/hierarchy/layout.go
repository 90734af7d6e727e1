package hierarchy

import (
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/widgets"
)

// The board's measures.
const (
	margin         = 12
	lotPadding     = 10
	lotHeader      = 36
	plotGap        = 10
	plotFoot       = 6
	plotPadding    = 12
	leastPlotWidth = 320
	roomyPlotWidth = 480
	noteLine       = 16
	maxNoteLines   = 4
)

var heights = map[kind]float32{plotItem: 34, architectItem: 26, labelItem: 20, builderItem: 42, leftoverItem: 42}

// placed is an item in its place.
type placed struct {
	*item
	box    widgets.Box
	column int
	// lines are a note's.
	lines []string
}

type placedPlot struct {
	plot
	box   widgets.Box
	items []placed
}

// arrangement is a page laid out for one width.
type arrangement struct {
	lot   widgets.Box
	plots []placedPlot
	// columnOf says where each plot is, among so many columns.
	columnOf map[string]int
	columns  int
}

// arrange packs the plots into columns by their own height. A plot keeps the
// column that it had, so that nothing jumps about, unless that wastes too much.
func arrange(p page, width float32, before arrangement) arrangement {
	inner := width - 2*margin - 2*lotPadding
	columns := max(1, int((inner+plotGap)/(leastPlotWidth+plotGap)))
	// A few plots take the room that more would share.
	columns = min(columns, max(1, p.workspaces, int(inner/roomyPlotWidth)))
	plotWidth := float32(int((inner+plotGap)/float32(columns))) - plotGap
	plots := make([]placedPlot, len(p.plots))
	for i := range p.plots {
		plots[i] = measure(p.plots[i], plotWidth)
	}
	columnOf, height := deal(plots, columns, nil)
	if before.columns == columns {
		const tolerance = 160
		if kept, keptHeight := deal(plots, columns, before.columnOf); keptHeight <= 1.2*height+tolerance {
			columnOf, height = kept, keptHeight
		}
	}

	bottoms := make([]float32, columns)
	for i := range plots {
		plot, column := &plots[i], columnOf[plots[i].path]
		plot.box.X, plot.box.Y = margin+lotPadding+float32(column)*(plotWidth+plotGap), lotHeader+bottoms[column]
		for j := range plot.items {
			plot.items[j].box.X, plot.items[j].column = plot.box.X, column
			plot.items[j].box.Y += plot.box.Y
		}
		bottoms[column] += plot.box.H + plotGap
	}
	const leastHeight = 60 // for the remark that nothing matches
	return arrangement{lot: widgets.Box{X: margin, W: width - 2*margin, H: lotHeader + max(height, leastHeight)}, plots: plots, columnOf: columnOf, columns: columns}
}

func measure(p plot, width float32) placedPlot {
	measured := placedPlot{plot: p, box: widgets.Box{W: width}, items: make([]placed, len(p.items))}
	for i := range p.items {
		one := placed{item: &p.items[i], box: widgets.Box{Y: measured.box.H, W: width, H: heights[p.items[i].kind]}}
		if one.kind == noteItem {
			one.lines = widgets.Caption.Wrap(builder.Shorten(builder.OneLine(one.text), 400), width-2*plotPadding-noteIndent(*one.item), maxNoteLines)
			one.box.H = float32(len(one.lines))*noteLine + 8
		}
		measured.items[i] = one
		measured.box.H += one.box.H
	}
	measured.box.H += plotFoot
	return measured
}

func noteIndent(note item) float32 { return map[bool]float32{true: widgets.MarkSize + 6}[note.fault] }

// deal gives each plot the column that it is kept in, or else the shortest, and returns the tallest's height.
func deal(plots []placedPlot, columns int, kept map[string]int) (map[string]int, float32) {
	columnOf, bottoms := map[string]int{}, make([]float32, columns)
	for _, keeping := range []bool{true, false} {
		for _, p := range plots {
			column, isKept := kept[p.path]
			if isKept != keeping {
				continue
			}
			if !isKept {
				column = slices.Index(bottoms, slices.Min(bottoms))
			}
			columnOf[p.path] = column
			bottoms[column] += p.box.H + plotGap
		}
	}
	return columnOf, slices.Max(bottoms)
}

// selectables yields the items that can be selected, in the order of their workspaces.
func (a arrangement) selectables(yield func(placed) bool) {
	for _, plot := range a.plots {
		for _, one := range plot.items {
			if one.selectable() && !yield(one) {
				return
			}
		}
	}
}

// first returns the first item that can be selected and passes a test. Its item is nil if there is none.
func (a arrangement) first(passes func(placed) bool) placed {
	for one := range a.selectables {
		if passes(one) {
			return one
		}
	}
	return placed{}
}

func (a arrangement) find(k key) placed {
	return a.first(func(one placed) bool { return one.key == k })
}

// nearest returns the item of a column whose top is nearest to a height, among those that pass a test.
func (a arrangement) nearest(column int, y float32, passes func(placed) bool) (best placed) {
	distance := func(one placed) float32 { return max(one.box.Y-y, y-one.box.Y) }
	for one := range a.selectables {
		if one.column == column && passes(one) && (best.item == nil || distance(one) < distance(best)) {
			best = one
		}
	}
	return best
}

// nextNeeding returns the next item after one that needs the user, going round.
func (a arrangement) nextNeeding(after key) placed {
	needs := func(one placed) bool { return one.builder.NeedsUser() }
	passed := false
	next := a.first(func(one placed) bool {
		wasPassed := passed
		passed = passed || one.key == after
		return wasPassed && needs(one)
	})
	if next.item == nil {
		return a.first(needs)
	}
	return next
}
