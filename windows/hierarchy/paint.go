package hierarchy

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	rowIndent   = widgets.MarkSize + 7
	buttonWidth = 26
	foldWidth   = 18
	barWidth    = 3
	sparkWidth  = builder.ActivityBuckets * barWidth
	sparkHeight = 12
)

var captionStrong = widgets.Style{Bold: true, Size: theme.SizeNameCaptionText}

// painter paints one frame of the board.
type painter struct {
	*widgets.Sketch
	*board
	now time.Time
}

func (b *board) paint(s *widgets.Sketch) {
	b.fit()
	b.links = b.links[:0]
	p := painter{s, b, time.Now()}
	view := widgets.Visible(b.scroll)
	for _, peer := range b.arranged.peers {
		if peer.Meets(view) {
			s.Panel(peer, 10, look.MachineGround)
		}
	}
	for _, plot := range b.arranged.plots {
		if !plot.box.Meets(view) {
			continue
		}
		if plot.heads == nil {
			ground := look.Card
			if plot.dark {
				ground = look.Dark
			}
			s.Panel(plot.box, 8, ground)
		}
		for _, one := range plot.items {
			if one.box.Meets(view) {
				p.item(one, plot)
			}
		}
	}
}

func (p painter) machineHeader(box widgets.Box, one placed, of *peer) {
	name := cmp.Or(of.Host, builder.LocalMachine)
	remark := "this machine"
	counts := ""
	if of.Name != "" {
		name, remark, box = of.Name, builder.OneLine(of.Via), box.UpTo(p.headerButtons(box, one)-4)
	}
	switch {
	case p.page.filtered:
		counts = fmt.Sprintf("%d of %s shown", of.shown, builder.Count(of.builders, "builder"))
	case p.page.machines > 1 && of.workspaces > 0:
		counts = builder.Count(of.builders, "builder") + " in " + builder.Count(of.workspaces, "workspace")
	}
	p.Mark(box, look.Machine)
	left := box.UpTo(p.TextRight(box, counts, widgets.Caption) - 12).From(box.X + rowIndent)
	left = left.From(p.Text(left, builder.Shorten(name, 40), widgets.Strong) + 8)
	if of.Dark {
		word := "unreachable"
		if of.Connecting {
			word = "connecting…"
		}
		left = left.From(p.Text(left, word, captionStrong) + 8)
	}
	p.Text(left, remark, widgets.Caption)
	box.Y += machineHeader
	if p.page.filtered && len(of.plots) == 0 && of.Name == "" {
		p.Text(box, p.nothing, widgets.Quiet)
	}
}

func (p painter) selectionBorder() fyne.ThemeColorName {
	if p.Focused {
		return theme.ColorNamePrimary
	}
	return theme.ColorNameInputBorder
}

// band paints what lies behind an item, and returns where.
func (p painter) band(one placed, in placedPlot) widgets.Box {
	band := widgets.Box{X: one.box.X + 4, Y: one.box.Y, W: one.box.W - 8, H: one.box.H}
	if one.kind == plotItem || one.kind == machineItem {
		band.Y += 4
		band.H -= 6
	}
	wash := theme.ColorNameSelection
	switch {
	case one.dark && !in.dark:
		p.Rect(band, 0, look.Dark, "")
	case one.builder.Status == builder.Waiting && !one.dark:
		p.Rect(widgets.Box{X: band.X, Y: band.Y + 1, W: band.W, H: band.H - 2}, 5, look.GateWash, "")
		wash = ""
	}
	switch {
	case !one.selectable():
	case one.kind == builderItem && slices.Contains(p.several, one.Ref):
		p.Rect(band, 5, theme.ColorNameSelection, p.selectionBorder())
	case one.key == p.selected:
		p.Rect(band, 5, wash, p.selectionBorder())
	case one.key == p.hovered:
		p.Rect(band, 5, theme.ColorNameHover, "")
	}
	return band
}

