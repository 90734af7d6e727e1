package handoff

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
)

// Overlay returns the live.Overlay that adds handoffs to a snapshot. It asks no remote.
func Overlay(state *store.Store) live.Overlay {
	return func(_ context.Context, query source.Query, snapshot *builder.Snapshot, wake *watch.Triggers) live.Mark {
		all, faults := ownerships(state).All()
		waiting, _ := queue(state).All() // a damaged one has lapsed
		byHandle := map[string]ownership{}
		for _, t := range all {
			if t.Stage != closing {
				byHandle[t.Handle] = t
			}
		}
		// was is the builder's last row, if nothing has outdated that.
		mark := func(b, was *builder.Builder, wake *watch.Triggers) {
			// A hold comes with a pickup, which has an ownership, or with a new record.
			if was == nil || len(was.Untrusted) > 0 || byHandle[b.Handle].Key != "" {
				b.Untrusted = byHandle[b.Handle].holdOf(b.WorktreePath).Files
			}
			if t := byHandle[b.Handle]; t.Key != "" && t.isFor(*b) {
				t.mark(b)
			}
			if q, isQueued := waiting[b.Handle]; isQueued && b.HandedOffTo == "" {
				q.mark(b, wake)
			}
		}
		for i := range snapshot.Builders {
			b := &snapshot.Builders[i]
			mark(b, query.Unchanged[b.Handle], wake)
			snapshot.Problems = append(snapshot.Problems, byHandle[b.Handle].findIntruder(b, snapshot.Builders)...)
		}
		for _, fault := range faults {
			snapshot.Problems = append(snapshot.Problems, builder.Problem{Source: "handoff", Message: fault})
		}
		*snapshot = addInbox(state, query.Config, *snapshot)
		return func(_ context.Context, b *builder.Builder) {
			if b.Role != builder.RoleArchitect {
				mark(b, nil, &watch.Triggers{})
			}
		}
	}
}

func (q queued) mark(b *builder.Builder, wake *watch.Triggers) {
	to, _ := Name(q.Request.To)
	handoff := &builder.Handoff{
		State:  builder.HandoffQueued,
		To:     to,
		Note:   q.Request.Note,
		Error:  q.Error,
		Change: fmt.Sprint(q.Waiter.PID, "-", q.Waiter.Start),
	}
	if alive, _ := q.Waiter.Alive(); alive && q.Error == "" {
		wake.Processes = append(wake.Processes, q.Waiter)
	} else {
		handoff.State = builder.HandoffFailed
		handoff.Error = cmp.Or(q.Error, "the wait for the end of its turn was cut off")
	}
	b.Handoff = handoff
}

// mark shows an ownership on its builder.
func (t ownership) mark(b *builder.Builder) {
	r := t.Record
	if b.Origin.Ref == "" { // Codev keeps no base for a builder that was picked up
		b.Origin.Ref = r.Base
		b.Base = r.Base
	}
	handoff := &builder.Handoff{State: r.State, From: r.From, To: r.To, Note: r.Note, Change: r.Nonce}
	switch {
	case t.Stage == sending:
		handoff.State = builder.HandoffUnsettled
		handoff.To = t.Recipient
		b.HandedOffTo = t.Recipient
	case t.Stage == receiving && t.Work != "":
		handoff.State = builder.HandoffUnsettled
		b.HandedOffTo = r.From
	case t.Stage == receiving, t.Stage == held && r.State == builder.HandoffPickedUp:
		handoff.State = builder.HandoffReceived
	case t.Stage == held:
		return
	case r.State != builder.HandoffClosed:
		b.HandedOffTo = r.To
		b.Unread = false
	}
	b.Handoff = handoff
	if b.Unborn {
		// A cleanup would close the handoff, with the teammate's work not yet here.
		b.Problem = "its pickup was cut off; `muster pickup " + r.Builder + "` completes it"
	}
}

// IntruderProblem is the source of the warning that a teammate's builder is running here.
const IntruderProblem = "intruder"

func (t ownership) findIntruder(b *builder.Builder, all []builder.Builder) []builder.Problem {
	if t.Stage != away || b.HandedOffTo == "" || t.StopDue {
		return nil
	}
	for _, other := range all {
		if other.Status.Running() && safefile.Within(other.WorktreePath, b.WorktreePath) {
			b.Handoff.Intruder = other.ID
			return []builder.Problem{{Source: IntruderProblem, Message: fmt.Sprintf("%s is owned by @%s, but an agent is running in its "+
				"worktree; stop it (`muster stop %s`), or take it back (`muster takeback %[1]s`)", b.ID, b.HandedOffTo, other.ID)}}
		}
	}
	return nil
}

// addInbox returns a snapshot with what waits for the user, as the remotes last told it.
func addInbox(state *store.Store, conf config.Config, snapshot builder.Snapshot) builder.Snapshot {
	snapshot.Incoming = []builder.Incoming{}
	snapshot.RemoteFaults = []builder.RemoteFault{}
	snapshot.User, _ = Name(conf.User)
	if snapshot.User == "" {
		return snapshot
	}
	own, _ := ownerships(state).All()
	remotes, _ := seenRemotes(state).All() // a damaged one is read again at the next check
	for _, t := range own {
		// A pickup that was cut off is the user's already, and still to be picked up.
		if t.Stage == receiving && t.Record.State == builder.HandoffPickedUp {
			snapshot.Incoming = append(snapshot.Incoming, t.Record.incoming(conf, t.Workspace, t.Key))
		}
	}
	for _, workspace := range snapshot.Known() {
		remote := remotes[config.ShortHash(workspace)]
		if remote.Fault != "" {
			snapshot.RemoteFaults = append(snapshot.RemoteFaults,
				builder.RemoteFault{Workspace: workspace, Message: remote.Fault, Unreachable: true})
		}
		for _, key := range slices.Sorted(maps.Keys(remote.Records)) {
			switch one := remote.Records[key]; {
			case one.Skipped != "":
				message := fmt.Sprintf("the record %s was skipped: %s", builder.Shorten(builder.OneLine(recordRefs+key), 100),
					builder.OneLine(one.Skipped))
				snapshot.RemoteFaults = append(snapshot.RemoteFaults, builder.RemoteFault{Workspace: workspace, Message: message})
			case one.Record.State == builder.HandoffOffered && one.Record.To == snapshot.User && one.Record.Seq >= own[key].Record.Seq:
				snapshot.Incoming = append(snapshot.Incoming, one.Record.incoming(conf, workspace, key))
			}
		}
	}
	slices.SortStableFunc(snapshot.Incoming, func(a, b builder.Incoming) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Key, b.Key))
	})
	return snapshot
}

func (r Record) incoming(conf config.Config, workspace, key string) builder.Incoming {
	entry := builder.Incoming{
		Ref: builder.Ref{Workspace: workspace, ID: r.Builder}, From: r.From, Note: r.Note, Key: key, Change: r.Nonce, At: r.Time,
		Title: r.Title, Agent: r.Agent, Branch: r.Branch, Issue: r.Issue, Conversation: r.Conversation,
		Begun: r.State != builder.HandoffOffered,
	}
	if !r.runsKnownAgent(conf) {
		entry.Command = r.Command
	}
	return entry
}

// runsKnownAgent reports whether the user has settings of their own for the record's agent.
func (r Record) runsKnownAgent(conf config.Config) bool {
	_, declared := conf.Agents[r.Agent]
	_, builtIn := agent.BuiltIn(r.Agent)
	return declared || builtIn && len(r.Command) == 0
}
