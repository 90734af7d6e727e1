package browser

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (v *View) askName(title, accept string, which fileAction, r row, now string) {
	var submit func()
	box := widgets.NewDialog(v.window, builder.OneLine(title), accept, func() { submit() })
	name := box.Field("Name", 1)
	box.Require(name)
	name.SetText(now)
	submit = func() {
		run(v, which, filetree.Request{Path: r.path, Name: name.Text}, box.Reopen, func(action.None) {
			if now == "" {
				v.expand(r.node)
			} else {
				v.collapse(r.node)
				v.selected.path = filepath.Join(filepath.Dir(r.path), name.Text)
			}
			v.draw()
		})
	}
	box.Open(name, widgets.Inset(0, 6, name))
}

func (v *View) askDelete(r row) {
	box := widgets.NewDialog(v.window, "Delete "+builder.OneLine(r.text)+"?", "Move to Trash", func() {
		run(v, filetree.Delete, filetree.Request{Path: r.path}, nil, func(action.None) {
			v.collapse(r.node)
			v.draw()
		})
	})
	box.Accept.Importance = widget.DangerImportance
	box.Open(nil, box.Note("It goes to your desktop's trash, from where your file manager can bring it back."))
}

func (v *View) askNew(project bool) {
	var submit func()
	kind := "environment"
	if project {
		kind = "project"
	}
	box := widgets.NewDialog(v.window, "New research "+kind, "Create", func() { submit() })
	name := box.Field("Spin Qubits", 1)
	slug := box.Field("Made from the name", 1)
	parent := box.Field("", 1)
	note := box.Note("")
	home, _ := os.UserHomeDir()
	parent.SetText("~")
	request := func() environment.Request {
		r := environment.Request{Name: name.Text, Slug: strings.TrimSpace(slug.Text), Project: project}
		dir := strings.TrimSpace(parent.Text)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(home, strings.TrimPrefix(dir, "~"))
		}
		r.Path = filepath.Join(dir, cmp.Or(environment.Slug(r.Slug), environment.Slug(r.Name), "…"))
		return r
	}
	box.Require(name)
	required := name.OnChanged
	tell := func(string) {
		note.Set("It is made in " + widgets.HomePath(request().Path) + ", with its folders and a first commit.")
	}
	name.OnChanged, slug.OnChanged, parent.OnChanged = func(text string) {
		required(text)
		tell(text)
	}, tell, tell
	tell("")
	submit = func() {
		run(v, environment.Create, request(), box.Reopen, func(made environment.Changed) {
			v.window.Bar.Tell("Added "+widgets.HomePath(made.Path)+".", made.Warnings...)
		})
	}
	box.Open(
		name,
		widgets.Form([]widgets.FormRow{{Label: "Name", Input: name}, {Label: "Slug", Input: slug}, {Label: "Inside", Input: parent}}...),
		note,
	)
}

func (v *View) askExisting(in section) {
	v.window.PickFolder("Add to "+sections[in].title, "Add", func(dir string) { v.addExisting(in, dir) })
}

func (v *View) addExisting(in section, dir string) {
	manifest := map[section]string{environments: environment.EnvironmentFile, research: environment.ProjectFile}[in]
	if !safefile.Exists(filepath.Join(dir, manifest)) {
		v.window.Bar.Say(desk.Notice{
			Text:   widgets.HomePath(dir) + " has no " + manifest + ". Choose the folder that has it, or make a new one with +.",
			Failed: true,
		})
		return
	}
	run(v, workspace.Add, workspace.Folder{Path: dir}, nil, nil)
}

func (v *View) askBind(project environment.Project) {
	known := v.catalog.Environments
	var labels []string
	for _, e := range known {
		labels = append(labels, builder.OneLine(builder.Shorten(e.Name, 36)+" ("+e.Slug+")"))
	}
	choice := widgets.NewSelect(labels, max(0, slices.Index(known, v.environmentOf(project))))
	box := widgets.NewDialog(v.window, "Bind "+builder.OneLine(project.Name), "Bind", func() {
		chosen := known[choice.Selected]
		binding := environment.Binding{Project: project.Path, Slug: chosen.Slug, Force: true}
		// A path holds on this machine only, so it is written only where the slug might not be enough.
		if chosen.Source == environment.Resolved {
			binding.Path = chosen.Path
		}
		run(v, environment.Bind, binding, nil, nil)
	})
	box.Open(choice, widgets.Form(widgets.FormRow{Label: "Environment", Input: choice}),
		box.Note("This changes [environment] in its "+environment.ProjectFile+", and nothing else."))
}
