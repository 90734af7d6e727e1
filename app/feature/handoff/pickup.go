package handoff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// Choice names an incoming handoff. Key is needed only where two have one id.
type Choice struct {
	builder.Ref
	Key string `json:"key,omitempty"`
}

// Find returns the entry that the choice names.
func (c Choice) Find(incoming []builder.Incoming) (builder.Incoming, error) {
	matches := slices.DeleteFunc(slices.Clone(incoming), func(entry builder.Incoming) bool {
		return entry.Ref != c.Ref || c.Key != "" && entry.Key != c.Key
	})
	switch len(matches) {
	case 0:
		return builder.Incoming{}, fmt.Errorf("no builder with the id %q waits for you; `muster incoming` lists those that do", c.ID)
	case 1:
		return matches[0], nil
	}
	return builder.Incoming{}, fmt.Errorf("several handoffs have the id %q; name one by its key: %s from @%s, %s from @%s",
		c.ID, matches[0].Key, matches[0].From, matches[1].Key, matches[1].From)
}

// whoHasIt says what has become of a builder that no longer waits, or is nil if no record has its id.
func (c Choice) whoHasIt(state *store.Store, snapshot builder.Snapshot) error {
	var latest Record
	remotes, _ := seenRemotes(state).All()
	for _, remote := range remotes {
		for _, one := range remote.Records {
			if one.Record.Builder == c.ID && cmp.Or(c.Workspace, remote.Workspace) == remote.Workspace &&
				one.Record.Time.After(latest.Time) {
				latest = one.Record
			}
		}
	}
	if latest.Seq == 0 || latest.State == builder.HandoffOffered && latest.To == snapshot.User {
		return nil
	}
	return fmt.Errorf("%s does not wait for you: %s", c.ID, latest.whoHasIt())
}

