package project

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform/slow"
)

const checkLimit = time.Hour

// CheckFolder is the name of the worktree that a check runs in, and the builder's id that its commands are given.
const CheckFolder = "muster-check"

// RunCheck runs the check commands on a commit, in a worktree of its own that is set up and torn down as a builder's is.
func (s Settings) RunCheck(ctx context.Context, host *action.Host, repository, commit string) error {
	if err := s.checkTrusted(host.Store); err != nil {
		return fmt.Errorf("its check cannot run: %w", err)
	}
	key := "check-" + config.ShortHash(repository)
	unlock, err := safefile.Lock(ctx, host.Paths.Lock(key))
	if err != nil {
		return err
	}
	defer unlock()
	ctx, over := slow.Wait(ctx, "the check")
	defer over()
	site := Site{Ref: builder.Ref{Workspace: s.Workspace, ID: CheckFolder}, Handle: key}
	site.Dir = filepath.Join(host.Paths.Worktrees(), key, CheckFolder)
	discard, err := git.Detached(ctx, repository, site.Dir, commit)
	if err != nil {
		return err
	}
	defer discard()
	if _, err := s.bringFiles(ctx, site.Dir); err != nil {
		return err
	}
	// The check has had its say, whatever becomes of the teardown.
	defer func() { _, _ = site.runAsAtLogin(context.WithoutCancel(ctx), host.Store, s.Teardown, teardownLimit) }()
	if _, err := site.runAsAtLogin(ctx, host.Store, s.Setup, setupLimit); err != nil {
		return fmt.Errorf("the setup for the check failed on the merged result. %w", err)
	}
	if _, err := site.runAsAtLogin(ctx, host.Store, s.Check, checkLimit); err != nil {
		return fmt.Errorf("the check failed on the merged result; mend that, or finish with --no-check. %w", err)
	}
	return nil
}
