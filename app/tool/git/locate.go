package git

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
)

// Every snapshot asks where each builder is, so this file starts no git. It reads only the
// pointers that gitrepository-layout(5) documents: .git, commondir and gitdir.

// Location says where a folder lies in a repository.
type Location struct {
	// Top is the top of the worktree that holds the folder, or the folder of a bare repository.
	Top string
	// Repository is the same for all of a repository's worktrees: the top of the main one, or the folder
	// that holds or is a bare repository. It is Top where git's folder does not lead to the main worktree.
	Repository string
}

// Locate finds the repository around a folder.
func Locate(dir string) (Location, bool) {
	for top := dir; ; top = filepath.Dir(top) {
		if common, err := CommonDir(top); err == nil {
			return locationOf(top, common), true
		}
		if top == filepath.Dir(top) {
			return Location{}, false
		}
	}
}

func locationOf(top, common string) Location {
	if common == filepath.Join(top, ".git") {
		return Location{Top: top, Repository: top}
	}
	if resolved, err := filepath.EvalSymlinks(common); err == nil {
		common = resolved
	}
	parent := filepath.Dir(common)
	if parents, err := OwnDir(parent); err == nil && sameFile(parents, common) {
		if top == common {
			top = parent
		}
		return Location{Top: top, Repository: parent}
	}
	if isGitDir(common) && !hasIndex(common) {
		return Location{Top: top, Repository: common}
	}
	return Location{Top: top, Repository: top}
}

// HasMainWorktree reports whether Repository has the project's files, as that of a bare layout has not.
func (l Location) HasMainWorktree() bool {
	gitDir, err := OwnDir(l.Repository)
	common, _ := CommonDir(l.Repository)
	return err == nil && gitDir == common && hasIndex(gitDir)
}

func hasIndex(gitDir string) bool { return safefile.Exists(filepath.Join(gitDir, "index")) }

// OwnDir returns git's own folder for the worktree at top, or top itself if that is a bare repository.
func OwnDir(top string) (string, error) {
	dotGit := filepath.Join(top, ".git")
	info, err := os.Stat(dotGit)
	if err != nil && isGitDir(top) {
		return top, nil
	}
	if err != nil || info.IsDir() {
		return dotGit, err
	}
	return readPointer(dotGit, "gitdir:")
}

// isGitDir reports whether a folder is a repository's own, by the signs that git goes by.
func isGitDir(dir string) bool {
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}

// readPointer reads one of git's files that hold a path, perhaps relative to the file.
func readPointer(file, prefix string) (string, error) {
	return readPointerFrom(filepath.Dir(file), file, prefix)
}

// readPointerFrom is readPointer for a file that was written in another folder.
func readPointerFrom(dir, file, prefix string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	path, found := strings.CutPrefix(strings.TrimSpace(string(content)), prefix)
	path = strings.TrimSpace(path)
	if !found || path == "" {
		return "", fmt.Errorf("%s does not name a git folder", file)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Clean(path), nil
}

// CommonDir returns the folder of git's that all of a repository's worktrees share.
func CommonDir(top string) (string, error) {
	gitDir, err := OwnDir(top)
	if err != nil {
		return "", err
	}
	if common, err := readPointer(filepath.Join(gitDir, "commondir"), ""); err == nil {
		return common, nil
	}
	return gitDir, nil
}

// SameRepository reports whether two tops are of one repository.
func SameRepository(a, b string) bool {
	first, firstErr := CommonDir(a)
	second, secondErr := CommonDir(b)
	return firstErr == nil && secondErr == nil && sameFile(first, second)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Linked returns the tops of a repository's linked worktrees that are in their place. It does not start git.
func Linked(repository string) (tops []string) {
	for _, top := range linkedEntries(repository) {
		if safefile.Exists(filepath.Join(top, ".git")) {
			tops = append(tops, top)
		}
	}
	return tops
}

// linkedEntries yields git's folder for each linked worktree, and the top that it says it serves.
func linkedEntries(repository string) iter.Seq2[string, string] {
	return func(yield func(gitDir, top string) bool) {
		common, err := CommonDir(repository)
		if err != nil {
			return
		}
		for _, gitDir := range entriesOf(common) {
			if dotGit, err := readPointer(filepath.Join(gitDir, "gitdir"), ""); err == nil && !yield(gitDir, filepath.Dir(dotGit)) {
				return
			}
		}
	}
}

// entriesOf returns git's folders for the linked worktrees that share a common one.
func entriesOf(common string) (gitDirs []string) {
	entries, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range entries {
		gitDirs = append(gitDirs, filepath.Join(common, "worktrees", entry.Name()))
	}
	return gitDirs
}

// Locked reports whether somebody has locked a linked worktree against being moved.
func Locked(top string) bool {
	gitDir, err := OwnDir(top)
	return err == nil && safefile.Exists(filepath.Join(gitDir, "locked"))
}
