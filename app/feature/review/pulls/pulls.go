// Package pulls follows the builders' pull requests: it asks the forge once for each repository, and keeps the last answer.
package pulls

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/gh"
	"github.com/muster-app/muster/app/tool/git"
)

// answer is what the forge last said of one repository.
type answer struct {
	// Forge is the repository there, as gh chose it while the remotes were as Remotes sums them up.
	Forge   gh.Repository `json:"forge"`
	Remotes string        `json:"remotes"`
	// Fault is why the last question had no answer.
	Fault string `json:"fault,omitempty"`
	schedule
	// Pulls are by the builders' handles.
	Pulls map[string]builder.Pull `json:"pulls"`
	// Settled names the news that the user has dealt with, by the same.
	Settled map[string][]string `json:"settled"`
	// Covered has, for each builder that was asked about, its last activity before that.
	Covered map[string]time.Time `json:"covered"`
}

func answers(state *store.Store) store.Notes[answer] { return store.NotesOf[answer](state, "pulls") }

// answerFor returns a repository's. A damaged one is asked for again.
func answerFor(state *store.Store, repository string) answer {
	known, _ := answers(state).Get(config.ShortHash(repository))
	if known.Pulls == nil || known.Settled == nil || known.Covered == nil {
		return answer{Pulls: map[string]builder.Pull{}, Settled: map[string][]string{}, Covered: map[string]time.Time{}}
	}
	return known
}

// change changes a repository's answer, while no other process does.
func change(ctx context.Context, host *action.Host, repository string, edit func(*answer)) error {
	key := config.ShortHash(repository)
	unlock, err := safefile.Lock(ctx, host.Paths.Lock("pulls-"+key))
	if err != nil {
		return err
	}
	defer unlock()
	known := answerFor(host.Store, repository)
	edit(&known)
	return answers(host.Store).Put(key, known)
}

// Overlay returns the live.Overlay that gives builders their pull requests. It asks no forge.
func Overlay(state *store.Store) live.Overlay {
	return func(ctx context.Context, _ source.Query, snapshot *builder.Snapshot, _ *watch.Triggers) live.Mark {
		all, _ := answers(state).All() // a damaged one is asked for again
		byHandle := map[string]*builder.Pull{}
		// The latest counts, where a repository has moved.
		for _, known := range slices.SortedFunc(maps.Values(all), func(a, b answer) int { return a.Asked.Compare(b.Asked) }) {
			for handle, pull := range known.Pulls {
				pull.Stale = known.Fault
				pull.News = slices.DeleteFunc(pull.News, func(news builder.PullNews) bool {
					return slices.Contains(known.Settled[handle], news.Name)
				})
				byHandle[handle] = &pull
			}
		}
		mark := live.Mark(func(_ context.Context, b *builder.Builder) { b.Pull = byHandle[b.Handle] })
		return mark.Each(ctx, snapshot.Builders)
	}
}

// Settle takes some of the news of a builder's pull request out of the inbox.
func Settle(ctx context.Context, host *action.Host, b builder.Builder, dealtWith []builder.PullNews) error {
	repository, err := git.RepositoryOf(b)
	if err != nil {
		return err
	}
	return change(ctx, host, repository, func(known *answer) {
		const most = 20
		names := known.Settled[b.Handle]
		for _, news := range dealtWith {
			names = append(names, news.Name)
		}
		known.Settled[b.Handle] = names[max(0, len(names)-most):]
	})
}

// Note keeps a pull request that Muster has just opened or pushed to.
func Note(ctx context.Context, host *action.Host, b builder.Builder, repository, branch string, opened gh.Opened) error {
	return change(ctx, host, repository, func(known *answer) {
		now := time.Now()
		known.Fault = ""
		known.schedule = schedule{Asked: now, Pause: soonest}
		if known.Pulls[b.Handle].Number != opened.Number {
			known.Pulls[b.Handle] = builder.Pull{Branch: branch, PullRequest: builder.PullRequest{
				Number: opened.Number, URL: opened.URL, State: builder.PullOpen, Checks: builder.NoChecks, Review: builder.NoReviewer,
				AsOf: now,
			}}
		}
	})
}
