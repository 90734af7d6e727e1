package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/muster-app/muster/app/base/safefile"
)

// lockReason marks the lock as Muster's, so that a lock of the user's own is left alone.
const lockReason = "in Muster's trash; see `muster trash list`\n"

// Salvage moves a worktree, whole, to kept. A commit would be no copy: it loses
// ignored files, nested repositories, the index and line endings. Locks stop git
// from pruning its index and submodules meanwhile, and the worktrees nested in it.
func Salvage(path, kept string) error {
	err := lock(inPlace(path))
	if err == nil {
		err = move(path, kept)
	}
	if err != nil {
		unlock(path)
	}
	return err
}

// Restore moves a salvaged worktree back. It also finishes a restore or undoes
// a salvage that was cut off.
func Restore(kept, path string) error {
	if Purging(kept) {
		return fmt.Errorf("its purge began and did not finish, so it may not be whole; what is left is in %s, "+
			"and `muster trash purge` deletes that", kept+purging)
	}
	if safefile.Exists(kept) {
		if safefile.Exists(path) {
			return fmt.Errorf("%s is in the way; move it elsewhere and try again", path)
		}
		if err := move(kept, path); err != nil {
			return err
		}
	}
	unlock(path)
	return nil
}

// Kept is a worktree in the trash.
type Kept struct {
	// Path is its place in the trash, and Home the one that a restore takes it to.
	Path, Home, Repository string
}

func (k Kept) place() place { return place{at: k.Path, home: k.Home} }

// unmoved reports whether it is at home, since its salvage or its restore was cut off.
func (k Kept) unmoved() bool {
	return !safefile.Exists(k.Path) && !Purging(k.Path) && safefile.Exists(filepath.Join(k.Home, ".git"))
}

// Missing reports whether its folder is neither in the trash nor at home.
func (k Kept) Missing() bool { return !safefile.Exists(k.Path) && !Purging(k.Path) && !k.unmoved() }

// Inspect reads what a purge would delete now.
func (k Kept) Inspect(ctx context.Context) Holdings {
	in := &inspection{place: k.place()}
	switch {
	case safefile.Exists(k.Path):
		return in.run(ctx)
	case Purging(k.Path):
		return Holdings{Bytes: Size(k.Path + purging), Unreadable: "an earlier purge was cut off, and what it left cannot be compared"}
	case k.unmoved():
		return Holdings{}
	}
	in.fail(fmt.Errorf("its folder %s is missing", k.Path))
	if gitDir, found := k.findEntry(); found {
		in.readEntry(ctx, gitDir)
		if hasStaged(ctx, gitDir) {
			in.note("staged changes")
		}
	}
	return in.found
}

// findEntry finds git's folder for a worktree whose own folder is missing.
func (k Kept) findEntry() (string, bool) {
	for gitDir, serves := range linkedEntries(k.Repository) {
		if serves == k.Home {
			return gitDir, true
		}
	}
	return "", false
}

// Purge deletes it, with git's folders for it and for the worktrees nested in it. Its branch stays.
func (k Kept) Purge() error {
	switch {
	case safefile.Exists(k.Path):
		if err := move(k.Path, k.Path+purging); err != nil {
			return err
		}
	case k.unmoved():
		unlock(k.Home)
	case k.Missing():
		if gitDir, found := k.findEntry(); found {
			return removeEntry(gitDir)
		}
	}
	return remove(k.Path+purging, k.Home)
}

// purging ends the name of a worktree that is being deleted. A rename records that even on a full disk.
const purging = "~purging"

// Purging reports whether a purge of kept has begun and not finished.
func Purging(kept string) bool { return safefile.Exists(kept + purging) }

func move(from, to string) error {
	if err := safefile.MakeDir(filepath.Dir(to)); err != nil {
		return err
	}
	if err := os.Rename(from, to); errors.Is(err, syscall.EXDEV) {
		return fmt.Errorf("%s and %s are on different filesystems, and Muster moves a worktree only whole; put both folders on one",
			from, filepath.Dir(to))
	} else if err != nil {
		return safefile.Explain(err)
	}
	return errors.Join(safefile.SyncDir(filepath.Dir(to)), safefile.SyncDir(filepath.Dir(from)))
}

func lock(p place) error {
	for _, gitDir := range p.entries() {
		if file := filepath.Join(gitDir, "locked"); !safefile.Exists(file) {
			if err := safefile.Write(file, []byte(lockReason)); err != nil {
				return err
			}
		}
	}
	return nil
}

func unlock(path string) {
	for _, gitDir := range inPlace(path).entries() {
		if reason, _ := os.ReadFile(filepath.Join(gitDir, "locked")); string(reason) == lockReason {
			_ = os.Remove(filepath.Join(gitDir, "locked"))
		}
	}
}

// linkedGitDir returns git's folder for the worktree now at dir, only if that
// folder says that it serves the worktree at path.
func linkedGitDir(dir, path string) (string, bool) { return place{at: dir, home: path}.entry(".") }

// remove deletes the worktree now at dir and git's folders for it. It does not
// use `git worktree prune`, which would reach the user's other worktrees too.
func remove(dir, path string) error {
	for below, gitDir := range (place{at: dir, home: path}).entries() {
		// If the user pruned git's folder, a new worktree at the old path may have got its name.
		if successors, _ := OwnDir(filepath.Join(path, below)); dir != path && sameFile(successors, gitDir) {
			continue
		}
		if err := removeEntry(gitDir); err != nil {
			return err
		}
	}
	return safefile.RemoveAll(dir)
}
