package hierarchy

import (
	"fmt"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// incomingGroup stays at the top, however the board is scrolled.
type incomingGroup struct {
	*fyne.Container
	view  *View
	shown []builder.Incoming
}

const maxIncomingRows = 2

func (g *incomingGroup) show() {
	v := g.view
	incoming := v.window.Snapshot.Incoming
	if len(incoming)+len(g.shown) == 0 || reflect.DeepEqual(incoming, g.shown) {
		return
	}
	g.shown = incoming
	g.Objects = nil
	if len(incoming) > 0 {
		label := ""
		if len(incoming) > maxIncomingRows {
			label = "Show All"
		}
		all := widgets.NewButton(label, widget.LowImportance, func() { v.window.Go(role.IncomingWindow) })
		title := widgets.NewText(fmt.Sprintf("Incoming (%d)", len(incoming)), widgets.Strong, widgets.Whole)
		rows := widgets.Column(0, widgets.Inset(0, 8, container.NewHBox(title, layout.NewSpacer(), all)))
		for _, one := range incoming[:min(maxIncomingRows, len(incoming))] {
			rows.Add(widget.NewSeparator())
			pickUp := widgets.NewButton("Pick Up…", widget.MediumImportance, func() { v.actions.PickUp(one) })
			rows.Add(widgets.TitledRow(one.ID, one.Title, strings.TrimSuffix("From @"+one.From+": "+one.Note, ": "), pickUp))
		}
		g.Objects = []fyne.CanvasObject{container.New(layout.NewCustomPaddedLayout(0, 8, margin, margin), widgets.NewCard(rows))}
	}
	g.Refresh()
}
