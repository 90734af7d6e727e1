package git

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// A purge deletes two folders: the worktree, and git's folder for it. An inspection goes through
// both, and names all that it cannot prove to exist outside them. It changes nothing.

// Inspect reads what the worktree at top holds.
func Inspect(ctx context.Context, top string) Holdings {
	if !safefile.Exists(top) {
		return Holdings{}
	}
	return (&inspection{place: inPlace(top)}).run(ctx)
}

// Glance is Inspect for a listing. It reads only the files whose size or time has changed, and so proves nothing.
func Glance(ctx context.Context, top string) Holdings {
	return (&inspection{place: inPlace(top), glancing: true}).run(ctx)
}

type inspection struct {
	place
	glancing bool
	found    Holdings
	// checkouts are the worktree and its submodules, as far as their files have been compared.
	checkouts []checkout
}

// checkout is the worktree itself, or a submodule that is checked out in it.
type checkout struct {
	// below is its path in the worktree, and dir its folder.
	below, dir, gitDir string
	git                call
}

func (in *inspection) run(ctx context.Context) Holdings {
	var tops []string
	in.found.Bytes, tops = measure(in.at)
	top, err := in.open(".")
	if err != nil {
		in.fail(err)
		return in.found
	}
	in.fail(in.compareFiles(ctx, top))
	for _, below := range tops {
		if !slices.ContainsFunc(in.checkouts, func(c checkout) bool { return c.below == below }) {
			in.found.Nested.add(below)
		}
	}
	if safefile.Exists(filepath.Join(top.gitDir, "commondir")) {
		in.readEntry(ctx, top.gitDir)
	} else {
		in.note("a whole repository of its own")
	}
	in.fail(context.Cause(ctx))
	return in.found
}

// open names both folders to git, which would otherwise look further up, and describe some other repository.
func (in *inspection) open(below string) (checkout, error) {
	gitDir, err := in.gitDir(below)
	if err != nil {
		return checkout{}, errors.New("it is no longer a git worktree")
	}
	if !safefile.Exists(gitDir) {
		return checkout{}, errors.New("git's folder for it, " + gitDir + ", is gone")
	}
	dir := filepath.Join(in.at, below)
	git := call{dir: dir, options: []string{"--git-dir", gitDir, "--work-tree", dir}}
	c := checkout{below: below, dir: dir, gitDir: gitDir, git: git.exact()}
	in.checkouts = append(in.checkouts, c)
	return c, nil
}

// exact has git show the objects as they are stored, and run no hook.
func (c call) exact() call {
	c.env = platform.Environment{"GIT_NO_REPLACE_OBJECTS": "1"}
	return c.hookless()
}

// fail keeps the first fault. The inspection goes on, to name as much as it can.
func (in *inspection) fail(err error) {
	if err != nil && in.found.Unreadable == "" {
		in.found.Unreadable = err.Error()
	}
}

func (in *inspection) note(words string) { in.found.Other = append(in.found.Other, words) }