func (p painter) item(one placed, in placedPlot) {
	band := p.band(one, in)
	inner := widgets.Box{X: one.box.X + plotPadding, Y: band.Y, W: one.box.W - 2*plotPadding, H: band.H}
	switch one.kind {
	case machineItem:
		p.machineHeader(widgets.Box{X: inner.X + 2, Y: one.box.Y, W: inner.W - 4, H: one.box.H}, one, in.heads)
	case plotItem:
		p.plotHeader(inner, one)
	case architectItem:
		p.architect(inner, one)
	case labelItem:
		p.rule(inner.From(p.Text(inner, builder.OneLine(one.text), captionStrong.In(look.Muted)) + 8))
	case builderItem:
		if p.page.compact {
			p.compactRow(inner, one)
		} else {
			p.row(inner, one)
		}
	case leftoverItem:
		p.leftover(inner, one.leftover)
	case noteItem:
		p.note(inner, one)
	case noItem:
	}
}

func (p painter) rule(box widgets.Box) {
	if box.W > 0 {
		p.Rect(widgets.Box{X: box.X, Y: box.Y + box.H/2, W: box.W, H: 1}, 0, theme.ColorNameSeparator, "")
	}
}

// headerButtons returns where a plot's or a machine's header has its buttons.
func headerButtons(header widgets.Box) (spawn, more widgets.Box) {
	more = header.From(header.X + header.W - buttonWidth - 6)
	return widgets.Box{X: more.X - buttonWidth, Y: more.Y, W: buttonWidth, H: more.H}, more
}

// headerButtons returns where they begin.
func (p painter) headerButtons(box widgets.Box, one placed) float32 {
	add, more := headerButtons(widgets.Box{X: one.box.X, Y: box.Y, W: one.box.W, H: box.H})
	p.Mark(add.From(add.X+6), look.Plus)
	p.Mark(more.From(more.X+6), look.More)
	p.Tip(add, map[kind]string{plotItem: "Spawn a builder", machineItem: "Add a workspace"}[one.kind])
	p.Tip(more, "All actions")
	return add.X
}

func (p painter) plotHeader(box widgets.Box, one placed) {
	box = box.UpTo(p.headerButtons(box, one))
	fold, tip := look.Unfolded, "Fold"
	if one.folded != nil {
		fold, tip = look.Folded, "Unfold"
		box = box.UpTo(p.foldedCounts(box, one.folded))
	}
	p.Mark(box, fold)
	p.Tip(box.UpTo(box.X+foldWidth), tip)
	right := p.Text(box.From(box.X+rowIndent), builder.OneLine(path.Base(one.Workspace)), widgets.Strong)
	if parent := box.From(right + 8); parent.W > 50 {
		p.Text(parent, strings.TrimSuffix(widgets.PathOn(one.Machine, path.Dir(one.Workspace)+"/"), "/"), quiet(one.dark))
	}
}

// foldedCounts paints how many of a folded plot's builders have each status, from the right, and returns where that begins.
func (p painter) foldedCounts(box widgets.Box, counts map[builder.Status]int) float32 {
	left := box.X + box.W - 2
	for _, status := range slices.Backward(statusOrder) {
		if count := counts[status]; count > 0 {
			right := left
			left = p.TextRight(box.UpTo(left), strconv.Itoa(count), widgets.Caption) - widgets.MarkSize - 1
			p.Mark(box.From(left), look.StatusMark(status))
			p.Tip(box.From(left).UpTo(right), strconv.Itoa(count)+" "+string(status))
			left -= 6
		}
	}
	return left
}

// quiet is the style of small print, which needs more ink on a dark plot.
func quiet(dark bool) widgets.Style {
	if dark {
		return widgets.Caption.In(theme.ColorNameForeground)
	}
	return widgets.Caption
}

// statusOf returns a row's mark and word. A dark row's are grey: they are only the last that was known.
func statusOf(one item) (look.Mark, string) {
	b := one.builder
	mark := look.StatusMark(b.Shown())
	word := string(b.Shown())
	switch {
	case b.Dark != "" && b.LastKnown != "" && b.LastKnown != builder.Unknown:
		mark = look.StatusMark(b.LastKnown)
		word = "was " + string(b.LastKnown)
		mark.Color = look.Muted
	case b.HandedOffTo != "" && b.Status == builder.Stopped:
		mark, word = look.HandedOff, b.HandoffWords()
	case len(b.Untrusted) > 0 && b.Status == builder.Stopped:
		mark = look.Paused
	case one.reviving == builder.Queued:
		mark = look.Queued
		word = string(one.reviving)
	case one.reviving == builder.Starting:
		mark = look.Starting
		word = string(one.reviving)
	}
	return mark, word
}

