package browser

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

type fileAction = action.Action[filetree.Request, action.None]

// run does an action, and reads again even what is not watched.
func run[Request, Result any](v *View, which action.Action[Request, Result], request Request, edit func(), done func(Result)) {
	desk.Run(v.window.Bar,
		desk.Task[Request, Result]{Doing: "Working", Action: which, Request: request, Edit: edit, Done: func(result Result) {
			for n := range v.expanded {
				v.expansions++
				v.expanded[n] = v.expansions
			}
			v.draw()
			if done != nil {
				done(result)
			}
		}})
}

func (v *View) onFile(label string, which fileAction, path string) widgets.Entry {
	return widgets.Entry{Label: label, Do: func() { run(v, which, filetree.Request{Path: path}, nil, nil) }}
}

func copying(label, text string) widgets.Entry {
	return widgets.Entry{Label: label, Do: func() { fyne.CurrentApp().Clipboard().SetContent(text) }}
}

func (v *View) headerEntries(in section) []widgets.Entry {
	add := widgets.Entry{Label: "Add Existing…", Do: func() { v.askExisting(in) }}
	switch in {
	case environments:
		return []widgets.Entry{{Label: "New Environment…", Do: func() { v.askNew(false) }}, add}
	case research:
		return []widgets.Entry{{Label: "New Project…", Do: func() { v.askNew(true) }}, add}
	case development:
		return []widgets.Entry{add}
	}
	return []widgets.Entry{{Label: "Open Hierarchy", Do: func() { v.window.Go(role.HierarchyWindow) }}}
}

func (v *View) menu(r row) []widgets.Entry {
	dir := r.path
	if r.kind == fileRow {
		dir = filepath.Dir(dir)
	}
	// A path is relative only to a workspace, which a resolved environment is not.
	relative := r.relative()
	if v.environmentAt(r.root).Source == environment.Resolved {
		relative = r.path
	}
	gap := []widgets.Entry{{}}
	making := []widgets.Entry{
		{Label: "New File…", Do: func() { v.askName("New file", "Create", filetree.NewFile, r, "") }},
		{Label: "New Folder…", Do: func() { v.askName("New folder", "Create", filetree.NewFolder, r, "") }},
	}
	changing := []widgets.Entry{
		{Label: "Rename…", Do: func() { v.askName("Rename "+r.text, "Rename", filetree.Rename, r, r.text) }},
		{Label: "Delete…", Do: func() { v.askDelete(r) }},
	}
	paths := []widgets.Entry{copying("Copy Path", r.path), copying("Copy Relative Path", relative)}
	elsewhere := []widgets.Entry{
		v.onFile("Reveal in File Manager", filetree.Reveal, r.path),
		{Label: "Open in Terminal", Do: func() { run(v, inspect.OpenShell, workspace.Folder{Path: dir}, nil, nil) }},
	}
	edit := v.onFile("Open in Editor", filetree.Edit, r.path)
	switch r.kind {
	case rootRow:
		if r.section == environments {
			return slices.Concat(elsewhere, paths[:1], gap, v.membership(r.path))
		}
		return slices.Concat(making, gap, v.bindingEntries(r), elsewhere, paths[:1], gap, v.membership(r.path))
	case folderRow:
		return slices.Concat(making, gap, changing, gap, paths, gap, elsewhere)
	case fileRow:
		return slices.Concat(changing, gap, paths, gap, elsewhere,
			[]widgets.Entry{edit, {Label: "Open to the Side", Do: func() { v.openAside(r.path) }}})
	case goneRow:
		return slices.Concat([]widgets.Entry{v.onFile("Restore", filetree.Restore, r.path)}, gap, paths)
	case problemRow:
		return slices.Concat([]widgets.Entry{edit}, paths[:1], gap, v.membership(r.root))
	}
	return append(v.headerEntries(r.section), widgets.Entry{},
		widgets.Entry{Label: "Move Section Up", Do: func() { v.shift(r.section, -1) }},
		widgets.Entry{Label: "Move Section Down", Do: func() { v.shift(r.section, +1) }})
}

func (v *View) membership(path string) []widgets.Entry {
	folder := workspace.Folder{Path: path}
	add := func() { run(v, workspace.Add, folder, nil, nil) }
	if v.environmentAt(path).Source == environment.Resolved {
		return []widgets.Entry{{Label: "Add to Workspace", Do: add}}
	}
	return []widgets.Entry{{Label: "Remove from Workspace", Do: func() {
		run(v, workspace.Remove, folder, nil, func(workspace.Folder) {
			v.window.Bar.Say(desk.Notice{
				Text:    "Removed " + widgets.HomePath(path) + " from the workspace. The folder stays.",
				Button:  "Undo",
				Pressed: add,
			})
		})
	}}}
}

func (v *View) bindingEntries(r row) []widgets.Entry {
	project, in := v.project(r.path)
	if in != research {
		return nil
	}
	cannotBind := ""
	if len(v.catalog.Environments) == 0 {
		cannotBind = "there is none yet"
	}
	cannotUnbind := ""
	if project.Binding == "" {
		cannotUnbind = "it is not bound"
	}
	return []widgets.Entry{
		{Label: "Bind to Environment…", WhyNot: cannotBind, Do: func() { v.askBind(project) }},
		{Label: "Unbind", WhyNot: cannotUnbind, Do: func() { run(v, environment.Unbind, environment.Binding{Project: r.path}, nil, nil) }},
		{},
	}
}

// openAside previews a file in a window of its own.
func (v *View) openAside(path string) {
	go func() {
		preview := filetree.ReadPreview(path)
		v.window.ToUI(func() {
			v.window.ShowDocument("preview", widgets.Printable(filepath.Base(path)), func(document *widgets.Document) fyne.CanvasObject {
				document.Set(pageOf(path, preview).lines())
				return widgets.Inset(8, 16, widgets.NewText(widgets.HomePath(path), widgets.Caption, widgets.Cut))
			})
		})
	}()
}
