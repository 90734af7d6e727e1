package browser

import (
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// View is the view of one window. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	outline
	window   *desk.Window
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

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{window: window, search: widgets.NewField("Search"), pane: newPane()}
	saved, _ := safefile.ReadJSON[arrangement](v.savedFile()) // a damaged one is the usual one
	v.outline, v.tree = outline{arrangement: saved.completed(), expanded: map[node]int{}}, newTree(v)
	v.search.OnChanged = func(text string) {
		v.filter = text
		v.draw()
	}
	v.search.OnSubmitted = func(string) { v.typedKey(fyne.KeyReturn) }
	side := container.NewBorder(widgets.Inset(9, 10, v.search), nil, nil, nil, v.tree.frame)
	body := container.NewBorder(nil, nil, side, nil,
		container.New(layout.NewCustomPaddedLayout(9, 10, 0, 10), widgets.NewCard(v.pane.Container)))
	v.Page = desk.Page{
		Content: body, Enter: v.enter, Key: v.typedKey,
		Hear: func(role.Word) { v.Switch(window.Active) },
		Rune: func(r rune) { v.search.SetText(v.filter + string(r)) },
		Draw: func() {
			v.snapshot = window.Snapshot
			v.draw()
		},
		Keys: []desk.Key{
			{Name: "Up, Down", Does: "Select"},
			{Name: "Left, Right", Does: "Close or open"},
			{Name: "Enter", Does: "Open the menu of what is selected"},
			{Name: "Any letter", Does: "Search"},
			v.shiftKey(fyne.KeyUp, "Move the section up", -1),
			v.shiftKey(fyne.KeyDown, "Move the section down", +1),
		},
	}
	return v
}

func (v *View) shiftKey(name fyne.KeyName, does string, by int) desk.Key {
	shortcut := &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierAlt}
	return desk.Key{Name: "Alt+" + string(name), Does: does, Shortcut: shortcut, Do: func() { v.shift(v.selected.section, by) }}
}

func (v *View) savedFile() string { return filepath.Join(v.window.Data, "sections.json") }

// rearranged remembers the sections as they now are.
func (v *View) rearranged() {
	if err := safefile.WriteJSON(v.savedFile(), v.arrangement); err != nil {
		v.window.Bar.Say(desk.Notice{Text: "The sections will not be remembered: " + err.Error(), Failed: true})
	}
	v.draw()
}

func (v *View) shift(one section, by int) {
	if at := slices.Index(v.Order, one); at >= 0 {
		v.move(one, at+by)
		v.rearranged()
	}
}

// enter reads the disk, and follows the other windows' selection, for as long as the view is shown.
func (v *View) enter(ctx context.Context) {
	v.reader = &reader{
		askFiles: watch.NewBell(), askGit: watch.NewBell(),
		show: func(got reading) { v.window.ToUI(func() { v.show(got) }) },
		showMarks: func(marks map[string]git.Marks) {
			v.window.ToUI(func() {
				v.marks = marks
				v.draw()
			})
		},
	}
	v.asked = want{}
	go v.reader.readFiles(ctx)
	go v.reader.readMarks(ctx)
	v.window.Follow(ctx, v.Switch)
}

// Switch follows a builder or a run that has been selected in another view, or the user's return to this one,
// unless they have returned by a click on a row.
func (v *View) Switch(workspace string) {
	if v.listings == nil {
		v.arriving = workspace
		return
	}
	if workspace != v.active || time.Since(v.tree.pointed) > time.Second {
		v.follow(workspace)
	}
}

// follow makes a project the active one, and has the preview leave a file of another.
func (v *View) follow(workspace string) {
	project, in := v.project(workspace)
	if own := v.selected.root; in != "" && workspace != v.active && own != workspace && own != v.environmentOf(project).Path {
		v.selected = key{rootRow, in, rootOf(workspace)}
	}
	v.makeActive(workspace, expand)
}

func (v *View) makeActive(path string, how mode) {
	collapsed := maps.Clone(v.Collapsed)
	v.window.Active, v.revealing = path, v.activate(path, how)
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
		v.follow(v.arriving)
	}
	v.draw()
	if got.path != "" && got.path == v.asked.preview {
		v.pane.show(pageOf(got.path, got.preview))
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
	if v.reader != nil && v.snapshot.Host != "" && !reflect.DeepEqual(w, v.asked) {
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
		} else {
			v.window.Escape()
		}
	default:
		widgets.ScrollByKey(v.pane.text.Scroll, name)
	}
}