func wordStyle(mark look.Mark, dark bool) widgets.Style {
	if dark && mark.Color == look.Muted {
		return quiet(dark)
	}
	return widgets.Style{Color: mark.WordColor(), Size: theme.SizeNameCaptionText, Bold: mark.Color == look.Rust ||
		mark.Color == look.Ochre}
}

func (p painter) architect(box widgets.Box, one placed) {
	mark, word := statusOf(*one.item)
	left := p.TextRight(box, word, wordStyle(mark, one.dark)) - widgets.MarkSize - 3
	p.Mark(box.From(left), mark)
	box = box.UpTo(p.badges(box.UpTo(left-8), one.builder))
	right := p.Text(box, "architect "+builder.OneLine(one.builder.ID), captionStrong)
	p.rule(box.From(p.Text(box.From(right+6), one.builder.Agent, quiet(one.dark)) + 8))
}

func lines(box widgets.Box) (first, second widgets.Box) {
	return widgets.Box{X: box.X, Y: box.Y + 4, W: box.W, H: 18}, widgets.Box{
		X: box.X + rowIndent,
		Y: box.Y + 22,
		W: box.W - rowIndent,
		H: 16,
	}
}

func (p painter) row(box widgets.Box, one placed) {
	b := one.builder
	first, second := lines(box)
	mark, word := statusOf(*one.item)
	p.Mark(first, mark)
	first = first.From(first.X + rowIndent).UpTo(p.badges(first, b))
	p.names(first, one)

	if b.Status.Running() && b.Status != builder.Waiting {
		spark := widgets.Box{X: second.X + second.W - sparkWidth, Y: second.Y + 2, W: sparkWidth, H: sparkHeight}
		p.Image(spark, p.sparkline(b))
		second = second.UpTo(spark.X - 6)
	}
	right := p.Text(second, word, wordStyle(mark, one.dark))
	p.Text(second.From(right), " · "+builder.OneLine(strings.Join(b.SmallPrint(), " · ")), quiet(one.dark))
}

// compactRow has the status's word where there is no sparkline to show.
func (p painter) compactRow(box widgets.Box, one placed) {
	b := one.builder
	mark, word := statusOf(*one.item)
	p.Mark(box, mark)
	p.Tip(box, word+" · "+strings.Join(b.SmallPrint(), " · "))
	left := p.TextRight(box.From(box.X+box.W/2), word, wordStyle(mark, one.dark)) - 6
	if b.Status == builder.Working {
		left -= sparkWidth
		p.Image(widgets.Box{X: left, Y: box.Y + (box.H-sparkHeight)/2, W: sparkWidth, H: sparkHeight}, p.sparkline(b))
	}
	box = box.From(box.X + rowIndent).UpTo(left - 4)
	p.names(box.UpTo(p.badges(box, b)), one)
}

func (p painter) names(box widgets.Box, one placed) {
	b := one.builder
	nameStyle := widgets.Strong
	titleStyle := widgets.Body
	if (b.Status == builder.Stopped || b.HandedOffTo != "") && !one.dark {
		nameStyle = nameStyle.In(look.Muted)
		titleStyle = widgets.Quiet
	}
	name, title := b.Names()
	nameBox := box
	if title != "" && !p.page.compact {
		nameBox.W *= 0.62
	}
	p.Text(box.From(p.Text(nameBox, name, nameStyle)+7), title, titleStyle)
}

