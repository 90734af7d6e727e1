package environment

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
)

// Source is how an environment came to be listed.
type Source string

// The sources: an open folder, or an open project's binding.
const (
	Open     Source = "workspace"
	Resolved Source = "resolved"
)

// Environment is a repository of what several research projects share.
type Environment struct {
	Slug              string `json:"slug"`
	Name              string `json:"name"`
	Path              string `json:"path"`
	Source            Source `json:"source"`
	BoundProjectCount int    `json:"boundProjectCount"`
	Color             string `json:"color"`
	Description       string `json:"description,omitempty"`
}

// Project is an open folder that is no environment.
type Project struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Status   string `json:"status,omitempty"`
	Question string `json:"question,omitempty"`
	// Binding is the slug that its manifest names, and EnvironmentSlug and EnvironmentPath what that resolved to.
	Binding         string `json:"binding,omitempty"`
	EnvironmentSlug string `json:"environmentSlug,omitempty"`
	EnvironmentPath string `json:"environmentPath,omitempty"`
}

// Problem is a manifest or a binding that cannot be used.
type Problem struct {
	// Path is the open folder that it concerns, and File the file to correct.
	Path    string `json:"path"`
	File    string `json:"file"`
	Message string `json:"message"`
}

// Catalog is what the open folders hold, each list in their order.
type Catalog struct {
	Environments []Environment `json:"environments"`
	Projects     []Project     `json:"projects"`
	Dev          []Project     `json:"dev"`
	Problems     []Problem     `json:"problems"`
	// Warnings are of keys that were passed over.
	Warnings []string `json:"warnings,omitempty"`
}

var palette = [8]string{"#61afef", "#c678dd", "#98c379", "#e5c07b", "#56b6c2", "#e06c75", "#d19a66", "#abb2bf"}

// Color is a slug's colour. It hashes UTF-16, so as to agree with Amicode's.
func Color(slug string) string {
	var hash int32
	for _, unit := range utf16.Encode([]rune(slug)) {
		hash = 31*hash + int32(unit)
	}
	return palette[hash&7]
}

type discovery struct {
	Catalog
	disk Disk
	open []Environment
}

// Discover is a function of the open folders and of what the disk answers, and of nothing else.
func Discover(folders []string, disk Disk) Catalog {
	d := discovery{
		disk:    disk,
		Catalog: Catalog{Environments: []Environment{}, Projects: []Project{}, Dev: []Project{}, Problems: []Problem{}},
	}
	found := make([]Environment, len(folders))
	faults := make([]error, len(folders))
	for i, dir := range folders {
		found[i], faults[i] = disk.environmentAt(dir)
		if faults[i] == nil {
			d.open = append(d.open, found[i])
		}
	}
	for i, dir := range folders {
		d.Warnings = append(d.Warnings, disk.slips(dir)...)
		switch {
		case faults[i] == nil:
			d.addOpen(found[i])
		case absent(faults[i]):
			d.addProject(dir)
		default:
			d.complain(dir, filepath.Join(dir, EnvironmentFile), faults[i].Error())
		}
	}
	return d.Catalog
}

func (d *discovery) complain(dir, file, message string) {
	if !slices.ContainsFunc(d.Problems, func(p Problem) bool { return p.Message == message }) {
		d.Problems = append(d.Problems, Problem{Path: dir, File: file, Message: message})
	}
}

// root returns the root of an environment's slug, and makes the environment that root if it is the first.
func (d *discovery) root(found Environment) *Environment {
	at := slices.IndexFunc(d.Environments, func(e Environment) bool { return e.Slug == found.Slug })
	if at < 0 {
		found.Source = Resolved
		at = len(d.Environments)
		d.Environments = append(d.Environments, found)
	}
	return &d.Environments[at]
}

func (d *discovery) addOpen(found Environment) {
	root := d.root(found)
	if file := filepath.Join(found.Path, EnvironmentFile); root.Source == Open {
		d.complain(
			found.Path, file,
			fmt.Sprintf("%s: the slug %q is also that of %s, which comes first; change one, or remove a folder from the workspace",
				file, found.Slug, root.Path),
		)
		return
	}
	found.Source = Open
	found.BoundProjectCount = root.BoundProjectCount
	*root = found
}

func (d *discovery) addProject(dir string) {
	file := filepath.Join(dir, ProjectFile)
	manifest, text, err := decode[projectManifest](d.disk, file)
	project := Project{Path: dir, Name: filepath.Base(dir)}
	if absent(err) {
		d.Dev = append(d.Dev, project)
		return
	}
	defer func() { d.Projects = append(d.Projects, project) }()
	if err != nil {
		d.complain(dir, file, err.Error())
		return
	}
	binding := manifest.Environment
	project.Name = cmp.Or(string(manifest.Name), project.Name)
	project.Status = string(manifest.Status)
	project.Question = string(manifest.Question)
	project.Binding = binding.Slug
	where := fmt.Sprintf("%s, line %d: ", file, bindingLine(text))
	if binding.Slug == "" {
		if binding.Path != "" {
			d.complain(dir, file, where+"a path alone binds nothing; add the environment's slug")
		}
		return
	}
	found, causes := d.resolve(dir, binding.Slug, binding.Path)
	if found.Path == "" {
		d.complain(
			dir, file,
			where+strings.Join(append([]string{fmt.Sprintf("no environment %q was found", binding.Slug)}, causes...),
				"; ")+"; add its folder to the workspace, or bind another",
		)
		return
	}
	project.EnvironmentSlug = found.Slug
	project.EnvironmentPath = found.Path
	d.root(found).BoundProjectCount++
}

// resolve tries the explicit path, then the open folders, then the registry. Failing that, it says what was wrong with each.
func (d *discovery) resolve(project, slug, path string) (found Environment, causes []string) {
	try := func(dir string) bool {
		var err error
		if found, err = d.disk.environmentAt(dir); absent(err) {
			causes = append(causes, dir+" has no "+EnvironmentFile)
		} else if err != nil {
			causes = append(causes, strings.TrimSuffix(err.Error(), "; correct that line"))
		}
		return err == nil
	}
	if path != "" && try(d.disk.locate(path, project)) {
		return found, nil
	}
	if at := slices.IndexFunc(d.open, func(e Environment) bool { return e.Slug == slug }); at >= 0 {
		return d.open[at], nil
	}
	file := d.disk.registryFile()
	known, _, err := decode[registry](d.disk, file)
	if err != nil && !absent(err) {
		d.complain(project, file, err.Error())
	}
	for _, entry := range known.Environments {
		if string(entry.Slug) == slug && entry.Path != "" && try(d.disk.locate(string(entry.Path), filepath.Dir(file))) {
			return found, nil
		}
	}
	return found, causes
}
