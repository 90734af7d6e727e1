package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/muster-app/muster/app/safefile"
)

// lockReason marks the lock as Muster's, so that a lock of the user's own is left alone.
const lockReason = "in Muster's trash; see `muster trash list`\n"

// Salvage moves a worktree, whole, to kept. A commit would be no copy: it loses
// ignored files, nested repositories, the index and line endings. The lock
// stops git from pruning the worktree's index and submodules meanwhile.
func Salvage(path, kept string) error {
	if gitDir, ok := linkedGitDir(path, path); ok && !safefile.Exists(filepath.Join(gitDir, "locked")) {
		if err := safefile.Write(filepath.Join(gitDir, "locked"), []byte(lockReason)); err != nil {
			return err
		}
	}
	err := move(path, kept)
	if err != nil {
		unlock(path)
	}
	return err
}

// Restore moves a salvaged worktree back. It also finishes a restore or undoes
// a salvage that was cut off.
func Restore(kept, path string) error {
	if Purging(kept) {
		return fmt.Errorf("its purge began and did not finish, so it may not be whole; what is left is in %s, and `muster trash purge` deletes that", kept+purging)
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

// Purge deletes a salvaged worktree whose place was path. Its branch stays.
func Purge(kept, path string) error {
	if safefile.Exists(kept) {
		if err := move(kept, kept+purging); err != nil {
			return err
		}
	}
	return remove(kept+purging, path)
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
		return fmt.Errorf("%s and %s are on different filesystems, and Muster moves a worktree only whole; put both folders on one", from, filepath.Dir(to))
	} else if err != nil {
		return safefile.Explain(err)
	}
	return errors.Join(safefile.SyncDir(filepath.Dir(to)), safefile.SyncDir(filepath.Dir(from)))
}

func unlock(path string) {
	if gitDir, ok := linkedGitDir(path, path); ok {
		if reason, _ := os.ReadFile(filepath.Join(gitDir, "locked")); string(reason) == lockReason {
			_ = os.Remove(filepath.Join(gitDir, "locked"))
		}
	}
}

// linkedGitDir returns git's folder for the worktree now at dir, only if that
// folder says that it serves the worktree at path.
func linkedGitDir(dir, path string) (string, bool) {
	gitDir, err := GitDir(dir)
	if err != nil {
		return "", false
	}
	serves, err := readPointer(filepath.Join(gitDir, "gitdir"), "")
	return gitDir, err == nil && serves == filepath.Join(path, ".git")
}

// remove deletes the worktree now at dir and git's folder for it. It does not
// use `git worktree prune`, which would reach the user's other worktrees too.
func remove(dir, path string) error {
	// If the user pruned git's folder, a new worktree at the old path may have got its name.
	if gitDir, ok := linkedGitDir(dir, path); ok && (dir == path || !safefile.Exists(path)) {
		if err := removeEntry(gitDir); err != nil {
			return err
		}
	}
	return safefile.RemoveAll(dir)
}
