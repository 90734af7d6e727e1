package hierarchy

import (
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// The board's measures.
const (
	margin         = 12
	machinePadding = 10
	machineHeader  = 36
	machineGap     = 12
	plotGap        = 10
	plotFoot       = 6
	plotPadding    = 12
	leastPlotWidth = 320
	roomyPlotWidth = 480
	compactHeight  = 25
	noteLine       = 16
	maxNoteLines   = 4
)

var heights = map[kind]float32{
	machineItem: machineHeader, plotItem: 34, architectItem: 26, labelItem: 20, builderItem: 42, leftoverItem: 42,
}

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
	// heads is set where it is no workspace, but the header and the notes of a machine.
	heads *peer
}

// arrangement is a page laid out for one width.
type arrangement struct {
	peers  []widgets.Box
	plots  []placedPlot
	height float32
	// columnOf says where each plot is, among so many columns.
	columnOf map[builder.Ref]int
	columns  int
	compact  bool
}

// arrange stacks the machines, and packs each one's plots into columns by their own height. A plot
// keeps the column that it had, so that nothing jumps about, unless that wastes too much.
func arrange(p page, width float32, before arrangement) arrangement {
	inner := width - 2*margin - 2*machinePadding
	most := 1
	for _, one := range p.peers {
		most = max(most, one.workspaces)
	}
	// A few plots take the room that more would share.
	columns := min(max(1, int((inner+plotGap)/(leastPlotWidth+plotGap))), max(most, int(inner/roomyPlotWidth)))
	a := arrangement{columns: columns, compact: p.compact, columnOf: map[builder.Ref]int{}}
	if before.columns != columns {
		before.columnOf = nil
	}
	for i := range p.peers {
		top := a.height + min(a.height, machineGap)
		bottom := a.pack(p.peers[i].plots, inner, a.head(&p.peers[i], top, width-2*margin), before.columnOf)
		if p.filtered && len(p.peers) == 1 {
			bottom = max(bottom, top+machineHeader+60) // for the remark that nothing matches
		}
		a.peers = append(a.peers, widgets.Box{X: margin, Y: top, W: width - 2*margin, H: bottom - top})
		a.height = bottom
	}
	return a
}

// head places a machine's header and notes, and returns where its plots begin. This machine's header has no menu, and so is not selected.
func (a *arrangement) head(one *peer, top, width float32) (bottom float32) {
	header := item{key: key{machineItem, builder.Ref{Machine: one.Name}}}
	head := a.measure(plot{items: append([]item{header}, one.notes...)}, width)
	head.heads = one
	if len(one.notes) == 0 {
		head.box.H -= plotFoot
	}
	a.put(head, margin, top, 0)
	return top + head.box.H
}

func (a *arrangement) pack(plots []plot, inner, top float32, kept map[builder.Ref]int) (bottom float32) {
	plotWidth := float32(int((inner+plotGap)/float32(a.columns))) - plotGap
	measured := make([]placedPlot, len(plots))
	for i := range plots {
		measured[i] = a.measure(plots[i], plotWidth)
	}
	columnOf, height := deal(measured, a.columns, nil)
	const tolerance = 160
	if keeping, keptHeight := deal(measured, a.columns, kept); keptHeight <= 1.2*height+tolerance {
		columnOf = keeping
		height = keptHeight
	}
	bottoms := make([]float32, a.columns)
	for _, one := range measured {
		column := columnOf[one.home]
		a.put(one, margin+machinePadding+float32(column)*(plotWidth+plotGap), top+bottoms[column], column)
		a.columnOf[one.home] = column
		bottoms[column] += one.box.H + plotGap
	}
	return top + height
}

func (a *arrangement) put(one placedPlot, x, y float32, column int) {
	one.box.X, one.box.Y = x, y
	for i := range one.items {
		one.items[i].box.X = x
		one.items[i].column = column
		one.items[i].box.Y += y
	}
	a.plots = append(a.plots, one)
}

func (a *arrangement) measure(p plot, width float32) placedPlot {
	measured := placedPlot{plot: p, box: widgets.Box{W: width}, items: make([]placed, len(p.items))}
	for i := range p.items {
		one := placed{item: &p.items[i], box: widgets.Box{Y: measured.box.H, W: width, H: heights[p.items[i].kind]}}
		if one.kind == builderItem && a.compact {
			one.box.H = compactHeight
		}
		if one.kind == noteItem {
			one.lines = widgets.Caption.Wrap(builder.Shorten(builder.OneLine(one.text), 600),
				width-2*plotPadding-noteIndent(*one.item), maxNoteLines)
			one.box.H = float32(len(one.lines))*noteLine + 8
		}
		measured.items[i] = one
		measured.box.H += one.box.H
	}
	if p.items[0].folded == nil {
		measured.box.H += plotFoot
	} else {
		measured.box.H += 2
	}
	return measured
}

func noteIndent(note item) float32 {
	var indent float32
	if note.fault {
		indent = widgets.MarkSize + 6
	}
	return indent
}

// deal gives each plot the column that it is kept in, or else the shortest, and returns the tallest's height.
func deal(plots []placedPlot, columns int, kept map[builder.Ref]int) (map[builder.Ref]int, float32) {
	columnOf := map[builder.Ref]int{}
	bottoms := make([]float32, columns)
	for _, keeping := range []bool{true, false} {
		for _, p := range plots {
			column, isKept := kept[p.home]
			if isKept != keeping {
				continue
			}
			if !isKept {
				column = slices.Index(bottoms, slices.Min(bottoms))
			}
			columnOf[p.home] = column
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
