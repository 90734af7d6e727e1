package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
)

// includeFile lists, in the way of .gitignore, the ignored files that a new worktree gets. Claude Code and others read it too.
const includeFile = ".worktreeinclude"

// loadIncluded returns the lines of a workspace's includeFile.
func loadIncluded(workspace string) ([]string, error) {
	text, err := config.ReadText(filepath.Join(workspace, includeFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#")
	}), err
}

// bringFiles copies and links the settings' files into a worktree. It overwrites
// nothing, and neither reads outside the workspace nor writes outside the worktree.
func (s Settings) bringFiles(ctx context.Context, top string) (warnings []string, err error) {
	err = safefile.WithRoots(s.Workspace, top, func(from, to *os.Root) error {
		copyTree := func(name string) error { return safefile.CopyTree(ctx, from, to, name) }
		link := func(name string) error { return safefile.Link(to, filepath.Join(s.Workspace, name), name) }
		for _, given := range s.Copy {
			names, err := matching(ctx, from.FS(), given)
			if err == nil && len(names) == 0 {
				err = fmt.Errorf("%q in %s matches nothing in %s", given, config.ProjectFile, s.Workspace)
			}
			warnings = append(warnings, bringEach(names, err, copyTree)...)
		}
		for _, given := range s.Link {
			names, err := matching(ctx, from.FS(), given)
			warnings = append(warnings, bringEach(names, err, link)...)
		}
		if len(s.Included) > 0 {
			names, err := git.IgnoredMatching(ctx, s.Workspace, s.Included)
			if err == nil && len(names) == 0 {
				err = fmt.Errorf("%s matches no file that git ignores in %s", includeFile, s.Workspace)
			}
			warnings = append(warnings, bringEach(names, err, copyTree)...)
		}
		return ctx.Err()
	})
	return warnings, err
}

// bringEach returns the warnings of a search for files and of bringing those.
func bringEach(names []string, searchErr error, bring func(name string) error) (warnings []string) {
	const most = 5
	if searchErr != nil {
		warnings = append(warnings, searchErr.Error())
	}
	for _, name := range names {
		if err := bring(name); err != nil && len(warnings) < most {
			warnings = append(warnings, fmt.Sprintf("%s was not copied: %v", name, safefile.Explain(err)))
		}
	}
	return warnings
}

func cleanPattern(given string) string { return path.Clean(strings.ReplaceAll(given, `\`, "/")) }

// matching returns the files and folders that a pattern names.
func matching(ctx context.Context, workspace fs.FS, given string) (names []string, err error) {
	pattern := cleanPattern(given)
	if !doublestar.ValidatePattern(pattern) || !filepath.IsLocal(pattern) {
		return nil, fmt.Errorf("%q was not copied: it is not a pattern within the workspace, such as .env or **/*.local", given)
	}
	if !strings.Contains(pattern, "**") {
		return doublestar.Glob(workspace, pattern)
	}
	start, _ := doublestar.SplitPattern(pattern)
	err = fs.WalkDir(workspace, start, func(name string, entry fs.DirEntry, unreadable error) error {
		if unreadable != nil || name == start {
			return ctx.Err()
		}
		// Another repository or worktree has files of the same names, and so do the dependencies.
		_, noRepository := fs.Stat(workspace, name+"/.git")
		foreign := entry.Name() == ".git" || noRepository == nil
		matches := !foreign && doublestar.MatchUnvalidated(pattern, name)
		if matches {
			names = append(names, name)
		}
		if entry.IsDir() && (matches || foreign || entry.Name() == "node_modules") {
			return cmp.Or(ctx.Err(), fs.SkipDir)
		}
		return ctx.Err()
	})
	return names, err
}

// Brings reports whether a worktree's file is one of those that the settings bring there from the workspace.
func (s Settings) Brings(name string) bool {
	if !safefile.Exists(filepath.Join(s.Workspace, name)) {
		return false
	}
	return slices.ContainsFunc(slices.Concat([]string(s.Copy), s.Link), func(given string) bool {
		itself, _ := doublestar.Match(cleanPattern(given), name)
		within, _ := doublestar.Match(cleanPattern(given)+"/**", name)
		return itself || within
	})
}