// badges paints a builder's marks from the right of a box, and returns where they begin.
func (p painter) badges(box widgets.Box, b builder.Builder) float32 {
	left := box.X + box.W
	pill := func(text string, ink, fill, stroke fyne.ThemeColorName) {
		style := widgets.Caption.In(ink)
		width := style.Measure(text).Width + 12
		left -= width
		shape := widgets.Box{X: left, Y: box.Y + box.H/2 - 8, W: width, H: 17}
		p.Rect(shape, 8, fill, stroke)
		p.Text(widgets.Box{X: left + 6, Y: shape.Y, W: width, H: 16}, text, style)
		left -= 4
	}
	if b.Attention.Is(builder.IsInterrupted) {
		pill(b.Mark(), theme.ColorNameForeground, "", look.Ochre)
	} else if b.Mark() != "" {
		pill(b.Mark(), look.Card, theme.ColorNameForeground, "")
	}
	if b.Detail != nil && b.Detail.Standing != nil && b.Detail.Standing.Merged && b.Detail.Uncommitted == 0 {
		pill("merged", look.MossText, "", look.Moss)
	}
	link := func(text, address string, ink fyne.ThemeColorName) {
		right := left
		pill(text, ink, "", ink)
		p.Tip(box.From(left).UpTo(right), address)
		p.links = append(p.links, rowLink{box.From(left).UpTo(right), address})
	}
	detail := cmp.Or(b.Detail, &builder.Detail{})
	if len(detail.Conflicts) > 0 {
		right := left
		pill("conflict", theme.ColorNameForeground, "", look.Ochre)
		p.Tip(box.From(left).UpTo(right), widgets.Sentence(strings.Join(detail.ConflictWords(), "; ")))
	}
	if pull := detail.PullRequest; pull != nil {
		link(pull.Name(), pull.URL, pullColor(*pull))
	}
	switch {
	case len(detail.Listening) > 0 && b.Ref().Machine == "":
		link(fmt.Sprint(":", detail.Listening[0]), builder.Address(detail.Listening[0]), theme.ColorNameHyperlink)
	case len(detail.Listening) > 0:
		pill(fmt.Sprint(":", detail.Listening[0]), look.Muted, "", look.Muted)
	case b.DevServer:
		pill("dev", look.Muted, "", look.Muted)
	}
	if b.HeldMessages > 0 {
		p.Tip(box.From(left-2*widgets.MarkSize).UpTo(left), builder.Count(b.HeldMessages, "held message"))
		left = p.TextRight(box.UpTo(left), strconv.Itoa(b.HeldMessages), captionStrong) - widgets.MarkSize - 3
		p.Mark(box.From(left), look.Held)
		left -= 6
	}
	return left
}

// rowLink is a mark in a row that a click opens in the browser.
type rowLink struct {
	box     widgets.Box
	address string
}

func pullColor(pull builder.PullRequest) fyne.ThemeColorName {
	switch {
	case !pull.IsOpen():
		return look.Muted
	case pull.Checks == builder.ChecksFailing, pull.Review == builder.ChangesRequested:
		return theme.ColorNameError
	}
	return theme.ColorNameHyperlink
}

func (p painter) leftover(box widgets.Box, leftover builder.Leftover) {
	first, second := lines(box)
	p.Mark(first, look.Leftover)
	if leftover.Holds != "" {
		first = first.UpTo(p.TextRight(first, builder.Size(leftover.Bytes), widgets.Caption) - 6)
	}
	right := p.Text(first.From(first.X+rowIndent), builder.OneLine(filepath.Base(leftover.Path)), widgets.Body)
	p.Text(first.From(right+7), builder.OneLine(leftover.Branch), widgets.Caption)
	p.Text(second, cmp.Or(leftover.Holds, "counting…"), widgets.Caption)
}

func (p painter) note(box widgets.Box, one placed) {
	line := widgets.Box{X: box.X, Y: box.Y + 3, W: box.W, H: noteLine}
	if one.fault {
		p.Mark(line, look.Failed)
	}
	for _, text := range one.lines {
		p.Text(line.From(line.X+noteIndent(*one.item)), text, quiet(one.fault))
		line.Y += noteLine
	}
}

// Warm loads the fonts, and measures the texts that a first frame is likely to have.
func Warm(snapshot builder.Snapshot) {
	const inFirstFrame = 50
	widgets.Strong.Measure(snapshot.Host + " ")
	widgets.Body.Measure(" ")
	for _, plot := range snapshot.Plots[:min(inFirstFrame, len(snapshot.Plots))] {
		widgets.Strong.Measure(filepath.Base(plot.Path))
	}
	for _, b := range snapshot.Builders[:min(inFirstFrame, len(snapshot.Builders))] {
		widgets.Strong.Measure(b.ID)
		widgets.Body.Measure(b.Title)
	}
}
