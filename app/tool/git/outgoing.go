package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// Subjects names the unpushed commits, newest first.
func (c Contents) Subjects(ctx context.Context) ([]string, error) {
	log, err := git(ctx, c.top, c.overUnpushed("rev-list", "--no-commit-header", "--format=%h %s")...)
	var subjects []string
	for line := range strings.Lines(log) {
		subjects = append(subjects, builder.OneLine(line))
	}
	return subjects, err
}

// Patch returns all of the contents as text: each commit, then what is staged, then what is not.
func (c Contents) Patch(ctx context.Context) (patch string, cut bool, err error) {
	trial, remove, err := scratch(c.top)
	if err != nil {
		return "", false, err
	}
	defer remove()
	trial = trial.hookless().with("core.splitIndex=false")
	if err := copyIndex(c.top, trial.env["GIT_INDEX_FILE"]); err != nil {
		return "", false, err
	}
	steps := [][]string{
		c.overUnpushed("log", "-p", "--reverse", "--format=medium", "--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature",
			"--diff-merges=first-parent"),
		{"diff-index", "--cached", "-p", c.Head},
		{"diff-files", "-p"},
	}
	for i, args := range steps {
		if i == len(steps)-1 && len(c.Untracked) > 0 {
			err = trial.withPaths(c.Untracked).run(ctx, "add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
		}
		if err != nil || cut {
			break
		}
		var part string
		part, cut, err = trial.patch(ctx, args...)
		patch += part
	}
	return patch, cut, err
}

// CheckKeepsIgnored refuses contents with a copy of a file that the user's own checkout ignores,
// such as a .env that an edited .gitignore or a forced add has let in.
func (c Contents) CheckKeepsIgnored(ctx context.Context, own string) error {
	location, inRepository := Locate(own)
	if !inRepository || location.Top == c.top || !hasFiles(location) {
		return nil
	}
	added, err := git(ctx, c.top, c.overUnpushed("log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature",
		"--diff-filter=A")...)
	if err != nil {
		return err
	}
	var suspects []string
	for _, path := range slices.Concat(splitNUL(added), c.Staged, c.Untracked) {
		if !beyondLink(location.Top, path) && sameBytes(filepath.Join(location.Top, path), filepath.Join(c.top, path)) {
			suspects = append(suspects, path)
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	listing, err := call{dir: location.Top, input: strings.NewReader(strings.Join(suspects, "\x00"))}.text(ctx,
		"check-ignore", "-z", "--stdin")
	if ignored := splitNUL(listing); len(ignored) > 0 {
		return fmt.Errorf("%s would travel, though it is a copy of what %s ignores; take it out of the branch, and ignore it there too",
			builder.FewOf(slices.Compact(slices.Sorted(slices.Values(ignored)))), location.Top)
	}
	if exited(err, 1) {
		return nil
	}
	return err
}

func hasFiles(l Location) bool { return l.Top != l.Repository || l.HasMainWorktree() }

// ListIgnored returns what a worktree ignores. A folder that is ignored whole ends in a slash.
func ListIgnored(ctx context.Context, top string) ([]string, error) {
	if location, inRepository := Locate(top); !inRepository || !hasFiles(location) {
		return nil, nil
	}
	listing, err := call{dir: top}.hookless().text(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitNUL(listing), err
}
