package browser

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// page is what the pane shows. Only text can be Markdown.
type page struct {
	title, path, remark, text string
	markdown                  bool
}

// pane previews a file, or describes whatever else is selected.
type pane struct {
	*fyne.Container
	shown               page
	title, path, remark *widgets.Text
	lines               *widgets.Lines
	rendered            *widget.RichText
	scroll              *container.Scroll
}

func newPane() *pane {
	p := &pane{
		title:  widgets.NewText("", widgets.Style{Bold: true, Size: theme.SizeNameSubHeadingText}, widgets.Cut),
		path:   widgets.NewText("", widgets.Caption, widgets.Cut),
		remark: widgets.NewText("", widgets.Body, widgets.Wrap), lines: widgets.NewLines(), rendered: widgets.NewMarkdown(),
	}
	p.scroll = container.NewVScroll(widgets.Inset(0, 8, p.rendered))
	p.scroll.SetMinSize(fyne.NewSize(320, 200))
	head := widgets.Inset(6, 8, widgets.Column(0, widgets.Column(-8, p.title, p.path), p.remark))
	p.Container = container.NewBorder(head, nil, nil, nil, container.NewStack(p.scroll, p.lines.Container))
	return p
}

func (p *pane) scroller() *container.Scroll {
	if p.shown.markdown {
		return p.scroll
	}
	return p.lines.Scroll
}

func (p *pane) showFile(path string, preview filetree.Preview) {
	markdown := slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(path)))
	p.show(page{title: filepath.Base(path), path: filepath.Dir(path), remark: preview.Remark, text: preview.Text, markdown: markdown})
}

func (p *pane) show(next page) {
	if next == p.shown {
		return
	}
	another := next.title != p.shown.title || next.path != p.shown.path
	p.shown = next
	p.title.Set(builder.OneLine(next.title))
	p.path.Set(builder.OneLine(widgets.HomePath(next.path)))
	p.remark.Set(builder.Printable(builder.Shorten(next.remark, 2000)))
	widgets.SetVisible(p.lines.Container, !next.markdown)
	if next.markdown {
		widgets.SetMarkdown(p.rendered, next.text, "The rest is too long for here. A double click opens the file in your editor.")
	} else {
		widgets.SetMarkdown(p.rendered, "", "")
		p.lines.Set(widgets.PlainLines(next.text))
	}
	widgets.Relayout(p.Container)
	p.scroll.Refresh()
	if another {
		widgets.ScrollByKey(p.scroller(), fyne.KeyHome)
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
