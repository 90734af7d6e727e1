package finish

import (
	"context"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/feature/review/pulls"
	"github.com/muster-app/muster/app/tool/gh"
	"github.com/muster-app/muster/app/tool/git"
)

// openPullRequest pushes a builder's branch, and opens a pull request unless it has one.
func (r *Result) openPullRequest(ctx context.Context, host *action.Host, s step, request Request, message string) error {
	pair := s.pair
	if request.Into == "" {
		if err := pair.CheckPublishesOnlyItsOwn(ctx); err != nil {
			return err
		}
	}
	if err := pair.CheckPullRequest(ctx); err != nil {
		return err
	}
	head, err := headOf(ctx, s)
	if err != nil {
		return err
	}
	forge, err := gh.Find(ctx, pair.Repository)
	if err != nil {
		return err
	}
	// Asked first, so that nothing is pushed while gh is signed out.
	in, err := forge.Repository(ctx)
	if err != nil {
		return err
	}
	if err := pair.Push(ctx, head, request.NoVerify); err != nil {
		return err
	}
	title, body, _ := strings.Cut(message, "\n")
	from := gh.Head{Owner: gh.OwnerOf(git.PushAddress(ctx, pair.Repository, head.Remote)), Branch: head.Branch}
	opened, err := forge.OpenPullRequest(ctx, in, from, pair.RemoteBase(), title, strings.TrimSpace(body))
	if err != nil {
		return fmt.Errorf("%s is pushed, but has no pull request: %w", pair.Branch, err)
	}
	r.PullRequest = opened.URL
	if err := pulls.Note(context.WithoutCancel(ctx), host, s.builder, pair.Repository, head.Branch, opened); err != nil {
		r.warn("its row does not show the pull request yet: " + err.Error())
	}
	return nil
}

// headOf returns where a branch is pushed: to its open pull request's branch, which its agent may have named otherwise.
func headOf(ctx context.Context, s step) (git.Head, error) {
	b := s.builder
	for _, head := range git.PushedAs(b.WorktreePath, s.pair.Branch, b.Origin.At) {
		if b.Pull.IsOpen() && head.Branch == b.Pull.Branch {
			return head, nil
		}
	}
	remote, err := s.pair.PushRemote(ctx)
	return git.Head{Remote: remote, Branch: s.pair.Branch}, err
}
