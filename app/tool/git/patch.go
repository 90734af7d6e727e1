package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// Copy makes a repository at dir that holds a worktree as it is now: its commit, and its files but the ignored ones.
// It borrows the objects and shares nothing else, so what is done there cannot reach the user's branches or stash.
func Copy(ctx context.Context, top, dir string) error {
	names, err := git(ctx, top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	if err := initBorrowing(ctx, top, dir); err != nil {
		return err
	}
	in := call{dir: dir}.hookless()
	if endings, _ := git(ctx, top, "config", "core.autocrlf"); endings != "" {
		if err := in.run(ctx, "config", "core.autocrlf", endings); err != nil {
			return err
		}
	}
	if head, unborn := commitOf(ctx, top, "HEAD"); unborn == nil {
		if err := in.run(ctx, "update-ref", "HEAD", head); err != nil {
			return err
		}
		if err := in.run(ctx, "read-tree", head); err != nil {
			return err
		}
	}
	return safefile.CopyInto(ctx, top, dir, splitNUL(names))
}

// initBorrowing makes an empty repository at dir that has the objects and the excludes of a worktree's.
func initBorrowing(ctx context.Context, top, dir string) error {
	common, err := CommonDir(top)
	if err != nil {
		return err
	}
	if err := safefile.MakeDir(dir); err != nil {
		return err
	}
	format, _ := git(ctx, top, "rev-parse", "--show-object-format")
	in := call{dir: dir}.hookless()
	if err := in.run(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	objects := filepath.Join(common, "objects")
	if err := safefile.Ensure(filepath.Join(dir, ".git/objects/info/alternates"), []byte(objects+"\n")); err != nil {
		return err
	}
	if shallow, absent := os.ReadFile(filepath.Join(common, "shallow")); absent == nil {
		if err := safefile.Write(filepath.Join(dir, ".git/shallow"), shallow); err != nil {
			return err
		}
	}
	excludes, _ := os.ReadFile(filepath.Join(common, "info", "exclude"))
	return safefile.Ensure(filepath.Join(dir, ".git/info/exclude"), excludes)
}

// Tracker takes a patch of what happens to a worktree's files. It leaves no trace in the repository.
type Tracker struct {
	trial call
	// Before is the tree of the files at the start.
	Before string
}

// Track notes a worktree's files as they are now. What it must keep goes into dir, which is the caller's to remove.
func Track(ctx context.Context, top, dir string) (Tracker, error) {
	if err := safefile.MakeDir(dir); err != nil {
		return Tracker{}, err
	}
	t, err := ResumeTracking(top, dir, "")
	if err != nil {
		return t, err
	}
	if err := copyIndex(top, t.trial.env["GIT_INDEX_FILE"]); err != nil {
		return t, err
	}
	t.Before, err = t.tree(ctx)
	return t, err
}

// ResumeTracking returns the tracker that an earlier Track has left in dir, in whatever process.
func ResumeTracking(top, dir, before string) (Tracker, error) {
	trial, err := scratchIn(top, dir)
	_ = os.Remove(filepath.Join(dir, "index.lock")) // that of a git which was cut off
	return Tracker{trial: trial.hookless().with("core.splitIndex=false", "core.safecrlf=false"), Before: before}, err
}

// Covered returns the files whose content the latest Patch has taken as it is. A filter, such as git-lfs's, gives it only a pointer.
func (t Tracker) Covered(ctx context.Context) ([]string, error) {
	listing, err := t.trial.text(ctx, "ls-files", "-z", "--", ":(attr:!filter)")
	return splitNUL(listing), err
}

// HasCommitsAside reports whether a branch or the stash has a commit that HEAD lacks.
func (t Tracker) HasCommitsAside(ctx context.Context) bool {
	aside, err := t.trial.text(ctx, "rev-list", "--max-count=1", "--ignore-missing", "--all", "--not", "HEAD")
	return err != nil || aside != ""
}

// Ignores reports whether git ignores a file of the worktree, so that no patch has it.
func (t Tracker) Ignores(ctx context.Context, path string) bool {
	return t.trial.run(ctx, "check-ignore", "--quiet", "--", path) == nil
}

func (t Tracker) tree(ctx context.Context) (string, error) {
	// It fails for a nested repository with no commit, and still adds the rest.
	if err := t.trial.run(ctx, "add", "--all", "--ignore-errors"); err != nil && !exited(err, 1) {
		return "", err
	}
	return t.trial.text(ctx, "write-tree")
}

// Patch returns what has changed since, with git's own count of it. Past a limit, only the count is returned.
func (t Tracker) Patch(ctx context.Context, limit int) (patch string, stats *builder.PatchStats, err error) {
	after, err := t.tree(ctx)
	if err != nil || after == t.Before {
		return "", nil, err
	}
	counts, err := t.trial.text(ctx, "diff-tree", "-r", "-M", "--numstat", t.Before, after)
	if err != nil {
		return "", nil, err
	}
	patch, err = unambiguous(ctx, t.trial, t.Before, after, limit)
	return patch, sumCounts(counts), err
}

func sumCounts(counts string) *builder.PatchStats {
	var stats builder.PatchStats
	for line := range strings.Lines(counts) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has dashes
		stats = builder.PatchStats{Files: stats.Files + 1, Added: stats.Added + added, Removed: stats.Removed + removed}
	}
	return &stats
}

// CountPatch returns git's count of a patch that a model wrote, whose hunks may state the wrong lengths. It is nil if git cannot read it.
func CountPatch(ctx context.Context, patch string) *builder.PatchStats {
	counts := numstat(ctx, patch)
	if counts == "" {
		return nil
	}
	return sumCounts(counts)
}

// PatchFiles words each file of a patch with its count, such as "main.go +2 −1".
func PatchFiles(ctx context.Context, patch string) (files []string) {
	for line := range strings.Lines(numstat(ctx, patch)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 3)
		switch {
		case len(fields) < 3:
		case fields[0] == "-":
			files = append(files, fields[2]+" (binary)")
		default:
			files = append(files, fmt.Sprintf("%s +%s −%s", fields[2], fields[0], fields[1]))
		}
	}
	return files
}

func numstat(ctx context.Context, patch string) string {
	// Outside any repository, no path is passed over.
	outside := call{dir: "/", input: strings.NewReader(patch), env: platform.Environment{"GIT_DIR": os.DevNull}, selfContained: true}
	counts, err := outside.with("core.quotePath=false").text(ctx, "apply", "--numstat", "--recount")
	if err != nil {
		return ""
	}
	return counts
}

// ApplyPatch applies a Tracker's patch to a worktree's files, or reverses it: all of it, or none.
func ApplyPatch(ctx context.Context, top, patch string, reverse bool) error {
	return apply(ctx, top, patch, reverse)
}

// PatchFits reports whether ApplyPatch would succeed.
func PatchFits(ctx context.Context, top, patch string, reverse bool) bool {
	return apply(ctx, top, patch, reverse, "--check") == nil
}

func apply(ctx context.Context, top, patch string, reverse bool, options ...string) error {
	// Below another repository's top, git would pass over every file and succeed.
	if location, found := Locate(top); !found || location.Top != top {
		return fmt.Errorf("%s is no longer a git worktree", top)
	}
	args := append([]string{"apply", "--whitespace=nowarn", "--no-ignore-whitespace"}, options...)
	if reverse {
		args = append(args, "--reverse")
	}
	return call{dir: top, input: strings.NewReader(patch)}.run(ctx, args...)
}
