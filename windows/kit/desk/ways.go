package desk

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// A desktop need not have a tray, and GNOME's launcher only raises a window that is open. So each window leads to all the others.

// MenuEntries are the other windows than the hierarchy, and the way out.
func (d *Desk) MenuEntries() []widgets.Entry {
	open := func(label, name string) widgets.Entry {
		return widgets.Entry{Label: label, Do: func() { d.Open(name) }}
	}
	return []widgets.Entry{
		open("Run History", role.HistoryWindow),
		open("Incoming", role.IncomingWindow),
		open("Environments", role.EnvironmentsWindow),
		open("Trash", role.TrashWindow),
		open("Recovery", role.RecoverWindow),
		open("Settings", role.SettingsWindow),
		{},
		{Label: "Quit Muster", Do: d.Quit},
	}
}

// footed is a window with a footer under its content.
type footed struct {
	fyne.Window
	desk *Desk
	more *widgets.Button
}

// Bare returns the driver's own window, which a footer wraps.
func Bare(window fyne.Window) fyne.Window {
	if w, hasFooter := window.(*footed); hasFooter {
		return w.Window
	}
	return window
}

// SetContent implements fyne.Window.
func (w *footed) SetContent(content fyne.CanvasObject) { w.setContent(content, layout.NewSpacer()) }

// SetContentAndFooter fills a window, and puts something of its own at the left of its footer.
func SetContentAndFooter(window fyne.Window, content, own fyne.CanvasObject) {
	if w, hasFooter := window.(*footed); hasFooter {
		w.setContent(content, own)
	} else {
		window.SetContent(container.NewBorder(nil, own, nil, nil, content))
	}
}

func (w *footed) setContent(content, own fyne.CanvasObject) {
	// The line over the footer runs from edge to edge.
	if w.Padded() {
		w.SetPadded(false)
		content = container.NewPadded(content)
	}
	home := widgets.NewButton("Open Muster", widget.LowImportance, func() { w.desk.Open(role.HierarchyWindow) })
	w.more = widgets.NewButton("More", widget.LowImportance, w.ShowMenu)
	row := container.NewHBox(own, layout.NewSpacer(), widgets.Row(2, home, w.more))
	footer := widgets.Column(0, widget.NewSeparator(), widgets.Inset(2, 10, row))
	// The order of the objects is that of the Tab key.
	w.Window.SetContent(container.New(layout.NewBorderLayout(nil, footer, nil, nil), content, footer))
}

// ShowMenu opens the menu of More. widgets.BindKeys calls it for F10.
func (w *footed) ShowMenu() {
	home := widgets.Entry{Label: "Open Muster", Do: func() { w.desk.Open(role.HierarchyWindow) }}
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(w.more)
	widgets.ShowMenu(w.Canvas(), at, append([]widgets.Entry{home}, w.desk.MenuEntries()...))
}

// bindShortcuts gives a window the shortcuts that every window has.
func (d *Desk) bindShortcuts(window fyne.Window) {
	for key, do := range map[fyne.KeyName]func(){
		fyne.KeyW:     window.Close,
		fyne.KeyQ:     d.Quit,
		fyne.KeyComma: func() { d.Open(role.SettingsWindow) },
	} {
		window.Canvas().AddShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}, func(fyne.Shortcut) {
			if window.Canvas().Overlays().Top() == nil {
				do()
			}
		})
	}
}
