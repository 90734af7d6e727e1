// Package branch declares what the user does to a builder's own branch: committing its work, and bringing its base in.
package branch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/tool/git"
)

// CommitRequest asks for all of a builder's work to be committed.
type CommitRequest struct {
	builder.Ref
	Message string `json:"message"`
	// NoVerify passes the repository's hooks.
	NoVerify bool `json:"noVerify,omitempty"`
}

// Committed is a commit that has been made.
type Committed struct {
	builder.Ref
	Commit   string   `json:"commit"`
	Files    []string `json:"files"`
	Warnings []string `json:"warnings,omitempty"`
}

// Summary words the result in one sentence.
func (c Committed) Summary() string {
	return fmt.Sprintf("Committed %s of %s as %.12s.", builder.Count(len(c.Files), "file"), c.ID, c.Commit)
}

// Commit commits all of a builder's work.
var Commit = action.Action[CommitRequest, Committed]{
	Name:        "commit",
	Description: "Commits all of a builder's work, with the repository's hooks.",
	Lock:        action.LockBuilderAsFound,
	Check: func(snapshot builder.Snapshot, request CommitRequest) error {
		if strings.TrimSpace(request.Message) == "" {
			return errors.New("the commit's message is empty; give one with -m")
		}
		return action.Require(snapshot, request.Ref, action.Owned, action.Trusted, action.OwnWorktree)
	},
	Run: action.OnBuilder(func(ctx context.Context, _ *action.Host, s action.Subject, request CommitRequest) (Committed, error) {
		committed, err := CommitAll(ctx, s.Builder, request)
		if err != nil {
			return committed, fmt.Errorf("nothing of %s was committed: %w", request.ID, err)
		}
		return committed, nil
	}),
}

// CommitAll is Commit for an action that has locked the builder.
func CommitAll(ctx context.Context, b builder.Builder, request CommitRequest) (Committed, error) {
	result := Committed{Ref: b.Ref()}
	repository, err := git.RepositoryOf(b)
	if err == nil {
		err = git.CheckAtRest(b.WorktreePath)
	}
	if err != nil {
		return result, err
	}
	if git.Branch(b.WorktreePath) == "" {
		return result, errors.New("it is on no branch; check one out in its worktree")
	}
	work, left, err := Uncommitted(ctx, b)
	if err != nil {
		return result, err
	}
	if len(left) > 0 {
		result.Warnings = []string{"copies from the workspace, and work in other repositories, were left out: " + builder.FewOf(left)}
	}
	result.Files = work.Files()
	if len(result.Files) == 0 {
		return result, action.Refuse(action.CodeNothingToDo, "nothing is uncommitted", "it has no uncommitted work")
	}
	result.Commit, err = git.Commit(ctx, repository, b.WorktreePath,
		git.CommitOptions{Message: request.Message, Untracked: work.Untracked, NoVerify: request.NoVerify})
	return result, err
}

// Uncommitted returns what a commit of a builder's would hold, and what it would leave out.
// A file that was copied from the workspace may be the user's secret, though git does not ignore it.
func Uncommitted(ctx context.Context, b builder.Builder) (work git.Uncommitted, left []string, err error) {
	settings, err := project.Load(b.Workspace)
	if err != nil {
		return work, nil, err
	}
	work, err = git.ListUncommitted(ctx, b.WorktreePath)
	left = slices.Concat(work.Nested, work.Submodules)
	work.Untracked = slices.DeleteFunc(work.Untracked, func(name string) bool {
		brought := settings.Brings(name)
		if brought {
			left = append(left, name)
		}
		return brought
	})
	return work, left, err
}
