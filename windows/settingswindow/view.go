// Package settingswindow edits config.toml.
package settingswindow

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// View is the view of one window. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	window *desk.Window
	sheet  settings.Sheet
	values map[string]func() string
	// faults is how many problems there were when the settings were last asked for.
	faults int

	subtitle *widgets.Text
	save     *widgets.Button
	atLogin  *widgets.Check
	groups   *fyne.Container
	scroll   *container.Scroll
}

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{window: window, faults: -1, groups: widgets.Column(8), subtitle: widgets.NewText("Reading…", widgets.Quiet, widgets.Cut)}
	v.save = widgets.NewButton("Save", widget.HighImportance, v.write)
	v.save.Disable()
	// It is no part of the file, so it stands apart, and needs no Save.
	v.atLogin = widgets.NewCheck("Launch at login", false)
	v.atLogin.OnChanged = v.setAutostart
	header := widgets.Header(widgets.NewText("Settings", widgets.Heading, widgets.Cut), v.subtitle, v.atLogin, v.save)
	v.Page, v.scroll = window.ListPage(header, v.groups, fyne.NewSize(520, 240), v.follow)
	return v
}

// follow reads the settings once there is a connection, and until that has worked, again whenever the file's faults change.
func (v *View) follow() {
	snapshot := v.window.Snapshot
	v.atLogin.SetChecked(snapshot.Autostart)
	if v.window.Known && len(snapshot.Problems) != v.faults {
		v.faults = len(snapshot.Problems)
		v.read()
	}
}

func (v *View) setAutostart(on bool) {
	if on == v.window.Snapshot.Autostart {
		return
	}
	// The box shows what is true, so the next snapshot ticks it, and a failure leaves it as it was.
	v.atLogin.SetChecked(v.window.Snapshot.Autostart)
	desk.SetAutostart(v.window.Bar, on)
}

func (v *View) read() {
	if v.sheet.Path == "" {
		desk.Run(v.window.Bar, desk.Task[action.None, settings.Sheet]{Doing: "Reading the settings", Action: settings.Get, Done: v.build})
	}
}

func (v *View) build(sheet settings.Sheet) {
	v.sheet, v.values, v.groups.Objects = sheet, map[string]func() string{}, nil
	v.subtitle.Set("Saved in " + widgets.HomePath(sheet.Path) + ", with your comments kept.")
	var card *fyne.Container
	for i, field := range sheet.Fields {
		if i == 0 || field.Group != sheet.Fields[i-1].Group {
			card = widgets.Column(0, widgets.NewText(field.Group, widgets.Strong, widgets.Whole))
			v.groups.Add(widgets.NewCard(widgets.Inset(4, 8, card)))
		}
		card.Add(v.input(field))
	}
	widgets.Relayout(v.Content)
}

func (v *View) input(field settings.Field) fyne.CanvasObject {
	if field.Kind == settings.Switch {
		check := widgets.NewCheck(field.Label, field.Value == "true")
		check.OnChanged = func(bool) { v.edited() }
		v.values[field.Key] = func() string { return strconv.FormatBool(check.Checked) }
		return check
	}
	entry := widgets.NewField("")
	entry.Within = v.scroll
	entry.SetText(field.Value)
	entry.OnChanged, entry.OnSubmitted = func(string) { v.edited() }, func(string) { v.save.Tapped(nil) }
	v.values[field.Key] = func() string { return entry.Text }
	label := container.NewGridWrap(fyne.NewSize(130, entry.MinSize().Height), widgets.NewText(field.Label, widgets.Body, widgets.Whole))
	help := container.New(layout.NewCustomPaddedLayout(0, 0, -4, 0), widgets.NewText(field.Help, widgets.Caption, widgets.Cut))
	return container.NewBorder(nil, nil, label, nil,
		container.New(layout.NewCustomPaddedLayout(0, -2, 0, 6), widgets.Column(-4, entry, help)))
}

// changes are only the values that were edited, so that the file keeps following the defaults in the rest.
func (v *View) changes() settings.Changes {
	changes := settings.Changes{Values: map[string]string{}}
	for _, field := range v.sheet.Fields {
		if value := v.values[field.Key](); value != field.Value {
			changes.Values[field.Key] = value
		}
	}
	return changes
}

func (v *View) edited() { v.save.Set("Save", len(v.changes().Values) > 0) }

func (v *View) write() {
	v.window.Bar.Dismiss()
	desk.Run(v.window.Bar,
		desk.Task[settings.Changes, settings.Sheet]{Doing: "Saving", Action: settings.Set, Request: v.changes(),
			Done: func(sheet settings.Sheet) {
				v.build(sheet)
				v.edited()
				v.window.Bar.Tell("Saved. It is in effect now.")
			}})
}
