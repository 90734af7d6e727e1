package machine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/filetree"
	"github.com/muster-app/muster/app/finish"
	"github.com/muster-app/muster/app/handoff"
	"github.com/muster-app/muster/app/inspect"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/source"
)

// Do implements action.Machine. It takes a request to the machine that the request names.
func (f *Fleet) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	machine, request, err := addressOf(request)
	if err != nil {
		return nil, err
	}
	switch {
	case name == recovery.Recover.Name:
		return f.recover(ctx, machine, request)
	case name == finish.CleanupMerged.Name:
		return f.cleanupMerged(ctx, machine, request)
	case name == recovery.Cancel.Name && machine == "":
		for _, l := range f.current() {
			if slices.ContainsFunc(l.view(false).Revives, func(revive builder.Revive) bool { return revive.State.Pending() }) {
				go func() { _, _ = l.do(context.WithoutCancel(ctx), name, request) }() // what was not called off shows in the snapshot
			}
		}
	case machine == "":
	case showsTerminal(name):
		return f.terminal(ctx, machine, name, request)
	case slices.Contains([]string{inspect.Open.Name, handoff.OpenIssue.Name, filetree.Edit.Name, filetree.Reveal.Name}, name):
		return nil, fmt.Errorf("that would open on the desktop of %s; open a terminal there instead", machine)
	}
	return f.doOn(ctx, machine, name, request)
}

// addressOf takes the machine's name out of a request.
func addressOf(request json.RawMessage) (machine string, rest json.RawMessage, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(request, &fields) != nil || fields[action.MachineField] == nil {
		return "", request, nil //nolint:nilerr // the action says what is wrong with it
	}
	if err := json.Unmarshal(fields[action.MachineField], &machine); err != nil {
		return "", nil, fmt.Errorf("the request's machine must be a name: %w", err)
	}
	if delete(fields, action.MachineField); builder.Elsewhere(machine) != "" {
		// The terminal that asks is not the one that the connection's process has.
		delete(fields, "fromTerminal")
	}
	rest, err = json.Marshal(fields)
	return builder.Elsewhere(machine), rest, err
}

func (f *Fleet) doOn(ctx context.Context, machine, name string, request json.RawMessage) (json.RawMessage, error) {
	if machine == "" {
		return f.local.Do(ctx, name, request)
	}
	l, err := f.link(machine)
	if err != nil {
		return nil, err
	}
	if tray := f.runningTray(); tray != nil {
		if request, err = action.Address(request, machine); err != nil {
			return nil, err
		}
		return tray.Do(ctx, name, request)
	}
	reply, err := l.do(ctx, name, request)
	if err == nil && l.keeper == nil {
		l.look(ctx, false) // with no stream, nothing else would bring its last known rows up to date
	}
	return reply, err
}

// direct is one machine, with no routing.
type direct struct {
	*Fleet
	machine string
}

func (d direct) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	return d.doOn(ctx, d.machine, name, request)
}

// spread does work on each builder's machine, all at once, with the builders as that machine names them.
func (f *Fleet) spread(usual string, refs []builder.Ref, work func(on direct, refs []builder.Ref)) {
	shares := map[string][]builder.Ref{}
	for i := range refs {
		refs[i].Machine = builder.Elsewhere(cmp.Or(refs[i].Machine, usual))
		shares[refs[i].Machine] = append(shares[refs[i].Machine], builder.Ref{Workspace: refs[i].Workspace, ID: refs[i].ID})
	}
	var working sync.WaitGroup
	for machine, share := range shares {
		working.Go(func() { work(direct{f, machine}, share) })
	}
	working.Wait()
}

func allLocal(usual string, refs []builder.Ref) bool {
	return usual == "" && !slices.ContainsFunc(refs, func(ref builder.Ref) bool { return ref.Machine != "" })
}

// recover has one result for each builder that was named. A machine that is lost fails only its own.
func (f *Fleet) recover(ctx context.Context, usual string, encoded json.RawMessage) (json.RawMessage, error) {
	request, err := recovery.Recover.Decode(encoded)
	if err != nil || allLocal(usual, request.Builders) {
		return f.local.Do(ctx, recovery.Recover.Name, encoded)
	}
	if request.Conversation != "" && len(request.Builders) != 1 {
		return nil, recovery.Recover.Check(builder.Snapshot{}, request)
	}
	if request.MaxAgeDays == nil {
		// The offer was made by this machine's limit.
		request.MaxAgeDays = new(float64(f.config().MaxAgeDays))
	}
	var mu sync.Mutex // guards outcomes
	outcomes := map[builder.Ref]builder.Revive{}
	f.spread(usual, request.Builders, func(on direct, refs []builder.Ref) {
		share := request
		share.Builders = refs
		results, err := recovery.Recover.Do(ctx, on, share)
		mu.Lock()
		defer mu.Unlock()
		for _, ref := range refs {
			ref.Machine = on.machine
			outcome := builder.Revive{Ref: ref, State: builder.Failed, At: time.Now(), Error: fmt.Sprint(cmp.Or(err, fmt.Errorf("%s gave no result for it", on.machine)))}
			if i := slices.IndexFunc(results.Results, func(result builder.Revive) bool { return result.Ref == ref }); i >= 0 {
				outcome = results.Results[i]
			}
			outcomes[ref] = outcome
		}
	})
	all := recovery.Results{Results: []builder.Revive{}}
	for _, ref := range request.Builders {
		if outcome, first := outcomes[ref]; first {
			all.Results = append(all.Results, outcome)
			delete(outcomes, ref)
		}
	}
	return json.Marshal(all)
}

func (f *Fleet) cleanupMerged(ctx context.Context, usual string, encoded json.RawMessage) (json.RawMessage, error) {
	batch, err := finish.CleanupMerged.Decode(encoded)
	if err != nil || allLocal(usual, batch.Builders) {
		return f.local.Do(ctx, finish.CleanupMerged.Name, encoded)
	}
	var mu sync.Mutex // guards all
	all := finish.Swept{Cleaned: []source.Cleanup{}, Kept: []string{}}
	f.spread(usual, batch.Builders, func(on direct, refs []builder.Ref) {
		swept, err := finish.CleanupMerged.Do(ctx, on, finish.Batch{Builders: refs})
		mu.Lock()
		defer mu.Unlock()
		if all.Cleaned, all.Kept = append(all.Cleaned, swept.Cleaned...), append(all.Kept, swept.Kept...); err != nil {
			all.Kept = append(all.Kept, err.Error())
		}
	})
	return json.Marshal(all)
}

// scoped is a fleet whose requests go to one machine, unless that is "".
type scoped struct {
	*Fleet
	machine string
}

// On returns the fleet as a command with --machine uses it.
func (f *Fleet) On(machine string) action.Machine { return scoped{f, machine} }

func (s scoped) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	request, err := action.Address(request, s.machine)
	if err != nil {
		return nil, err
	}
	return s.Fleet.Do(ctx, name, request)
}
