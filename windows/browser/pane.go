package browser

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// page is what the pane shows. Where it has a text, the title is that file's name.
type page struct{ title, path, remark, text string }

// pane previews a file, or describes whatever else is selected.
type pane struct {
	*fyne.Container
	shown       page
	title, path *widgets.Text
	text        *widgets.Document
}

func newPane() *pane {
	p := &pane{title: widgets.NewText("", widgets.Title, widgets.Cut), path: widgets.NewText("", widgets.Caption, widgets.Cut),
		text: widgets.NewDocument()}
	p.text.Scroll.SetMinSize(fyne.NewSize(300, 200))
	p.Container = container.NewBorder(widgets.Inset(6, 8, widgets.Column(-8, p.title, p.path)), nil, nil, nil, p.text.Frame)
	return p
}

func pageOf(path string, preview filetree.Preview) page {
	return page{title: filepath.Base(path), path: filepath.Dir(path), remark: preview.Remark, text: preview.Text}
}

func (p page) lines() []widgets.Line {
	remark := widgets.Paragraphs(builder.Shorten(p.remark, 2000), widgets.Body)
	if slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(p.title))) {
		return append(remark, widgets.Markdown(p.text)...)
	}
	return append(remark, widgets.Highlight(p.text, p.title)...)
}

func (p *pane) show(next page) {
	if next == p.shown {
		return
	}
	another := next.title != p.shown.title || next.path != p.shown.path
	p.shown = next
	p.title.Set(builder.OneLine(next.title))
	p.path.Set(builder.OneLine(widgets.HomePath(next.path)))
	widgets.Relayout(p.Container)
	if another {
		p.text.Reset(next.lines())
	} else {
		p.text.Set(next.lines())
	}
}

// describe returns the page of a row that is no file.
func (o *outline) describe(r row) page {
	switch r.kind {
	case rootRow:
		return page{
			title: r.text,
			path:  r.path,
			remark: strings.Join(
				slices.DeleteFunc(append(o.facts(r), o.warningsOf(r.path)...), func(fact string) bool { return fact == "" }), "\n\n",
			),
		}
	case folderRow:
		return page{title: r.text, path: filepath.Dir(r.path)}
	case goneRow:
		return page{
			title:  r.text,
			path:   filepath.Dir(r.path),
			remark: "It has been deleted. Restore, in its menu, brings back its last commit.",
		}
	case problemRow:
		return page{title: filepath.Base(r.path), path: filepath.Dir(r.path), remark: r.text}
	case machineRow:
		peer := o.snapshot.Machine(r.path)
		if peer.Dark {
			return page{title: r.text, remark: "Muster keeps trying to reach it by " + peer.Via + ": " + peer.Trouble(time.Now()) + "."}
		}
		subject := "It is reached by " + peer.Via + ", and"
		if peer.Name == "" {
			subject = "This machine"
		}
		return page{title: r.text, remark: subject + " has " + r.remark + "."}
	}
	return page{title: "Research environments",
		remark: "An environment is a git repository of the skills, insights and methods that several research projects share.\n\n" +
			"Make one with +, or add a folder that you have. Select a file to preview it; a right click or Enter opens a row's menu."}
}

func (o *outline) warningsOf(dir string) (warnings []string) {
	for _, warning := range o.catalog.Warnings {
		if own, found := strings.CutPrefix(warning, filepath.Join(dir, "research-")); found {
			warnings = append(warnings, "research-"+own+".")
		}
	}
	return warnings
}

func (o *outline) facts(root row) []string {
	if root.section == environments {
		e := o.environmentAt(root.path)
		var bound []string
		for _, p := range o.catalog.Projects {
			if o.environmentOf(p).Path == e.Path {
				bound = append(bound, p.Name)
			}
		}
		why := map[environment.Source]string{
			environment.Resolved: "It is not in your workspace, and is listed because a project is bound to it.",
		}[e.Source]
		return []string{e.Description, "Slug: " + e.Slug + "\nProjects: " + cmp.Or(strings.Join(bound, ", "), "none"), why}
	}
	if p, in := o.project(root.path); in == research {
		return []string{p.Question, "Status: " + cmp.Or(p.Status, "none") + "\nEnvironment: " + cmp.Or(o.environmentOf(p).Name, "none")}
	}
	return nil
}
