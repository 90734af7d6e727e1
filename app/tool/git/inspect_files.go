package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
)

// `git status` is no proof. It passes over files that are marked assume-unchanged or skip-worktree, the folders of submodules
// that are not checked out, and all that a filter strips. So the folder itself is walked, and each file compared with HEAD.

// The modes of git's that are no plain file's.
const (
	programMode   = "100755"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// comparison compares one checkout's files with its HEAD.
type comparison struct {
	*inspection
	checkout checkout
	index    Tree
	// folders hold some path of the index. ignored has a slash after each folder.
	folders, ignored map[string]bool
	// expected are the paths of the index that the walk has yet to meet. trusted are those that a glance need not read.
	expected, trusted map[string]bool
	changed           map[string]bool
	// differing have other bytes than their objects, which a checkout may have given them. remoded have another mode.
	differing, remoded []string
}

func (in *inspection) compareFiles(ctx context.Context, of checkout) error {
	c := comparison{
		inspection: in, checkout: of, index: Tree{},
		folders: map[string]bool{}, expected: map[string]bool{}, trusted: map[string]bool{}, changed: map[string]bool{},
	}
	if err := c.readIndex(ctx); err != nil {
		return err
	}
	ignored, err := of.git.text(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	c.ignored = setOf(splitNUL(ignored))
	c.walk(ctx, ".")
	maps.Copy(c.changed, c.expected)
	if len(c.remoded) > 0 {
		if kept, _ := of.git.text(ctx, "config", "--type=bool", "core.fileMode"); kept != "false" {
			maps.Copy(c.changed, setOf(c.remoded))
		}
	}
	unproved, err := of.notAsCheckedOut(ctx, c.differing)
	maps.Copy(c.changed, setOf(unproved))
	for _, name := range slices.Sorted(maps.Keys(c.changed)) {
		in.found.Uncommitted.add(c.named(name))
	}
	return err
}

// readIndex also notes where the index differs from HEAD.
func (c *comparison) readIndex(ctx context.Context) error {
	head, err := c.checkout.headTree(ctx)
	if err != nil {
		return err
	}
	listing, err := c.checkout.git.text(ctx, "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return err
	}
	for _, line := range splitNUL(listing) {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		if len(fields) != 4 {
			return fmt.Errorf("git lists %q in its index", line)
		}
		tag := fields[0]
		entry := Version{Mode: fields[1], Object: fields[2]}
		stage := fields[3]
		c.index[name] = entry
		if stage != "0" || head[name] != entry {
			c.changed[name] = true
		}
		if sparse := strings.EqualFold(tag, "S"); !sparse {
			c.expected[name] = true
		}
		if c.glancing && tag == "H" {
			c.trusted[name] = true
		}
		for dir := path.Dir(name); !c.folders[dir]; dir = path.Dir(dir) {
			c.folders[dir] = true
		}
	}
	for name := range head {
		if _, indexed := c.index[name]; !indexed {
			c.changed[name] = true
		}
	}
	if c.glancing {
		c.distrustTouched(ctx)
	}
	return nil
}

func (c *comparison) distrustTouched(ctx context.Context) {
	touched, err := c.checkout.git.text(ctx, "diff-files", "-z", "--name-only", "--ignore-submodules")
	if err != nil {
		clear(c.trusted)
	}
	for _, name := range splitNUL(touched) {
		delete(c.trusted, name)
	}
}

// headTree is empty on a branch that has no commit yet.
func (c checkout) headTree(ctx context.Context) (Tree, error) {
	tree, err := c.git.tree(ctx, "HEAD")
	if err != nil && !unborn(ctx, c.git) {
		return nil, err
	}
	return tree, nil
}

func unborn(ctx context.Context, git call) bool {
	return exited(git.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD"), 1)
}

// named returns a path of the checkout as one of the worktree.
func (c *comparison) named(name string) string { return path.Join(c.checkout.below, name) }

func (c *comparison) walk(ctx context.Context, dir string) {
	entries, err := os.ReadDir(filepath.Join(c.checkout.dir, dir))
	c.fail(err)
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case ctx.Err() != nil:
			return
		case name == ".git":
		case entry.IsDir():
			c.visitFolder(ctx, name)
		case entry.Type().IsRegular(), entry.Type() == fs.ModeSymlink: // a socket or a pipe holds nothing
			c.visitFile(name, entry)
		}
	}
}

func (c *comparison) visitFolder(ctx context.Context, name string) {
	dir := filepath.Join(c.checkout.dir, name)
	isCheckout := safefile.Exists(filepath.Join(dir, ".git"))
	isSubmodule := c.index[name].Mode == submoduleMode
	if isSubmodule {
		delete(c.expected, name)
	}
	switch {
	case isSubmodule && isCheckout:
		c.fail(c.visitSubmodule(ctx, name))
	case c.ignored[name+"/"]:
		if holdsAFile(dir) {
			c.found.Ignored.add(c.named(name) + "/")
		}
	case isCheckout && !c.folders[name], path.Base(name) == ".git":
		c.found.Untracked.add(c.named(name) + "/")
	default:
		c.walk(ctx, name)
	}
}

func (c *comparison) visitSubmodule(ctx context.Context, name string) error {
	submodule, err := c.open(filepath.Join(c.checkout.below, name))
	if err != nil {
		return fmt.Errorf("the submodule %s: %w", c.named(name), err)
	}
	// The commits of the others are counted with git's folder, which holds them.
	if !safefile.Within(submodule.gitDir, filepath.Join(c.checkout.gitDir, "modules")) {
		c.found.Nested.add(c.named(name))
	}
	if head, _ := submodule.git.text(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); head != c.index[name].Object {
		c.changed[name] = true
	}
	return c.compareFiles(ctx, submodule)
}

func (c *comparison) visitFile(name string, file fs.DirEntry) {
	entry, indexed := c.index[name]
	switch {
	case !indexed && c.ignored[name]:
		c.found.Ignored.add(c.named(name))
		return
	case !indexed:
		c.found.Untracked.add(c.named(name))
		return
	}
	delete(c.expected, name)
	if c.changed[name] || c.trusted[name] {
		return
	}
	info, err := file.Info()
	if err != nil {
		c.fail(err)
		return
	}
	object, err := blobID(filepath.Join(c.checkout.dir, name), len(entry.Object))
	c.fail(err)
	switch isLink := !info.Mode().IsRegular(); {
	case entry.Mode == submoduleMode, isLink && entry.Mode != linkMode, entry.Mode == linkMode && object != entry.Object:
		c.changed[name] = true
	case object != entry.Object:
		c.differing = append(c.differing, name)
	}
	if entry.Mode != linkMode && (entry.Mode == programMode) != (info.Mode()&0o100 != 0) {
		c.remoded = append(c.remoded, name)
	}
}

// holdsAFile is false only where a folder is known to hold nothing but folders.
func holdsAFile(dir string) bool {
	return filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			return errors.New("found")
		}
		return err
	}) != nil
}

func splitNUL(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