// PickupRequest asks for a builder that waits for the user.
type PickupRequest struct {
	Choice
	// As and Branch are other names for it here, for when its own are taken.
	As     string `json:"as,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Agent and Command are what to run instead, as in spawn. To agree to the donor's command is to give it here.
	Agent   string   `json:"agent,omitempty"`
	Command []string `json:"command,omitempty"`
	// Own hosts a builder of Codev's in Muster, though Codev is here.
	Own bool `json:"own,omitempty"`
	// Trust agrees to all that the work would have an agent load or run. It also starts a builder that waits for that.
	Trust bool `json:"trust,omitempty"`
	// FromTerminal gives the agent this process's environment instead of the login shell's.
	FromTerminal bool `json:"fromTerminal,omitempty"`
}

// asItIs reports whether the builder is to keep its host, its id and its agent.
func (r PickupRequest) asItIs() bool { return !r.Own && r.As+r.Agent == "" && len(r.Command) == 0 }

// Pickup makes a waiting builder the user's: it makes the worktree, and starts the agent
// unless the work would have that load something which the user has not trusted.
var Pickup = action.Action[PickupRequest, lifecycle.Outcome]{
	Name:        "pickup",
	Description: "Takes an incoming handoff. A builder whose result has `untrusted` stays stopped, until a pickup with `trust` starts it.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request PickupRequest) (lifecycle.Outcome, error) {
		spawner, err := action.Offering[source.Spawner](host)
		if err != nil {
			return lifecycle.Outcome{}, err
		}
		p := &pickup{host: host, spawner: spawner, request: request, me: snapshot.User}
		if b, isHeld := request.heldBuilder(snapshot); isHeld && request.Trust {
			return p.release(ctx, b.Ref())
		} else if isHeld {
			return lifecycle.Outcome{}, action.Trusted(b)
		}
		entry, err := request.Find(snapshot.Incoming)
		if err != nil {
			return lifecycle.Outcome{}, cmp.Or(request.whoHasIt(host.Store, snapshot), err)
		}
		if err := cmp.Or(builder.CheckID(cmp.Or(request.As, entry.ID)),
			git.CheckBranchName(cmp.Or(request.Branch, entry.Branch))); err != nil {
			return lifecycle.Outcome{}, err
		}
		outcome, err := p.run(ctx, entry)
		// The list may be out of date, or the donor may have taken it back while it was starting.
		checkAll(context.WithoutCancel(ctx), host, []string{entry.Workspace})
		if err != nil {
			return outcome, fmt.Errorf("%s was not picked up: %w", entry.ID, err)
		}
		if outcome.Builder, err = host.Find(ctx, p.ownership.Ref); err == nil && outcome.HandedOffTo != "" {
			err = fmt.Errorf("%s was picked up, but @%s has taken it back since", entry.ID, outcome.HandedOffTo)
		}
		return outcome, err
	},
}

// pickup is one builder's way in.
type pickup struct {
	spawner   source.Spawner
	host      *action.Host
	request   PickupRequest
	me        string
	origin    remote
	ownership ownership
	now       view
	// offer is the record that names the work, the note and the conversation.
	offer Record
	work  *git.Packed
	turns []agent.Turn
	hold  hold
	// warnings are those from before the start.
	warnings []string
}

func (p *pickup) run(ctx context.Context, entry builder.Incoming) (outcome lifecycle.Outcome, err error) {
	// Before the builder's own lock, whose id two pickups may choose differently.
	unlockRecord, err := safefile.Lock(ctx, p.host.Paths.Lock("pickup-"+entry.Key))
	if err != nil {
		return outcome, err
	}
	defer unlockRecord()
	if p.origin, err = remoteOf(ctx, entry.Workspace); err != nil {
		return outcome, err
	}
	existing, unlock, err := p.claim(ctx, entry)
	if err != nil {
		return outcome, err
	}
	defer unlock()
	if err := p.read(ctx); err != nil {
		return outcome, err
	}
	var start func(context.Context) ([]string, error)
	if start, err = p.plan(ctx, existing); err == nil {
		err = p.take(ctx)
	}
	if err != nil {
		return outcome, err
	}
	ctx = context.WithoutCancel(ctx)
	warnings, err := start(ctx)
	outcome.Warnings = slices.Concat(p.warnings, warnings)
	if err != nil {
		return outcome, fmt.Errorf("%w. It is yours, and stays under Incoming until you pick it up again", err)
	}
	remember(p.host.Store, p.ownership.Record.From)
	p.ownership.Work = p.ownership.Record.Work
	return outcome, p.ownership.become(p.host.Store, held)
}

// claim locks the builder's id. It returns the builder if that has been here before, or an earlier pickup got so far.
func (p *pickup) claim(ctx context.Context, entry builder.Incoming) (*builder.Builder, safefile.Unlock, error) {
	notes := ownerships(p.host.Store)
	p.ownership, _ = notes.Get(entry.Key)
	if p.ownership.Key != "" {
		unlock, err := source.LockBuilder(ctx, p.host.Paths, p.ownership.Ref)
		if err != nil {
			return nil, nil, err
		}
		p.ownership, _ = notes.Get(entry.Key)
		existing, err := p.ownedBuilder(ctx)
		if existing != nil {
			return existing, unlock, nil
		}
		unlock()
		if err != nil {
			return nil, nil, err
		}
	}
	ref := builder.Ref{Workspace: entry.Workspace, ID: cmp.Or(p.request.As, entry.ID)}
	p.ownership = ownership{
		Key:    entry.Key,
		Ref:    ref,
		Holder: cmp.Or(p.ownership.Holder, store.NewKey()),
		Record: p.ownership.Record,
		Branch: p.ownership.Branch,
	}
	unlock, err := p.host.ClaimID(ctx, ref)
	if _, taken := errors.AsType[*action.TakenError](err); taken {
		err = fmt.Errorf("you have a builder with the id %q already; pick this one up under another with --as, or clean yours up first",
			ref.ID)
	}
	return nil, unlock, err
}

// ownedBuilder returns the ownership's builder if it is here to be taken up, once what a cut-off attempt left is cleared away.
func (p *pickup) ownedBuilder(ctx context.Context) (*builder.Builder, error) {
	b, absent := p.host.Find(ctx, p.ownership.Ref)
	// Codev names a builder only once it has spawned it.
	if isHere := absent == nil && (p.ownership.isFor(b) || p.ownership.Handle == "" && b.Branch == p.ownership.Branch); !isHere {
		return nil, nil
	}
	if err := git.ForgetHalfMade(p.origin.Repository, b.WorktreePath); err != nil {
		return nil, err
	}
	if b.Unborn {
		return nil, p.undoSpawn(ctx, b)
	}
	return &b, nil
}

// undoSpawn clears away an attempt that was cut off before its agent started. The user may have written in its worktree since.
func (p *pickup) undoSpawn(ctx context.Context, b builder.Builder) error {
	if files, _ := os.ReadDir(b.WorktreePath); len(files) > 0 {
		salvaged, _, err := p.ownership.setAside(ctx, p.host, p.origin, b.WorktreePath)
		if err != nil {
			return err
		}
		p.warnings = append(p.warnings, "the worktree of the attempt that was cut off is in the trash, as "+salvaged)
	}
	return p.spawner.DiscardUnborn(ctx, b.Handle)
}

// read fetches the work, which is the first that is fetched of it.
func (p *pickup) read(ctx context.Context) (err error) {
	if p.now, err = p.origin.read(ctx, p.ownership.Key); err != nil {
		return err
	}
	record := p.now.Record
	switch {
	case p.now.Commit == "":
		return errors.New("its record is no longer on the remote")
	case p.ownership.holds(record) && p.ownership.Stage == held:
		return errors.New("you have picked it up already")
	case !p.ownership.holds(record) && (record.State != builder.HandoffOffered || record.To != p.me):
		return &lostError{record}
	}
	p.offer = record
	if p.work, err = fetchWork(ctx, p.origin, record); err != nil {
		return err
	}
	return p.readTurns(ctx)
}

func (p *pickup) readTurns(ctx context.Context) error {
	record := p.offer
	if !record.Conversation {
		return nil
	}
	content, err := p.origin.ReadFile(ctx, record.Work, conversationFile, maxConversation)
	if err == nil {
		err = json.Unmarshal(content, &p.turns)
	}
	if err != nil {
		return fmt.Errorf("its conversation is malformed (%w); ask @%s to hand it off again", err, record.From)
	}
	return nil
}

// take makes the builder the user's on the remote, unless an earlier attempt has.
func (p *pickup) take(ctx context.Context) error {
	p.ownership.Record = p.now.Record
	if !p.ownership.holds(p.now.Record) {
		// The holder's name must be on disk before the remote can have it.
		if err := p.ownership.become(p.host.Store, away); err != nil {
			return err
		}
		record := p.now.Record.next(builder.HandoffPickedUp, p.ownership.Holder)
		if record.Branch != p.ownership.Branch {
			record.Branch, record.Pushed = p.ownership.Branch, p.now.branch(p.ownership.Branch)
		}
		if err := p.origin.swap(ctx, p.ownership.Key, p.now.stored, record); err != nil {
			return err
		}
		p.ownership.Record = record
	}
	p.ownership.StopDue = false
	return p.ownership.become(p.host.Store, receiving)
}
