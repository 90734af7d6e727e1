package frame

import (
	"runtime"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// keys are those of every view. One that says nothing is bound, and not listed.
func (f *Frame) keys() []desk.Key {
	offered := actions.Actions{Window: f.Window}
	settings := desk.Ctrl(fyne.KeyComma, "Show the settings", func() { f.Display(role.SettingsWindow) })
	keys := []desk.Key{
		desk.Ctrl(fyne.KeyK, "Search builders and actions", f.showPalette),
		{Name: "Ctrl+1 to 8", Does: "Show another view"},
		desk.Ctrl(fyne.KeyN, "Spawn a builder", func() { offered.AskSpawn(f.chosen().Home(), false) }),
		desk.Ctrl(fyne.KeyO, "Add a workspace", offered.AskWorkspace),
		{Name: "Ctrl+Z", Does: "Undo, while that is offered", Shortcut: &fyne.ShortcutUndo{}, Do: func() { f.Bar.Press(desk.Undo) }},
		{Name: "Tab", Does: "Move the focus"},
		{Name: "Ctrl+A, Ctrl+C", Does: "Select all of a text, and copy it"},
		{Name: "Ctrl+Enter", Does: "Accept a dialog"},
		{Name: "Esc", Does: "Close what is open, or go back"},
		settings,
		desk.Ctrl(fyne.KeyW, "Close the window", f.Close),
		desk.Ctrl(fyne.KeyQ, "Quit Muster. Builders run on", f.Quit),
	}
	for i, one := range views {
		keys = append(keys, desk.Ctrl(fyne.KeyName(strconv.Itoa(i+1)), "", func() { f.Display(one.name) }))
	}
	return keys
}

// chosen returns what the view has selected, if anything.
func (f *Frame) chosen() builder.Ref {
	if chosen := f.Page().Chosen; chosen != nil {
		return chosen()
	}
	return builder.Ref{}
}

func (f *Frame) showKeys() {
	box := widgets.NewDialog(f, "Keys", "", nil)
	columns := []fyne.CanvasObject{keyColumn("Everywhere", f.keys())}
	if own := f.Page().Keys; len(own) > 0 {
		columns = append([]fyne.CanvasObject{keyColumn("In this view", own)}, columns...)
	}
	box.Width = 440 * float32(len(columns))
	all := container.NewGridWithColumns(len(columns), columns...)
	scroll := container.NewVScroll(all)
	scroll.SetMinSize(fyne.NewSize(0, min(all.MinSize().Height, f.Canvas().Size().Height-140)))
	box.Open(nil, scroll)
}

func keyColumn(title string, keys []desk.Key) fyne.CanvasObject {
	const rowHeight, keysWidth = 26, 165
	var listed []desk.Key
	for _, key := range keys {
		if key.Does != "" {
			listed = append(listed, key)
		}
	}
	column := widgets.NewDrawing(fyne.NewSize(0, float32(len(listed)+1)*rowHeight), nil)
	column.Paint = func(s *widgets.Sketch) {
		row := widgets.Box{X: 6, W: column.Size().Width - 12, H: rowHeight}
		s.Text(row, title, widgets.Caption)
		for _, key := range listed {
			row.Y += rowHeight
			caps := row
			for name := range strings.SplitSeq(key.Name, ", ") {
				if runtime.GOOS == "darwin" {
					name = strings.ReplaceAll(name, "Ctrl", "Cmd")
				}
				caps = caps.From(s.Key(caps, name) + 4)
			}
			s.Text(row.From(max(keysWidth, caps.X+4)), key.Does, widgets.Body)
		}
	}
	return column
}
