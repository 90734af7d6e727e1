package recoverwindow

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/kit/look"

	"github.com/muster-app/muster/windows/kit/widgets"
)

// fold is a line that leads to more rows. They are built only while it is open.
type fold struct {
	*fyne.Container
	toggle, all   *widgets.Button
	list          *list
	openByDefault bool
	// chosen is the user's own choice, once there is one.
	chosen *bool
}

func newFold(rows *list, scroll *container.Scroll, redraw func()) *fold {
	f := &fold{list: rows, all: widgets.NewButton("", widget.MediumImportance, nil)}
	f.toggle = widgets.NewButton("", widget.LowImportance, func() {
		f.chosen = new(!f.open())
		redraw()
		if f.open() {
			// The line goes to the top, so that what it opened is in view.
			widgets.ScrollBy(scroll, f.Position().Y-scroll.Offset.Y)
		}
	})
	f.toggle.Within = scroll
	f.all.Within = scroll
	f.Container = widgets.Column(6, container.NewHBox(f.toggle, layout.NewSpacer(), f.all), rows.Container)
	return f
}

func (f *fold) open() bool {
	if f.chosen != nil {
		return *f.chosen
	}
	return f.openByDefault
}

// show sets the line, which hides the fold if empty, the rows and the label of the button for them all.
func (f *fold) show(line string, rows []row, all string) {
	widgets.SetVisible(f.Container, line != "")
	icon := look.Unfolded
	if !f.open() {
		icon = look.Folded
		rows = nil
		all = ""
	}
	if f.toggle.Lead != icon {
		f.toggle.Lead = icon
		f.toggle.Refresh()
	}
	f.toggle.Set(line, true)
	f.all.Set(all, true)
	f.list.show(rows)
}
