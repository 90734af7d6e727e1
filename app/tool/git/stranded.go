package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
)

// checkSubmodules fails if the branch points to a submodule's commit that only the builder's own clone of it has,
// for that goes to the trash.
// The commit may be on the submodule's remote, or in the checkout that the work lands in, if there is one.
func (p Pair) checkSubmodules(ctx context.Context, base, checkout string) error {
	fork, err := git(ctx, p.Repository, "merge-base", p.Tip, base, cmp.Or(p.UpstreamTip, base))
	if err != nil {
		return err
	}
	return checkPointers(ctx, p.Top, checkout, fork, p.Tip)
}

// checkPointers checks each pointer that has moved between two commits, and those within it.
func checkPointers(ctx context.Context, top, checkout, from, to string) error {
	changes, err := changesBetween(ctx, call{dir: top}, from, to)
	if err != nil {
		return err
	}
	for _, changed := range changes {
		if !changed.isSubmodule() {
			continue
		}
		own := filepath.Join(top, changed.path)
		users := ""
		if checkout != "" {
			users = filepath.Join(checkout, changed.path)
		}
		if !onRemote(ctx, own, changed.object) && !hasUnder(ctx, users, "refs", changed.object) {
			return strandedError(own, changed.object)
		}
		if _, absent := commitOf(ctx, own, changed.object); absent != nil || !isCheckedOut(own) {
			continue
		}
		before, err := git(ctx, top, "rev-parse", "--verify", "--quiet", from+":"+changed.path)
		if _, absent := commitOf(ctx, own, before); err != nil || absent != nil {
			continue // a submodule that is new comes as its remote has it
		}
		if err := checkPointers(ctx, own, users, before, changed.object); err != nil {
			return err
		}
	}
	return nil
}

func strandedError(submodule, commit string) error {
	if !isCheckedOut(submodule) {
		return fmt.Errorf("it points the submodule %s to %.12s, but has not checked that out, so the commit may be nowhere; "+
			"run `git submodule update --init` in its worktree", submodule, commit)
	}
	return fmt.Errorf("it points the submodule %s to %.12s, which is on no remote and would be left in the trash; "+
		"push that commit from there first", submodule, commit)
}

// isCheckedOut guards against git answering for the repository around an empty folder.
func isCheckedOut(submodule string) bool {
	return submodule != "" && safefile.Exists(filepath.Join(submodule, ".git"))
}

// hasUnder reports whether a ref below a prefix has a commit in its history.
func hasUnder(ctx context.Context, submodule, prefix, commit string) bool {
	if !isCheckedOut(submodule) {
		return false
	}
	ref, _ := git(ctx, submodule, "for-each-ref", "--count=1", "--contains", commit, prefix)
	return ref != ""
}

// onRemote asks the remote itself only about a commit that is on none of its branches, such as a tag's.
func onRemote(ctx context.Context, submodule, commit string) bool {
	if !isCheckedOut(submodule) {
		return false
	}
	if hasUnder(ctx, submodule, "refs/remotes", commit) {
		return true
	}
	listing, _ := call{dir: submodule}.silent().text(ctx, "ls-remote", "--quiet")
	return strings.Contains(listing, commit+"\t")
}
