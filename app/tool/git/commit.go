package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// Uncommitted are the files of a worktree that differ from its last commit.
type Uncommitted struct {
	// Tracked are known to git, Untracked are new, and Nested are other repositories, which no commit can hold.
	Tracked, Untracked, Nested []string
	// Submodules have uncommitted work of their own, which no commit here can hold either.
	Submodules []string
}

// Files returns those that a commit can hold.
func (u Uncommitted) Files() []string { return slices.Concat(u.Tracked, u.Untracked) }

// ListUncommitted asks git once, and names each file of a new folder.
func ListUncommitted(ctx context.Context, top string) (Uncommitted, error) {
	_, lines, err := readStatus(ctx, top)
	return uncommittedIn(lines), err
}

func uncommittedIn(lines []statusLine) (found Uncommitted) {
	for _, line := range lines {
		switch name := string(line.Path); {
		case line.letters == ".M" && strings.HasPrefix(line.submodule, "S."):
			found.Submodules = append(found.Submodules, name)
		case line.kind != '?':
			found.Tracked = append(found.Tracked, name)
		case strings.HasSuffix(name, "/"):
			found.Nested = append(found.Nested, name)
		default:
			found.Untracked = append(found.Untracked, name)
		}
	}
	return found
}

// CommitOptions are the user's choices for a commit.
type CommitOptions struct {
	Message string
	// Untracked are the new files to commit beside all changes of the others.
	Untracked []string
	NoVerify  bool
}

// Commit commits a worktree's changes as its user would, with the repository's hooks. If it fails, what was staged is as it was.
func Commit(ctx context.Context, repository, top string, options CommitOptions) (commit string, err error) {
	in := withUsersHooks(ctx, repository, top)
	lasting := context.WithoutCancel(ctx)
	before, _ := commitOf(ctx, top, "HEAD")
	staged, err := in.text(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	err = in.run(lasting, "add", "--update")
	if err == nil && len(options.Untracked) > 0 {
		err = in.withPaths(options.Untracked).run(lasting, "update-index", "--add", "--remove", "-z", "--stdin")
	}
	if err == nil {
		err = in.commit(ctx, options)
	}
	// Once the commit is there, a later hook that fails or is cancelled changes nothing.
	if after, _ := commitOf(lasting, top, "HEAD"); after != before {
		return after, nil
	}
	return "", errors.Join(err, in.run(lasting, "read-tree", "-m", "-i", staged))
}

func (c call) commit(ctx context.Context, options CommitOptions) error {
	args := []string{"commit", "--quiet", "--file=-"}
	if options.NoVerify {
		args = append(args, "--no-verify")
	}
	c.input = strings.NewReader(options.Message + "\n")
	err := c.run(ctx, args...)
	if exit, ran := errors.AsType[*exitError](err); ran && exit.status == 1 && !options.NoVerify {
		said := []rune(builder.Printable(strings.TrimSpace(exit.stderr)))
		return fmt.Errorf("%s\nIf a hook has refused it, mend the cause, or pass the hooks with --no-verify",
			string(said[max(0, len(said)-2000):]))
	}
	return err
}
