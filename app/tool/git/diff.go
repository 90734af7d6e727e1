package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
)

// MaxDiff is the most of a diff that is read.
const MaxDiff = 16 << 20

// DiffOptions say what a patch is to have.
type DiffOptions struct {
	// Uncommitted leaves out what the builder has committed.
	Uncommitted bool
	// Against, if set, is another worktree, and the patch leads from its files.
	Against string
	// Since, if set, is an earlier state on Shelf, and the patch leads from that.
	Since *State
	Shelf Shelf
	// FullNames gives each version of a file its whole name, which stays the same as the repository grows.
	FullNames bool
}

// Diff returns the builder's own work as a patch, with its uncommitted and untracked files. It changes nothing, not even the index.
// Where nothing is known of its beginning, it has only those.
func (p Pair) Diff(ctx context.Context, options DiffOptions) (patch string, cut bool, err error) {
	top := p.Top
	trial, remove, err := scratch(top)
	if err != nil {
		return "", false, fmt.Errorf("%s is not a git worktree, so it has no diff", top)
	}
	defer remove()
	fork, err := p.startOf(ctx, trial, options)
	if err != nil {
		return "", false, err
	}
	if err := copyIndex(top, trial.env["GIT_INDEX_FILE"]); err != nil {
		return "", false, err
	}
	untracked, err := git(ctx, top, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return "", false, err
	}
	// A name that ends in a slash is a nested repository.
	names := slices.DeleteFunc(strings.Split(untracked, "\x00"), func(name string) bool {
		return name == "" || strings.HasSuffix(name, "/") || scaffolding(top, name)
	})
	if len(names) > 0 {
		add := trial.withPaths(names)
		// A file that has gone meanwhile costs only the untracked part.
		_ = add.hookless().with("core.splitIndex=false").run(ctx, "add", "--intent-to-add",
			"--ignore-errors", "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	args := []string{"diff-index", "-p", "-M"}
	if options.Since != nil {
		args = append(args, "--ignore-cr-at-eol") // a state has its files with their own line endings
	}
	if options.FullNames {
		args = append(args, "--full-index")
	}
	return trial.patch(ctx, append(args, fork, "--")...)
}

// startOf returns what a patch leads from.
func (p Pair) startOf(ctx context.Context, trial call, options DiffOptions) (string, error) {
	switch {
	case options.Uncommitted:
		return "HEAD", nil
	case options.Since != nil:
		return options.Shelf.folderOf(ctx, trial, *options.Since)
	case options.Against != "":
		state, lines, err := readStatus(ctx, options.Against)
		if err != nil {
			return "", err
		}
		return (&Trial{in: trial}).CommitOf(ctx, options.Against, state.Head, uncommittedIn(lines))
	}
	return p.fork(ctx, trial)
}

// fork returns the files that the builder's own work has changed from. Where nothing is known of its beginning, that is HEAD.
func (p Pair) fork(ctx context.Context, trial call) (string, error) {
	others := slices.DeleteFunc(p.others(ctx, p.trail(ctx)), func(commit string) bool {
		if slices.Contains(p.baseTips(), commit) {
			return false
		}
		_, pruned := commitOf(ctx, p.Top, commit)
		return pruned != nil
	})
	if len(others) == 0 {
		return "HEAD", nil
	}
	fork, err := forkOf(ctx, trial, "HEAD", others)
	if err != nil {
		return "", errors.New("it has no commit in common with its base, so it has no diff")
	}
	return fork, nil
}

// patch returns git's output up to MaxDiff, in whole lines.
func (c call) patch(ctx context.Context, args ...string) (patch string, cut bool, err error) {
	output := &limitedText{limit: MaxDiff}
	c.output = output
	err = c.run(ctx, args...)
	if output.cut {
		text := output.text.String()
		return text[:strings.LastIndexByte(text, '\n')+1], true, nil
	}
	return output.text.String(), false, err
}

// copyIndex keeps the time too, by which git knows which entries it cannot trust.
func copyIndex(top, to string) error {
	gitDir, err := OwnDir(top)
	if err != nil {
		return err
	}
	from := filepath.Join(gitDir, "index")
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	index, readErr := os.ReadFile(from)
	if err = cmp.Or(err, readErr); err != nil {
		return err
	}
	return safefile.Explain(cmp.Or(os.WriteFile(to, index, 0o600), os.Chtimes(to, time.Time{}, info.ModTime())))
}

// limitedText refuses what would pass its limit, which ends the writer.
type limitedText struct {
	text  strings.Builder
	limit int
	cut   bool
}

func (l *limitedText) Write(p []byte) (int, error) {
	l.cut = l.cut || l.text.Len()+len(p) > l.limit
	if l.cut {
		return 0, io.ErrShortWrite
	}
	return l.text.Write(p)
}
