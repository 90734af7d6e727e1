package hierarchy

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/windows/kit/widgets"
)

func (v *View) showMenu(one item, at fyne.Position) {
	widgets.ShowMenu(v.window.Canvas(), at, v.menuOf(one))
}

func (v *View) menuOf(one item) []widgets.Entry {
	switch {
	case len(v.board.several) > 0:
		return v.actions.SeveralMenu(v.board.several)
	case one.kind == machineItem:
		return v.actions.MachineMenu(one.Machine)
	case one.kind == plotItem:
		fold := widgets.Entry{Label: "Fold", Do: func() { v.toggleFold(one.Ref) }}
		if slices.Contains(v.shape.Folded, one.Ref) {
			fold.Label = "Unfold"
		}
		return append(v.actions.WorkspaceMenu(one.Ref), widgets.Entry{}, fold)
	case one.kind == leftoverItem:
		return v.actions.LeftoverMenu(one.Machine, one.leftover.Path)
	}
	return v.actions.BuilderMenu(one.builder)
}

// activate is a double click: a workspace folds, and a builder opens its terminal if it has one. It never starts a builder.
func (v *View) activate(one item, at fyne.Position) {
	switch terminal := v.actions.TerminalEntry(one.Ref); {
	case one.kind == plotItem:
		v.toggleFold(one.Ref)
	case terminal.Enabled():
		terminal.Do()
	default:
		v.showMenu(one, at)
	}
}

func (v *View) showMore() {
	density := widgets.Entry{Label: "Compact Rows", Do: v.toggleDensity}
	if v.shape.Compact {
		density.Label = "Roomy Rows"
	}
	widgets.ShowMenu(v.window.Canvas(), v.more.Below(), append(v.actions.GeneralMenu(), widgets.Entry{}, density,
		widgets.Entry{Label: "Fold All", Do: func() { v.foldAll(true) }},
		widgets.Entry{Label: "Unfold All", Do: func() { v.foldAll(false) }}))
}
