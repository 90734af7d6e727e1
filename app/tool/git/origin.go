package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// origin records where a new builder begins. The commit is that of the wish's base.
func (wish Wish) origin(ctx context.Context, commit string) *builder.Origin {
	top := wish.From.Top
	switch {
	case wish.Origin != nil:
		return wish.Origin
	case wish.Branch != "":
		return wish.originOfExisting(ctx)
	case wish.NewBranch == "":
		return &builder.Origin{Ref: branchRef(ctx, top, cmp.Or(wish.Base, "HEAD")), Commit: commit, Holds: builder.HoldsBase}
	case wish.Landed:
		return &builder.Origin{Ref: wish.BaseName, Commit: commit, Holds: builder.HoldsBase}
	}
	return &builder.Origin{Ref: wish.BaseName, Commit: commit, Holds: builder.HoldsWork}
}

// originOfExisting is origin for --branch. What is checked out at the spawn says nothing of where that branch began.
func (wish Wish) originOfExisting(ctx context.Context) *builder.Origin {
	top := wish.From.Top
	origin := &builder.Origin{Commit: Tip(ctx, top, wish.Branch)}
	if origin.Commit == "" {
		origin.Commit, _ = git(ctx, top, "for-each-ref", "--count=1", "--format=%(objectname)", remotes+"*/"+wish.Branch)
	}
	if wish.Base != "" {
		origin.Ref = branchRef(ctx, top, wish.Base)
	} else {
		origin.Ref = loggedOrigin(ctx, wish.From.Repository, wish.Branch).Ref
	}
	if origin.Ref != "" && !Contains(ctx, top, origin.Ref, origin.Commit) {
		origin.Holds = builder.HoldsWork
	}
	return origin
}

// branchRef returns the full name of the branch, local or remote, that a revision names. For a tag or a commit it is "".
func branchRef(ctx context.Context, dir, revision string) string {
	ref, err := git(ctx, dir, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision)
	if err != nil || !strings.HasPrefix(ref, heads) && !strings.HasPrefix(ref, remotes) {
		return ""
	}
	return ref
}

// Began returns where the builder of a worktree began, given the time of its spawn.
func (w Worktree) Began(at time.Time) builder.Origin {
	origin := builder.Origin{Commit: w.Base}
	switch {
	case w.Origin != nil:
		origin = *w.Origin
	case w.NewBranch:
		origin.Ref = w.BaseRef
	default:
		// For an existing branch, BaseRef is whatever was checked out, and Base the commit of that.
		origin.Commit = ""
	}
	origin.Branch = w.Branch
	origin.At = at
	return origin
}

// ShortRef returns a branch's name as a user writes it, such as main or origin/main.
func ShortRef(ref string) string {
	if name, local := strings.CutPrefix(ref, heads); local {
		return name
	}
	return strings.TrimPrefix(ref, remotes)
}

// branchName returns the name that a branch has in its own repository: develop for origin/develop.
func branchName(ref string) string {
	if name, remote := strings.CutPrefix(ref, remotes); remote {
		_, name, _ = strings.Cut(name, "/")
		return name
	}
	return strings.TrimPrefix(ref, heads)
}

// loggedOrigin returns where a branch that Muster did not make began, as far as git's logs prove it.
func loggedOrigin(ctx context.Context, repository, branch string) builder.Origin {
	log := reflog(ctx, repository, heads+branch)
	if len(log) == 0 {
		return builder.Origin{}
	}
	first := log[len(log)-1]
	from, created := strings.CutPrefix(first.subject, "branch: Created from ")
	if !created {
		return builder.Origin{}
	}
	origin := builder.Origin{Commit: first.commit, Holds: builder.HoldsBase, At: first.at}
	switch {
	case from == "HEAD":
		origin.Ref = checkedOutAt(ctx, repository, first, branch)
	case CheckBranchName(ShortRef(from)) == nil:
		origin.Ref = cmp.Or(branchRef(ctx, repository, from), from) // it may have been renamed since
	}
	// A copy of a remote's branch began wherever that one did.
	if branchName(origin.Ref) == branch {
		return builder.Origin{}
	}
	return origin
}

// BeganSince reports whether a branch was created at a time or later, as far as git's logs prove it.
func BeganSince(ctx context.Context, repository, branch string, since time.Time) bool {
	log := reflog(ctx, repository, heads+branch)
	return len(log) > 0 && !since.IsZero() && log[len(log)-1].at.Unix() >= since.Unix()
}

// checkedOutAt returns the branch that the main worktree was on when another was created from HEAD, if that stood at the same commit.
func checkedOutAt(ctx context.Context, repository string, creation logEntry, created string) string {
	var found []string
	branch := Branch(repository)
	until := time.Now().AddDate(1, 0, 0)
	for _, entry := range reflog(ctx, repository, "HEAD") {
		then := !entry.at.After(creation.at) && !until.Before(creation.at)
		if then && entry.commit == creation.commit && branch != created && !slices.Contains(found, branch) {
			found = append(found, branch)
		}
		if move, switched := strings.CutPrefix(entry.subject, "checkout: moving from "); switched {
			branch, _, _ = strings.Cut(move, " to ")
		}
		until = entry.at
	}
	// The log counts whole seconds, within which there may have been two.
	if len(found) != 1 || found[0] == "" || IsCommitID(found[0]) {
		return ""
	}
	return heads + found[0]
}
