package git

import (
	"context"
	"errors"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// KeepBranch guards a branch that another tool is about to delete, here and on
// origin. Each tip gets a second branch until release, which puts the branch
// back if it has gone, and keeps origin's only if it has commits of its own.
func KeepBranch(ctx context.Context, repository, branch string) (release func() error, err error) {
	var undo []func() error
	release = func() (err error) {
		for _, step := range undo {
			err = errors.Join(err, step())
		}
		return err
	}
	exists := func(ref string) bool { _, missing := commitOf(ctx, repository, ref); return missing == nil }
	local := "refs/heads/" + branch
	remote := "refs/remotes/origin/" + branch
	for _, ref := range []string{local, remote} {
		tip, missing := commitOf(ctx, repository, ref)
		if missing != nil {
			continue
		}
		spare := builder.FreeName(heads+KeptBranches+strings.SplitN(ref, "/", 3)[2], exists)
		if _, err := git(ctx, repository, "update-ref", spare, tip, ""); err != nil {
			return nil, errors.Join(err, release())
		}
		undo = append(undo, func() error {
			if ref == local && !exists(local) {
				if _, err := git(ctx, repository, "update-ref", local, tip, ""); err != nil {
					return err
				}
			}
			if !Contains(ctx, repository, local, tip) && !exists(ref) {
				return nil
			}
			_, err := git(ctx, repository, "update-ref", "-d", spare, tip)
			return err
		})
	}
	return release, nil
}
