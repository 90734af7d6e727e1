package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/platform"
)

// Copy makes a repository at dir that holds a worktree as it is now: its commit, and its files but the ignored ones.
// It borrows the objects and shares nothing else, so what is done there cannot reach the user's branches or stash.
func Copy(ctx context.Context, top, dir string) error {
	common, err := CommonDir(top)
	names, listErr := git(ctx, top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	format, _ := git(ctx, top, "rev-parse", "--show-object-format")
	if err = cmp.Or(err, listErr, safefile.MakeDir(dir)); err != nil {
		return err
	}
	in := call{dir: dir}.hookless()
	if err := in.run(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	excludes, _ := os.ReadFile(filepath.Join(common, "info", "exclude"))
	err = cmp.Or(safefile.Ensure(filepath.Join(dir, ".git/objects/info/alternates"), []byte(filepath.Join(common, "objects")+"\n")),
		safefile.Ensure(filepath.Join(dir, ".git/info/exclude"), excludes))
	if shallow, absent := os.ReadFile(filepath.Join(common, "shallow")); absent == nil {
		err = cmp.Or(err, safefile.Write(filepath.Join(dir, ".git/shallow"), shallow))
	}
	if endings, _ := git(ctx, top, "config", "core.autocrlf"); endings != "" {
		err = cmp.Or(err, in.run(ctx, "config", "core.autocrlf", endings))
	}
	if head, unborn := commitOf(ctx, top, "HEAD"); unborn == nil {
		err = cmp.Or(err, in.run(ctx, "update-ref", "HEAD", head), in.run(ctx, "read-tree", head))
	}
	if err != nil {
		return err
	}
	return safefile.CopyInto(ctx, top, dir, strings.FieldsFunc(names, func(r rune) bool { return r == 0 }))
}

// Tracker takes a patch of what happens to a worktree's files. It leaves no trace in the repository.
type Tracker struct {
	trial  call
	before string
}

// Track notes a worktree's files as they are now. What it must keep goes into dir, which is the caller's to remove.
func Track(ctx context.Context, top, dir string) (t Tracker, err error) {
	if t.trial, err = scratchIn(top, dir); err == nil {
		err = cmp.Or(safefile.MakeDir(dir), copyIndex(top, t.trial.env["GIT_INDEX_FILE"]))
	}
	if t.trial = t.trial.hookless().with("core.splitIndex=false", "core.safecrlf=false"); err == nil {
		t.before, err = t.tree(ctx)
	}
	return t, err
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
	if err != nil || after == t.before {
		return "", nil, err
	}
	counts, err := t.trial.text(ctx, "diff-tree", "-r", "-M", "--numstat", t.before, after)
	if err != nil {
		return "", nil, err
	}
	output := &limitedText{limit: limit}
	t.trial.output = output
	if err = t.trial.run(ctx, "diff-tree", "-p", "-M", "--binary", t.before, after); output.cut {
		return "", sumCounts(counts), nil
	}
	return output.text.String(), sumCounts(counts), err
}

func sumCounts(numstat string) *builder.PatchStats {
	var stats builder.PatchStats
	for line := range strings.Lines(numstat) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has dashes
		stats = builder.PatchStats{Files: stats.Files + 1, Added: stats.Added + added, Removed: stats.Removed + removed}
	}
	return &stats
}

// CountPatch returns git's count of a patch that a model wrote, whose hunks may state the wrong lengths. It is nil if git cannot read it.
func CountPatch(ctx context.Context, patch string) *builder.PatchStats {
	// Outside any repository, no path is passed over.
	counts, err := call{dir: "/", input: strings.NewReader(patch), env: platform.Environment{"GIT_DIR": os.DevNull}}.text(ctx, "apply", "--numstat", "--recount")
	if err != nil || counts == "" {
		return nil
	}
	return sumCounts(counts)
}

// ApplyPatch applies a Tracker's patch to a worktree's files, or reverses it: all of it, or none.
func ApplyPatch(ctx context.Context, top, patch string, reverse bool) error {
	args := []string{"apply", "--whitespace=nowarn"}
	if reverse {
		args = append(args, "--reverse")
	}
	return call{dir: top, input: strings.NewReader(patch)}.run(ctx, args...)
}
