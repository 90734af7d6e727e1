package hierarchy

import (
	"slices"

	"github.com/muster-app/muster/app/builder"
)

// begin makes the selected builder the first of several.
func (b *board) begin() {
	if len(b.several) == 0 && b.selected.kind == builderItem && b.current().item != nil {
		b.several = []builder.Ref{b.selected.Ref}
	}
}

// toggle adds a builder to the selection, or takes it out.
func (b *board) toggle(one placed) {
	if one.kind != builderItem {
		return
	}
	b.begin()
	if i := slices.Index(b.several, one.Ref); i >= 0 {
		b.several = slices.Delete(b.several, i, i+1)
		b.selected = key{}
	} else {
		b.several = append(b.several, one.Ref)
		b.selected = one.key
	}
	b.widened()
}

// extend adds the builders from the selected item to another: those between them in one column, or else only that one.
func (b *board) extend(to placed) {
	if to.item == nil {
		return
	}
	b.begin()
	start := b.current()
	if start.item == nil || start.column != to.column {
		start = to
	}
	for one := range b.arranged.selectables {
		between := one.box.Y >= min(start.box.Y, to.box.Y) && one.box.Y <= max(start.box.Y, to.box.Y)
		if one.kind == builderItem && one.column == to.column && between && !slices.Contains(b.several, one.Ref) {
			b.several = append(b.several, one.Ref)
		}
	}
	b.selected = to.key
	b.widened()
	b.reveal(b.current())
}

func (b *board) selectAll() {
	b.several = nil
	for one := range b.arranged.selectables {
		if one.kind == builderItem {
			b.several = append(b.several, one.Ref)
			b.selected = one.key
		}
	}
	b.widened()
}

func (b *board) widened() {
	b.view.drawSelection(true)
	b.Refresh()
}
