package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
)

// stage is what this machine does about a builder that has a record. It is on disk before the remote is asked to agree.
type stage string

const (
	// held: the builder is the user's. The others are steps to or from that, and away.
	held      stage = "held"
	sending   stage = "sending"
	away      stage = "away"
	receiving stage = "receiving"
	// closing: it has been cleaned up here, and the remote has yet to hear.
	closing stage = "closing"
)

// ownership joins a builder of this machine to its record.
type ownership struct {
	Key   string `json:"key"`
	Stage stage  `json:"stance"`
	builder.Ref
	// Handle is the builder's name in its source, which a later builder with the same id does not have.
	Handle string `json:"handle"`
	// Branch is the builder's here, and Work the packed commit that its worktree began as or was last sent as.
	Branch string `json:"branch"`
	Work   string `json:"work,omitempty"`
	// Holder is this machine's name in the record.
	Holder string `json:"holder"`
	// Record is the latest that was seen, and Recipient whom it is being sent to.
	Record    Record `json:"record,omitzero"`
	Recipient string `json:"recipient,omitempty"`
	// StopDue is set from the loss of the builder until its agent has been stopped. After that, a start is somebody's choice.
	StopDue bool `json:"stopDue,omitempty"`
	// Untrusted is set while Work has files that the user has yet to trust.
	Untrusted bool `json:"untrusted,omitempty"`
	// Replacing is set while the worktree is being made anew.
	Replacing bool `json:"replacing,omitempty"`
	// Checked names the branch's and the base's commits when they were last found not to be merged.
	Checked string `json:"checked,omitempty"`
}

func ownerships(state *store.Store) store.Notes[ownership] {
	return store.NotesOf[ownership](state, "handoffs")
}

func (t *ownership) become(state *store.Store, next stage) error {
	t.Stage = next
	return ownerships(state).Put(t.Key, *t)
}

func (t ownership) isFor(b builder.Builder) bool {
	return t.Handle == b.Handle && t.Workspace == b.Workspace && t.Stage != closing
}

// ownershipOf returns a builder's ownership. If it has none, the Key is empty.
func ownershipOf(state *store.Store, b builder.Builder) ownership {
	all, _ := ownerships(state).All() // a damaged one is among the snapshot's problems
	for _, t := range all {
		if t.isFor(b) {
			return t
		}
	}
	return ownership{}
}

// holds reports whether a record gives the builder to this machine.
func (t ownership) holds(record Record) bool { return record.Holder == t.Holder }

// after returns the ownership once it has seen the remote's record, which may be none. It is pure.
func (t ownership) after(now stored) ownership {
	known := now.Commit != "" && now.Skipped == ""
	switch {
	case now.Commit == "" && t.Stage == sending:
		t.Stage = held
	case !known, now.Record.Seq < t.Record.Seq:
	case t.holds(now.Record):
		t.Record = now.Record
		switch t.Stage {
		case sending:
			t.Stage = held
		case away:
			t.Stage = receiving // a take-back that arrived though it seemed to fail
		}
	case t.Stage == closing:
		t.Record = now.Record
	default:
		t.Record = now.Record
		t.StopDue = t.StopDue || t.Stage != away
		t.Stage = away
	}
	return t
}

// user returns the user's name, or says how to set it.
func user(ctx context.Context, host *action.Host, workspace string) (string, error) {
	conf, err := host.Config()
	if err != nil {
		return "", err
	}
	if conf.User == "" {
		return "", fmt.Errorf("handoffs need your name among your teammates; add user = %q to %s, or set it in Settings",
			cmp.Or(suggestName(ctx, workspace), "your-name"), host.Paths.ConfigFile())
	}
	name, err := Name(conf.User)
	if err != nil {
		return "", fmt.Errorf("user in %s: %w", host.Paths.ConfigFile(), err)
	}
	return name, nil
}

// stopAgent ends the agent and the dev server of a locked builder that is no longer the user's.
func (t *ownership) stopAgent(ctx context.Context, host *action.Host, b builder.Builder, from source.Source) error {
	ctx = context.WithoutCancel(ctx)
	if err := errors.Join(from.Stop(ctx, b), host.StopDev(ctx, b)); err != nil {
		return fmt.Errorf("the agent of %s could not be stopped: %w", b.ID, err)
	}
	_ = host.MarkRead(ctx, b) // it is somebody else's to read
	t.StopDue = false
	return t.become(host.Store, t.Stage)
}
