package pulls

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/gh"
	"github.com/muster-app/muster/app/tool/git"
)

// patience is how long a question that the user has not asked may take.
const patience = 45 * time.Second

// candidate is a builder that has a pull request, or may have.
type candidate struct {
	builder.Builder
	repository string
	// heads are where its work has been pushed.
	heads []git.Head
}

// candidateOf starts no process. It is false for a builder that cannot have a pull request.
func candidateOf(b builder.Builder) (candidate, bool) {
	if b.SharedFolder || b.WorktreeMissing || b.Branch == "" || b.HandedOffTo != "" {
		return candidate{}, false
	}
	repository, err := git.RepositoryOf(b)
	if err != nil {
		return candidate{}, false
	}
	// A push of the base has the work of a builder that is merged.
	heads := slices.DeleteFunc(git.PushedAs(b.WorktreePath, b.Branch, b.Origin.At), func(head git.Head) bool {
		return head.Branch == b.Base || head.Remote+"/"+head.Branch == b.Base
	})
	return candidate{Builder: b, repository: repository, heads: heads}, true
}

// worthAsking reports whether the forge may have something to say of it.
func (c candidate) worthAsking() bool { return c.Pull.IsOpen() || len(c.heads) > 0 }

// question is one part of a request to the forge.
type question struct {
	of    candidate
	owner string
	gh.Wanted
}

func questionsFor(ctx context.Context, candidates []candidate) (questions []question) {
	owners := map[string]string{}
	for _, c := range candidates {
		if c.Pull.IsOpen() {
			questions = append(questions, question{of: c, Wanted: gh.Wanted{Number: c.Pull.Number}})
			continue
		}
		for _, head := range c.heads {
			if _, known := owners[head.Remote]; !known {
				owners[head.Remote] = gh.OwnerOf(git.PushAddress(ctx, c.repository, head.Remote))
			}
			// A remote that is a folder has no forge.
			if owner := owners[head.Remote]; owner != "" {
				questions = append(questions, question{of: c, owner: owner, Wanted: gh.Wanted{Branch: head.Branch}})
			}
		}
	}
	return questions
}

// isOwn tells the builder's pull request from that of another fork's branch, and from an old one of a branch with the same name.
func (q question) isOwn(pull gh.PullRequest) bool {
	if q.Number != 0 || q.of.Pull != nil && q.of.Pull.Number == pull.Number {
		return true
	}
	return strings.EqualFold(pull.HeadRepositoryOwner.Login, q.owner) &&
		(pull.State == "OPEN" || !pull.CreatedAt.Before(q.of.Origin.At.Truncate(time.Second)))
}

// forgeOf returns gh with the repository that it stands for, which is asked for only when the remotes have changed.
func forgeOf(ctx context.Context, known *answer, repository string) (gh.GH, error) {
	forge, err := gh.Find(ctx, repository)
	if remotes := git.RemoteSettings(ctx, repository); err == nil && (known.Forge.Host == "" || known.Remotes != remotes) {
		var found gh.Repository
		if found, err = forge.Repository(ctx); err == nil {
			known.Forge = found
			known.Remotes = remotes
		}
	}
	return forge, err
}

// ask asks about all the candidates of one repository at once, and keeps the answer.
func ask(ctx context.Context, host *action.Host, repository string, candidates []candidate) error {
	asking, cancel := context.WithTimeout(git.Background(ctx), patience)
	defer cancel()
	before := answerFor(host.Store, repository)
	found, limit, fault := find(asking, &before, repository, questionsFor(asking, candidates))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := change(ctx, host, repository, func(known *answer) {
		known.Forge = before.Forge
		known.Remotes = before.Remotes
		got := outcome{failed: fault != nil, limit: limit}
		known.Fault = ""
		if fault != nil {
			known.Fault = fault.Error()
		}
		now := time.Now()
		for _, c := range candidates {
			if fault == nil {
				got.changed = got.changed || c.stirred(*known)
				known.Covered[c.Handle] = c.LastActivity
			}
		}
		for handle, pull := range found {
			got.changed = known.take(handle, pull, now) || got.changed
			got.checking = got.checking || pull.State == "OPEN" && known.Pulls[handle].Checks == builder.ChecksPending
		}
		known.forgetOld(now)
		known.schedule = known.after(got, now)
	})
	return cmp.Or(fault, err)
}

// find returns the pull request of each builder that has one, by its handle.
func find(ctx context.Context, known *answer, repository string, questions []question) (map[string]gh.PullRequest, gh.Limit, error) {
	if len(questions) == 0 {
		return nil, gh.Limit{}, nil
	}
	forge, err := forgeOf(ctx, known, repository)
	if err != nil {
		return nil, gh.Limit{}, err
	}
	wanted := make([]gh.Wanted, len(questions))
	for i, q := range questions {
		wanted[i] = q.Wanted
	}
	lists, limit, err := forge.PullRequests(ctx, known.Forge, wanted)
	found := map[string]gh.PullRequest{}
	for i, list := range lists {
		for _, pull := range list {
			// An open one comes before any other, and then the newest.
			best, has := found[questions[i].of.Handle]
			if questions[i].isOwn(pull) && (!has || best.State != "OPEN" && (pull.State == "OPEN" || pull.Number > best.Number)) {
				found[questions[i].of.Handle] = pull
			}
		}
	}
	return found, limit, err
}

// stirred reports whether the builder has ended a turn since it was last asked about.
func (c candidate) stirred(known answer) bool {
	covered, asked := known.Covered[c.Handle]
	return !asked || c.Status != builder.Working && c.LastActivity.After(covered)
}

// take keeps a builder's pull request, and reports whether it has changed.
func (a *answer) take(handle string, found gh.PullRequest, now time.Time) (changed bool) {
	was := a.Pulls[handle]
	pull := pullOf(found, now)
	for i, news := range pull.News {
		if at := slices.IndexFunc(was.News, func(old builder.PullNews) bool { return old.Name == news.Name }); at >= 0 {
			pull.News[i].Since = was.News[at].Since
		}
	}
	a.Pulls[handle] = pull
	was.AsOf = now
	return !reflect.DeepEqual(was, pull)
}

// forgetOld drops the builders that have not been asked about for so long that they must have gone.
func (a *answer) forgetOld(now time.Time) {
	const life = 180 * 24 * time.Hour
	maps.DeleteFunc(a.Covered, func(_ string, active time.Time) bool { return !active.IsZero() && now.Sub(active) > 2*life })
	for handle, pull := range a.Pulls {
		if now.Sub(pull.AsOf) > life {
			delete(a.Pulls, handle)
			delete(a.Settled, handle)
		}
	}
}
