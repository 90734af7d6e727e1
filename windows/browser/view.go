package browser

import (
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// DefaultSize is the window's size at first.
var DefaultSize = fyne.NewSize(1080, 700)

// View is the window's content. Its fields belong to Fyne's goroutine.
type View struct {
	outline
	window   fyne.Window
	desk     *desk.Desk
	bar      *desk.Bar
	reader   *reader
	asked    want
	selected key
	// revealing are scrolled to again once their folders have been read, and arriving is activated once there is a catalog.
	revealing []key
	arriving  string

	search *widgets.Field
	tree   *tree
	pane   *pane
}

// New fills a window.
func New(window fyne.Window, at *desk.Desk) *View {
	v := &View{window: window, desk: at, bar: at.NewBar(), search: widgets.NewField("Type to filter"), pane: newPane()}
	saved, _ := safefile.ReadJSON[arrangement](v.savedFile()) // a damaged one is the usual one
	v.outline, v.tree = outline{arrangement: saved.completed(), expanded: map[node]int{}}, newTree(v)
	v.reader = &reader{askFiles: watch.NewBell(), askGit: watch.NewBell(),
		show: func(got reading) { at.ToUI(func() { v.show(got) }) },
		showMarks: func(marks map[string]git.Marks) {
			at.ToUI(func() {
				v.marks = marks
				v.draw()
			})
		},
	}
	v.search.OnChanged = func(text string) {
		v.filter = text
		v.draw()
	}
	v.search.OnSubmitted = func(string) { v.typedKey(fyne.KeyReturn) }
	side := container.NewBorder(widgets.Inset(9, 10, v.search), nil, nil, nil, v.tree.frame)
	body := container.NewBorder(nil, nil, side, nil,
		container.New(layout.NewCustomPaddedLayout(9, 10, 0, 10), widgets.NewCard(v.pane.Container)))
	window.SetPadded(false)
	window.SetContent(container.NewStack(body, v.bar.Container))
	widgets.BindKeys(window, v.typedKey)
	widgets.BindTyping(window, func(r rune) { v.search.SetText(v.filter + string(r)) })
	for name, by := range map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: +1} {
		window.Canvas().AddShortcut(&desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierAlt}, func(fyne.Shortcut) {
			v.shift(v.selected.section, by)
		})
	}
	v.draw()
	return v
}

func (v *View) savedFile() string { return filepath.Join(v.desk.Data, "sections.json") }

// rearranged remembers the sections as they now are.
func (v *View) rearranged() {
	if err := safefile.WriteJSON(v.savedFile(), v.arrangement); err != nil {
		v.bar.Say(desk.Notice{Text: "The sections will not be remembered: " + err.Error(), Failed: true})
	}
	v.draw()
}

func (v *View) shift(one section, by int) {
	if at := slices.Index(v.Order, one); at >= 0 {
		v.move(one, at+by)
		v.rearranged()
	}
}

// Follow keeps the window current until ctx ends.
func (v *View) Follow(ctx context.Context) {
	go v.reader.readFiles(ctx)
	go v.reader.readMarks(ctx)
	desk.Follow(ctx, v.desk.Machine, func(snapshot builder.Snapshot) {
		v.desk.ToUI(func() {
			v.snapshot = snapshot
			v.draw()
		})
	}, func() { v.desk.ToUI(func() { v.bar.Say(desk.Notice{Text: desk.Lost, Failed: true}) }) })
}

// Hear is told that the window has been raised, which counts as a refocus.
func (v *View) Hear(role.Word) { v.Switch(v.desk.Active) }

// Switch follows a builder or a run that has been selected in another window.
func (v *View) Switch(workspace string) {
	if v.listings == nil {
		v.arriving = workspace
		return
	}
	v.makeActive(workspace, expand)
}

func (v *View) makeActive(path string, how mode) {
	collapsed := maps.Clone(v.Collapsed)
	v.desk.Active, v.revealing = path, v.activate(path, how)
	if !maps.Equal(collapsed, v.Collapsed) {
		v.rearranged()
	}
	v.draw()
	v.tree.reveal(v.revealing...)
}

func (v *View) show(got reading) {
	first := v.listings == nil
	v.catalog = got.catalog
	v.listings = got.listings
	if first && v.arriving != "" {
		v.makeActive(v.arriving, expand)
	}
	v.draw()
	if got.path != "" && got.path == v.asked.preview {
		v.pane.showFile(got.path, got.preview)
	}
	v.tree.reveal(v.revealing...)
	if len(v.listings) == len(v.asked.expanded) {
		v.revealing = nil
	}
}

// draw shows the outline, and asks for what that lacks.
func (v *View) draw() {
	v.tree.set(v.rows())
	w := want{folders: v.snapshot.Workspaces, expanded: map[node]expansion{}}
	chosen := v.tree.find(v.selected)
	for _, in := range v.Order {
		for _, root := range v.roots(in) {
			for n, number := range v.expanded {
				if n.root == root.path && (!v.Collapsed[in] || v.filter != "") {
					w.expanded[n] = expansion{number, v.environmentAt(n.root).Source != environment.Resolved}
				}
			}
		}
	}
	if chosen.kind == fileRow {
		w.preview = chosen.path
	} else {
		v.pane.show(v.describe(chosen.row))
	}
	if v.snapshot.Host != "" && !reflect.DeepEqual(w, v.asked) {
		v.asked = w
		v.reader.ask(w)
	}
}

// choose selects a row, and makes its project the active one with nothing moving.
func (v *View) choose(r row) {
	v.selected = r.key
	v.revealing = nil
	if _, in := v.project(r.root); in != "" {
		v.makeActive(r.root, highlightOnly)
		return
	}
	v.draw()
}

// toggle opens or closes a row. Opening a project is an explicit choice of it.
func (v *View) toggle(r row) {
	switch {
	case r.kind == headerRow:
		v.Collapsed[r.section] = r.open
		v.rearranged()
	case r.kind == rootRow && r.section != environments && (!r.open || v.active != r.path):
		v.selected = r.key
		v.makeActive(r.path, reset)
		return
	case r.open:
		v.collapse(r.node)
	case r.kind == rootRow || r.kind == folderRow:
		v.expand(r.node)
	}
	v.choose(r)
}

func (v *View) typedKey(name fyne.KeyName) {
	switch chosen := v.tree.find(v.selected); name {
	case fyne.KeyDown, fyne.KeyUp:
		direction := -1
		if name == fyne.KeyDown {
			direction = +1
		}
		v.tree.step(direction)
	case fyne.KeyRight, fyne.KeyLeft:
		if chosen.section != "" && chosen.open == (name == fyne.KeyLeft) {
			v.toggle(chosen.row)
		}
	case fyne.KeyReturn, fyne.KeyEnter, desktop.KeyMenu:
		if chosen.section != "" {
			widgets.ShowMenu(v.window.Canvas(),
				fyne.CurrentApp().Driver().AbsolutePositionForObject(v.tree).AddXY(60, chosen.box.Y+chosen.box.H), v.menu(chosen.row))
		}
	case fyne.KeyBackspace:
		letters := []rune(v.filter)
		v.search.SetText(string(letters[:max(0, len(letters)-1)]))
	case fyne.KeyEscape:
		if v.filter != "" {
			v.search.SetText("")
		} else if !v.bar.Dismiss() {
			v.window.Close()
		}
	default:
		widgets.ScrollByKey(v.pane.scroller(), name)
	}
}
