// Package browser is the window of research environments and of the projects that are bound to them.
package browser

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/windows/kit/widgets"
)

type rowKind int

const (
	headerRow rowKind = iota
	rootRow
	folderRow
	fileRow
	goneRow
	problemRow
	machineRow
	// remarkRow cannot be selected.
	remarkRow
)

// node is a path below a root. One folder may be below two roots, and open under only one.
type node struct{ root, path string }

func rootOf(path string) node { return node{path, path} }

func (n node) relative() string {
	name, _ := filepath.Rel(n.root, n.path)
	return name
}

// key tells a row from every other.
type key struct {
	kind    rowKind
	section section
	node
}

type row struct {
	key
	depth        int
	text, remark string
	open         bool
	mark         git.Mark
	// color is an environment's own, or that of a project's pill.
	color, pill string
	// wash is the colour that it is highlighted in, if it is.
	wash string
}

// The highlights of the active project.
const researchYellow, developmentMoss = "#fff676", "#9aaa86"

// outline is all that the window shows, and has no screen.
type outline struct {
	arrangement
	catalog  environment.Catalog
	snapshot builder.Snapshot
	// expanded numbers each expansion, so that one made again is read again.
	expanded   map[node]int
	expansions int
	listings   map[node]filetree.Listing
	marks      map[string]git.Marks
	active     string
	filter     string
}

func (o *outline) expand(n node) {
	if o.expanded[n] == 0 {
		o.expansions++
		o.expanded[n] = o.expansions
	}
}

// collapse closes a folder and all below it, so that nothing hidden is read or watched.
func (o *outline) collapse(n node) {
	for other := range o.expanded {
		if other.root == n.root && (other.path == n.path || strings.HasPrefix(other.path, n.path+"/")) {
			delete(o.expanded, other)
		}
	}
}

func (o *outline) environment(match func(environment.Environment) bool) environment.Environment {
	if at := slices.IndexFunc(o.catalog.Environments, match); at >= 0 {
		return o.catalog.Environments[at]
	}
	return environment.Environment{}
}

func (o *outline) environmentAt(path string) environment.Environment {
	return o.environment(func(e environment.Environment) bool { return e.Path == path })
}

// environmentOf returns the root of a project's environment, which may be another folder than its binding led to.
func (o *outline) environmentOf(project environment.Project) environment.Environment {
	return o.environment(func(e environment.Environment) bool {
		return project.EnvironmentPath != "" && e.Slug == project.EnvironmentSlug
	})
}

// project returns the project at a path with its section, or no section.
func (o *outline) project(path string) (environment.Project, section) {
	for in, projects := range map[section][]environment.Project{research: o.catalog.Projects, development: o.catalog.Dev} {
		if at := slices.IndexFunc(projects, func(p environment.Project) bool { return p.Path == path }); at >= 0 {
			return projects[at], in
		}
	}
	return environment.Project{}, ""
}

func (o *outline) rows() (rows []row) {
	for _, in := range o.Order {
		header := row{key: key{section: in}, text: sections[in].title, open: !o.Collapsed[in] || o.filter != ""}
		rows = append(rows, header)
		if !header.open {
			continue
		}
		members := o.members(in)
		if len(members) == 0 {
			remark := "Nothing matches"
			if o.filter == "" {
				remark = sections[in].empty
			}
			members = []row{{key: key{kind: remarkRow, section: in}, text: remark}}
		}
		rows = append(rows, members...)
	}
	return rows
}

func (o *outline) matches(texts ...string) bool { return widgets.Matches(o.filter, texts...) }

func (o *outline) members(in section) (rows []row) {
	for _, root := range o.roots(in) {
		rows = append(rows, o.branch(root, false)...)
	}
	for _, problem := range o.catalog.Problems {
		home := environments
		if filepath.Base(problem.File) == environment.ProjectFile {
			home = research
		}
		if text := strings.TrimPrefix(problem.Message, filepath.Dir(problem.Path)+"/"); home == in && o.matches(text) {
			rows = append(rows, row{key: key{problemRow, in, node{problem.Path, problem.File}}, text: text})
		}
	}
	if in == fleet {
		rows = append(rows, o.machines()...)
	}
	return rows
}

// machines have their names as their paths.
func (o *outline) machines() (rows []row) {
	for _, peer := range slices.Concat([]builder.Machine{{}}, o.snapshot.Machines) {
		one := row{
			key:    key{machineRow, fleet, node{path: peer.Name}},
			text:   cmp.Or(peer.Name, o.snapshot.Host),
			remark: builder.Count(len(o.snapshot.On(peer.Name).Builders), "builder"),
		}
		if peer.Dark {
			one.remark = "unreachable"
		}
		if o.matches(one.text) {
			rows = append(rows, one)
		}
	}
	return rows
}

func (o *outline) roots(in section) (roots []row) {
	add := func(path string, root row, active bool, wash string) {
		root.key = (key{rootRow, in, rootOf(path)})
		if active {
			root.wash = wash
		}
		roots = append(roots, root)
	}
	switch active, _ := o.project(o.active); in {
	case environments:
		for _, e := range o.catalog.Environments {
			count := ""
			if e.BoundProjectCount > 0 {
				count = builder.Count(e.BoundProjectCount, "project")
			}
			add(e.Path, row{text: e.Name, remark: count, color: e.Color}, e.Path == o.environmentOf(active).Path, e.Color)
		}
	case research:
		for _, p := range o.catalog.Projects {
			bound := o.environmentOf(p)
			add(p.Path, row{text: p.Name, remark: p.Status, color: bound.Color, pill: bound.Name}, p.Path == o.active, researchYellow)
		}
	case development:
		for _, p := range o.catalog.Dev {
			add(p.Path, row{text: p.Name}, p.Path == o.active, developmentMoss)
		}
	}
	return roots
}

// branch returns a row with those below it, or nothing if the filter passes none of them.
func (o *outline) branch(r row, passed bool) []row {
	marks := o.marks[r.root]
	name := r.relative()
	passed, r.mark, r.open = passed || o.filter == "" || o.matches(r.text, r.pill), marks.Of(name), o.expanded[r.node] != 0
	rows := []row{r}
	if listing, read := o.listings[r.node]; r.open && read {
		below := func(kind rowKind, text string) row {
			return row{key: key{kind, r.section, node{r.root, filepath.Join(r.path, text)}}, depth: r.depth + 1, text: text}
		}
		present := map[string]bool{}
		for _, entry := range listing.Entries {
			present[entry.Name] = true
			kind := fileRow
			if entry.Folder {
				kind = folderRow
			}
			rows = append(rows, o.branch(below(kind, entry.Name), passed)...)
		}
		for _, gone := range marks.GoneFrom(name) {
			if !present[gone] && listing.Remark == "" {
				rows = append(rows, o.branch(below(goneRow, gone), passed)...)
			}
		}
		if remark := listing.Remark; passed && (remark != "" || len(rows) == 1) {
			remarkText := remark
			if remark == "" {
				remarkText = "Empty"
			}
			rows = append(rows, below(remarkRow, remarkText))
		}
	}
	if !passed && len(rows) == 1 {
		return nil
	}
	return rows
}
