// Package loaded finds which of a teammate's changes an agent, direnv, git or Codev would load or run without being asked.
package loaded

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/tool/git"
)

// Comparison is work that arrives, beside what the user has already.
type Comparison struct {
	// Own are the states that the user trusts, and Arriving those that the work has.
	Own, Arriving []git.Tree
	// Read returns the contents of blobs, by name.
	Read func(objects []string) (map[string]string, error)
}

// Loaders is what the user's own machine would run in the work's folder, besides what the folder has.
type Loaders struct {
	// Commands are texts that may name files of the work: commands, scripts and settings.
	Commands []string
	// Folder is one more whose files are all run, as that of git's hooks.
	Folder string
	// Setup is true where commands that build the project would run at once, and so might run any file of it.
	Setup bool
}

// Changed returns the paths at which an arriving state has what none of the user's has, or lacks what all of them have.
func (c Comparison) Changed() []string {
	changed := map[string]bool{}
	for _, arriving := range c.Arriving {
		for _, tree := range append([]git.Tree{arriving}, c.Own...) {
			for name := range tree {
				isOwn := slices.ContainsFunc(c.Own, func(own git.Tree) bool { return own[name] == arriving[name] })
				if !isOwn {
					changed[name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

// Loaded returns the changed paths that would be loaded or run: by their place, or because something that is loaded names them.
func (c Comparison) Loaded(loaders Loaders) ([]string, error) {
	changed := c.Changed()
	if len(changed) == 0 {
		return nil, nil
	}
	r := newReach(c)
	for _, name := range r.names {
		if byPlace(name) || loaders.Folder != "" && within(name, strings.ToLower(loaders.Folder)) {
			r.add(name)
		}
	}
	if err := r.follow(loaders.Commands); err != nil {
		return nil, err
	}
	drivers, err := c.changedDrivers(changed)
	return slices.DeleteFunc(changed, func(name string) bool {
		return !r.has(name) && !slices.Contains(drivers, name) && (!loaders.Setup || isProse(name))
	}), err
}

// Named returns the changed paths that some commands would run.
func (c Comparison) Named(commands []string) ([]string, error) {
	if len(commands) == 0 {
		return nil, nil
	}
	r := newReach(c)
	err := r.follow(commands)
	return slices.DeleteFunc(c.Changed(), func(name string) bool { return !r.has(name) }), err
}

// changedDrivers returns the files of attributes that choose other filters or drivers than the user's do. Their other lines run nothing.
func (c Comparison) changedDrivers(changed []string) (differing []string, _ error) {
	for _, name := range changed {
		if !strings.EqualFold(path.Base(name), ".gitattributes") {
			continue
		}
		own, err := c.driverLines(c.Own, name)
		if err != nil {
			return nil, err
		}
		arriving, err := c.driverLines(c.Arriving, name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(arriving, func(lines string) bool { return !slices.Contains(own, lines) }) {
			differing = append(differing, name)
		}
	}
	return differing, nil
}

// driverLines returns, for each tree, the lines of a file of attributes that name a filter or a driver.
func (c Comparison) driverLines(trees []git.Tree, name string) (perTree []string, _ error) {
	contents, err := c.Read(objectsAt(trees, name))
	for _, tree := range trees {
		var lines strings.Builder
		for line := range strings.Lines(contents[tree[name].Object]) {
			if driver().MatchString(line) {
				lines.WriteString(strings.TrimSpace(line) + "\n")
			}
		}
		perTree = append(perTree, lines.String())
	}
	return perTree, err
}

func objectsAt(trees []git.Tree, name string) (objects []string) {
	for _, tree := range trees {
		if object := tree[name].Object; object != "" && !slices.Contains(objects, object) {
			objects = append(objects, object)
		}
	}
	return objects
}

// within reports whether a path is another, which is in lower case, or lies below it.
func within(name, dir string) bool {
	name = strings.ToLower(name)
	return name == dir || strings.HasPrefix(name, dir+"/")
}
