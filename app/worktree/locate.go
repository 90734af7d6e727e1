package worktree

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/safefile"
)

// Location says where a folder lies in a repository.
type Location struct {
	// Top is the top of the worktree that holds the folder.
	Top string
	// Repository is the top of the main worktree, or Top where the repository is bare.
	Repository string
}

// Locate finds the repository around a folder without starting git.
func Locate(dir string) (Location, bool) {
	for top := dir; ; top = filepath.Dir(top) {
		if gitDir, err := GitDir(top); err == nil {
			location := Location{Top: top, Repository: top}
			if common, err := readPointer(filepath.Join(gitDir, "commondir"), ""); err == nil && filepath.Base(common) == ".git" {
				if repository, err := filepath.EvalSymlinks(filepath.Dir(common)); err == nil {
					location.Repository = repository
				}
			}
			return location, true
		}
		if top == filepath.Dir(top) {
			return Location{}, false
		}
	}
}

// GitDir returns git's own folder for the worktree at top.
func GitDir(top string) (string, error) {
	dotGit := filepath.Join(top, ".git")
	info, err := os.Stat(dotGit)
	if err != nil || info.IsDir() {
		return dotGit, err
	}
	return readPointer(dotGit, "gitdir:")
}

// Branch returns the branch that the worktree at top is on, or "".
func Branch(top string) string {
	gitDir, err := GitDir(top)
	if err != nil {
		return ""
	}
	head, _ := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !onBranch || branch == ".invalid" { // the second is how a reftable repository fills this file
		return ""
	}
	return branch
}

// readPointer reads one of git's files that hold a path, perhaps relative to the file.
func readPointer(file, prefix string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	path, found := strings.CutPrefix(strings.TrimSpace(string(content)), prefix)
	if path = strings.TrimSpace(path); !found || path == "" {
		return "", fmt.Errorf("%s does not name a git folder", file)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return filepath.Clean(path), nil
}

// CommonDir returns the folder of git's that all of a repository's worktrees share.
func CommonDir(top string) (string, error) {
	gitDir, err := GitDir(top)
	if err != nil {
		return "", err
	}
	if common, err := readPointer(filepath.Join(gitDir, "commondir"), ""); err == nil {
		return common, nil
	}
	return gitDir, nil
}

func sameRepository(a, b string) bool {
	var folders [2]os.FileInfo
	for i, top := range []string{a, b} {
		common, err := CommonDir(top)
		if err == nil {
			folders[i], err = os.Stat(common)
		}
		if err != nil {
			return false
		}
	}
	return os.SameFile(folders[0], folders[1])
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
		entries, _ := os.ReadDir(filepath.Join(common, "worktrees"))
		for _, entry := range entries {
			gitDir := filepath.Join(common, "worktrees", entry.Name())
			if dotGit, err := readPointer(filepath.Join(gitDir, "gitdir"), ""); err == nil && !yield(gitDir, filepath.Dir(dotGit)) {
				return
			}
		}
	}
}

// Locked reports whether somebody has locked a linked worktree against being moved.
func Locked(top string) bool {
	gitDir, err := GitDir(top)
	return err == nil && safefile.Exists(filepath.Join(gitDir, "locked"))
}
