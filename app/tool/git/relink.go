package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// Unlinked reports whether the linked worktree at top is no longer known to a repository,
// as after that was moved or cloned again. It starts no git.
func Unlinked(top string) bool { return inPlace(top).unlinked() }

// Unlinked is the same of a worktree in the trash.
func (k Kept) Unlinked() bool { return k.place().unlinked() }

func (p place) unlinked() bool {
	if info, err := os.Lstat(filepath.Join(p.at, ".git")); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, linked := p.entry(".")
	return !linked
}

// Link is a worktree that is to be joined to its repository again. `git worktree repair`
// would not do: it knows neither the trash, nor submodules, nor a new clone.
type Link struct {
	// Worktree is as it was recorded, with Path its home at that time.
	Worktree
	// At is where it lies now, and Home where it belongs. They differ in the trash.
	At, Home string
	// To is the repository now.
	To string
}

func (l Link) before() place { return place{at: l.At, home: l.Path} }

// Broken reports whether no repository knows the worktree.
func (l Link) Broken() bool { return place{at: l.At, home: l.Home}.unlinked() }

// Known reports whether the repository has git's folder for this very worktree, which proves that it is the same one.
func (l Link) Known() bool {
	_, known := l.movedEntry(".")
	return known
}

// movedEntry returns the repository's entry for the worktree, or for one nested in it.
func (l Link) movedEntry(below string) (string, bool) {
	was, err := l.before().gitDir(below)
	common, commonErr := CommonDir(l.To)
	if err != nil || commonErr != nil {
		return "", false
	}
	entry := filepath.Join(common, "worktrees", filepath.Base(was))
	for _, writtenIn := range []string{was, entry} {
		serves, _ := readPointerFrom(writtenIn, filepath.Join(entry, "gitdir"), "")
		for _, top := range []string{l.Path, l.Home, l.At} {
			if serves == filepath.Join(top, below, ".git") {
				return entry, true
			}
		}
	}
	return "", false
}

// Join links the worktree to the repository, and returns the branch that it had to be put on, if any. It changes none of its work.
func (l Link) Join(ctx context.Context) (branch string, warnings []string, err error) {
	was, err := l.before().gitDir(".")
	if err != nil {
		return "", nil, fmt.Errorf("%s is no git worktree", l.At)
	}
	entry, known := l.movedEntry(".")
	if !known {
		if entry, branch, err = l.newEntry(ctx); err != nil {
			return "", nil, err
		}
		warnings = append(warnings, "this clone is a new one, so its files are now on "+branch+" as the clone has that; "+
			"what was staged or committed only in the old one shows as uncommitted")
	}
	_, tops := measure(l.At)
	for _, below := range tops {
		if below != "." {
			err = errors.Join(err, l.joinNested(ctx, below, filepath.Base(was), entry))
		}
	}
	// Last, so that a relink that is cut off is still due.
	if err == nil {
		err = l.point(ctx, ".", entry)
	}
	if err == nil && l.At != l.Home {
		err = lock(place{at: l.At, home: l.Home})
	}
	return branch, warnings, err
}

func (l Link) joinNested(ctx context.Context, below, name, entry string) error {
	was, err := l.before().gitDir(below)
	if err != nil || safefile.Within(was, l.At) {
		return nil //nolint:nilerr // it is no pointer, or a repository that has moved along
	}
	if _, module, isSubmodule := strings.Cut(filepath.ToSlash(was), "/worktrees/"+name+"/modules/"); isSubmodule {
		gitDir := filepath.Join(entry, "modules", module)
		if safefile.Exists(gitDir) {
			return l.point(ctx, below, gitDir)
		}
		// Its repository was in the old clone. The pointer alone would make every git command fail.
		return safefile.Explain(os.Remove(filepath.Join(l.At, below, ".git")))
	}
	if gitDir, known := l.movedEntry(below); known {
		return l.point(ctx, below, gitDir)
	}
	// A worktree of some other repository needs to hear only of a new home.
	if gitDir, linked := l.before().entry(below); linked && l.Home != l.Path {
		return l.point(ctx, below, gitDir)
	}
	return nil
}

// point has the checkout at a path below and git's folder for it name each other.
func (l Link) point(ctx context.Context, below, gitDir string) (err error) {
	home := filepath.Join(l.Home, below)
	if safefile.Exists(filepath.Join(gitDir, "commondir")) {
		err = safefile.Write(filepath.Join(gitDir, "gitdir"), []byte(filepath.Join(home, ".git")+"\n"))
	} else {
		err = inGitDir(gitDir).run(ctx, "config", "core.worktree", home)
	}
	if err != nil {
		return err
	}
	return safefile.Write(filepath.Join(l.At, below, ".git"), []byte("gitdir: "+gitDir+"\n"))
}

// newEntry makes git's folder for the worktree in a clone that never knew it.
func (l Link) newEntry(ctx context.Context) (entry, branch string, err error) {
	branch, start, err := l.chooseBranch(ctx)
	if err != nil {
		return "", "", err
	}
	dir, removeDir, err := tempDir()
	if err != nil {
		return "", "", err
	}
	defer removeDir()
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", "", err
	}
	empty := addition{repository: l.To, from: l.To, top: filepath.Join(dir, filepath.Base(l.Home))}
	args := []string{"worktree", "add", "--quiet", "--no-checkout", "--", empty.top, branch}
	if start != "" {
		args = []string{"worktree", "add", "--quiet", "--no-checkout", "--no-track", "-b", branch, "--", empty.top, start}
	}
	if _, err := git(ctx, l.To, args...); err != nil {
		return "", "", err
	}
	if entry, err = OwnDir(empty.top); err != nil {
		return "", "", err
	}
	if keys := empty.findKeys(); keys != "" {
		err = linkKeys(empty.top, keys)
	}
	if err == nil {
		_, err = git(ctx, empty.top, "read-tree", "HEAD")
	}
	if err != nil {
		return "", "", errors.Join(err, removeEntry(entry))
	}
	return entry, branch, nil
}

// chooseBranch returns the worktree's branch in a new clone, and where to begin it if the clone lacks it. It is
// never a later commit of the base: against that, the unchanged files would seem to undo other people's work.
func (l Link) chooseBranch(ctx context.Context) (branch, start string, err error) {
	base, _ := commitOf(ctx, l.To, l.Base)
	isOwn := func(tip string) bool { return tip != "" && (base == "" || Contains(ctx, l.To, tip, base)) }
	local := Tip(ctx, l.To, l.Branch)
	inUse, _ := git(ctx, l.To, "for-each-ref", "--format=%(worktreepath)", heads+l.Branch)
	if isOwn(local) && inUse == "" {
		return l.Branch, "", nil
	}
	pushed, _ := git(ctx, l.To, "for-each-ref", "--count=1", "--format=%(objectname)", remotes+"*/"+l.Branch)
	switch {
	case isOwn(pushed):
		start = pushed
	case base != "":
		start = base
	default:
		return "", "", fmt.Errorf("%s has neither its branch %s nor the commit that it began at; fetch one of them, "+
			"or copy its files from %s by hand", l.To, l.Branch, l.At)
	}
	name := l.Branch
	if name == "" {
		name = KeptBranches + builder.Slug(filepath.Base(l.Home))
	}
	return builder.FreeName(name, func(name string) bool { return Tip(ctx, l.To, name) != "" }), start, nil
}
