package git

import (
	"context"
	"errors"
	"fmt"
)

// Undo moves the base back, with its checkout, unless anything has been built on the landing. The caller holds the repository's lock.
func (l Landing) Undo(ctx context.Context) error {
	branches, err := ListBranches(ctx, l.Repository)
	if err != nil {
		return err
	}
	if err := l.checkUndo(ctx, branches); err != nil {
		return err
	}
	checkout, err := checkoutOf(ctx, l.Repository, l.Base)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	move := []string{"update-ref", "-m", "muster finish --undo", heads + l.Base, l.Before, l.After}
	if checkout == "" {
		if l.Made {
			return deleteBranch(ctx, l.Repository, l.Base, l.After)
		}
		return call{dir: l.Repository}.run(ctx, move...)
	}
	in := call{dir: checkout}.with("submodule.recurse=false")
	changes, err := changesBetween(ctx, in, l.After, l.Before)
	if err != nil {
		return err
	}
	if _, err := checkOutOfTheWay(ctx, checkout, l.Base, changes); err != nil {
		return err
	}
	// Unlike a reset, this keeps what the user has staged.
	if err := in.run(ctx, "read-tree", "-m", "-u", l.After, l.Before); err != nil {
		return err
	}
	if err := in.run(ctx, move...); err != nil {
		return errors.Join(err, in.run(ctx, "read-tree", "-m", "-u", l.Before, l.After))
	}
	return nil
}

// Undone reports whether the base is back where it was, as after an undo that was cut off.
func (l Landing) Undone(ctx context.Context) bool {
	tip := Tip(ctx, l.Repository, l.Base)
	return tip == l.Before || tip == "" && l.Made
}

func (l Landing) checkUndo(ctx context.Context, branches *Branches) error {
	revert := fmt.Sprintf("use `git revert` on the commits of %.12s..%.12s", l.Before, l.After)
	switch pair := (Pair{}).on(branches, heads+l.Base); {
	case pair.BaseTip == "":
		return fmt.Errorf("there is no branch %s any more; %s", l.Base, revert)
	case pair.BaseTip != l.After:
		return fmt.Errorf("%s has moved on since; undo any later finish first, or %s", l.Base, revert)
	case pair.UpstreamTip != "" && Contains(ctx, l.Repository, pair.UpstreamTip, l.After):
		return fmt.Errorf("it has been pushed to %s; %s", ShortRef(pair.Upstream), revert)
	case !Contains(ctx, l.Repository, heads+l.Branch, l.Tip):
		return fmt.Errorf("the branch %s no longer has the work, so only %s does; keep it with `git branch NAME %.12s`, and %s",
			l.Branch, l.Base, l.Tip, revert)
	}
	return nil
}
