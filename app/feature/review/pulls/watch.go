package pulls

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/tool/git"
)

// networkReturns is how long after waking the network is taken to be back.
const networkReturns = 5 * time.Second

// Watch asks the forges until ctx ends: while a pull request is open, and once after each turn of a builder whose work is pushed.
// With neither, it starts no process and has no timer.
func Watch(ctx context.Context, host *action.Host, machine action.Machine) error {
	var latest live.Latest
	bell := watch.NewBell()
	go func() {
		_ = machine.Watch(ctx, func(snapshot builder.Snapshot) {
			latest.Replace(&snapshot)
			bell.Ring()
		})
	}()
	// due is true once a forge may be worth asking though no builder has changed.
	var due atomic.Bool
	ring := func() {
		due.Store(true)
		bell.Ring()
	}
	alarms := watch.NewAlarms(ctx, ring)
	defer alarms.Close()
	go watch.AfterWakings(ctx, networkReturns, ring)
	var seen memory
	for bell.Await(ctx, 100*time.Millisecond) {
		snapshot, _ := latest.Get()
		if changed := snapshot != nil && seen.see(*snapshot); due.Swap(false) || changed {
			alarms.At(askDue(ctx, host, seen.byRepository(), false))
		}
	}
	return nil
}

// sign is all of a builder that tells whether its forge is worth asking.
type sign struct {
	handle, branch string
	open, missing  bool
	rested         time.Time
}

func signOf(b builder.Builder) sign {
	return sign{handle: b.Handle, branch: b.Branch, open: b.Pull.IsOpen(), missing: b.WorktreeMissing, rested: b.LastActivity.UTC()}
}

// memory follows the builders, so that one's turn costs only its own reading. Its zero value is ready.
type memory struct {
	rows builder.Follower
	// signs and worth are by handle. worth has the builders that are worth asking about.
	signs map[string]sign
	worth map[string]candidate
}

// see takes in a snapshot, and reports whether it may have made a forge due.
func (m *memory) see(snapshot builder.Snapshot) (news bool) {
	changed, everyone := m.rows.Next(snapshot)
	signs, worth := m.signs, m.worth
	if everyone {
		m.signs = map[string]sign{}
		m.worth = map[string]candidate{}
	}
	for _, b := range changed {
		c, was := worth[b.Handle]
		now := signOf(b)
		// What a turn pushes is looked for once that is over.
		if b.Status == builder.Working {
			now.rested = signs[b.Handle].rested
		}
		moved := signs[b.Handle] != now
		if moved {
			c, _ = candidateOf(b)
		}
		c.Builder = b
		m.signs[b.Handle] = now
		delete(m.worth, b.Handle)
		is := c.repository != "" && c.worthAsking()
		if is {
			m.worth[b.Handle] = c
		}
		news = news || moved && (was || is)
	}
	return news || len(worth) != len(m.worth)
}

func (m *memory) byRepository() map[string][]candidate {
	all := map[string][]candidate{}
	for _, handle := range slices.Sorted(maps.Keys(m.worth)) {
		c := m.worth[handle]
		all[c.repository] = append(all[c.repository], c)
	}
	return all
}

// candidatesAmong returns, by repository, those of some builders that are worth asking about.
func candidatesAmong(builders []builder.Builder) map[string][]candidate {
	all := map[string][]candidate{}
	for _, b := range builders {
		if c, can := candidateOf(b); can && c.worthAsking() {
			all[c.repository] = append(all[c.repository], c)
		}
	}
	return all
}

// askDue asks the forges that are due, and returns when the next is. looked says that the user wants to know.
func askDue(ctx context.Context, host *action.Host, byRepository map[string][]candidate, looked bool) (next time.Time) {
	for repository, candidates := range byRepository {
		if due := dueOf(answerFor(host.Store, repository), candidates, looked); !due.IsZero() && !due.After(time.Now()) {
			if err := ask(ctx, host, repository, candidates); err != nil && ctx.Err() == nil {
				slog.Info("pull requests were not read", "repository", repository, "error", err)
			}
		}
		if due := dueOf(answerFor(host.Store, repository), candidates, false); !due.IsZero() {
			// On a full disk the answer is not kept, and it would seem due at once.
			next = builder.Sooner(next, slices.MaxFunc([]time.Time{due, time.Now().Add(afterTurn)}, time.Time.Compare))
		}
	}
	return next
}

func dueOf(known answer, candidates []candidate, looked bool) time.Time {
	open := false
	stirred := looked && time.Since(known.Asked) > soonest
	for _, c := range candidates {
		pull := known.Pulls[c.Handle]
		open = open || pull.IsOpen()
		// With no pull request, a forge that does not answer is tried again only after another turn.
		stirred = stirred || c.stirred(known) && (known.Fault == "" || c.LastActivity.After(known.Asked))
	}
	return known.due(open, stirred, time.Now())
}

// Glance asks the forges of some builders, if they have not just been asked. Each question is for all of a snapshot's builders there.
func Glance(ctx context.Context, host *action.Host, snapshot builder.Snapshot, at []builder.Builder) {
	looked := candidatesAmong(at)
	if len(looked) == 0 {
		return
	}
	all := candidatesAmong(snapshot.Builders)
	maps.DeleteFunc(all, func(repository string, _ []candidate) bool { return looked[repository] == nil })
	askDue(ctx, host, all, true)
}

// Refresh is for a listing. It asks the forges that are due, so that pull requests are known with no tray too.
var Refresh = action.Action[action.None, action.None]{
	Name:        "refresh-pull-requests",
	Description: "Asks the forges about the builders whose work is pushed, unless they have just been asked.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, _ action.None) (action.None, error) {
		askDue(ctx, host, candidatesAmong(snapshot.Builders), true)
		return action.None{}, nil
	},
}

// Show asks the forge now, and returns a builder's pull request. If the forge does not answer, that is the last one known.
var Show = action.Action[builder.Ref, builder.PullRequest]{
	Name:        "pull-request",
	Description: "Asks the forge, and returns a builder's pull request. With no answer, it returns the last one, and `stale` says why.",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.OwnWorktree)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (builder.PullRequest, error) {
		own, can := candidateOf(s.Builder)
		if !can {
			return builder.PullRequest{}, noPullRequest(ref)
		}
		// A push leaves no trace in some repositories.
		if remote, err := (git.Pair{Repository: own.repository, Branch: own.Branch}).PushRemote(ctx); err == nil && len(own.heads) == 0 {
			own.heads = []git.Head{{Remote: remote, Branch: own.Branch}}
		}
		others := slices.DeleteFunc(candidatesAmong(s.Snapshot.Builders)[own.repository],
			func(c candidate) bool { return c.Ref() == ref })
		fault := ask(ctx, host, own.repository, append(others, own))
		b, err := host.Find(ctx, ref)
		switch {
		case err != nil:
			return builder.PullRequest{}, err
		case b.Pull != nil:
			return b.Pull.PullRequest, nil
		case fault != nil:
			return builder.PullRequest{}, fmt.Errorf("whether %s has a pull request is not known: %w", ref.ID, fault)
		}
		return builder.PullRequest{}, noPullRequest(ref)
	}),
}

func noPullRequest(ref builder.Ref) error {
	return action.Refuse(action.CodeNothingToDo, "it has no pull request", "%s has no pull request; `muster finish %[1]s --pr` opens one",
		ref.ID)
}
