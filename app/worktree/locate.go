package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
