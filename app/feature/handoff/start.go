package handoff

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// starter makes a builder that is the user's now run here.
type starter = func(context.Context) (warnings []string, err error)

// plan checks all that can be checked before the builder changes hands, and chooses how it starts.
func (p *pickup) plan(ctx context.Context, existing *builder.Builder) (starter, error) {
	if existing != nil {
		start := func(ctx context.Context) ([]string, error) { return p.startAgain(ctx, *existing, false) }
		return start, p.inspect(ctx, inspection{})
	}
	record := p.offer
	branch := cmp.Or(p.request.Branch, record.Branch)
	// An earlier attempt may have made it.
	if tip := git.Tip(ctx, p.origin.Repository, branch); tip != "" && (branch != p.ownership.Branch || tip != record.Commit) {
		return nil, fmt.Errorf("you have a branch %q already; pick this one up on another with --branch, or rename yours", branch)
	}
	p.ownership.Branch = branch
	protocols, absent := action.Offering[source.ProtocolSpawner](p.host)
	inCodev := p.request.asItIs() && absent == nil &&
		protocols.IDFor(ctx, p.ownership.Workspace, record.Protocol, record.Issue) == p.ownership.ID
	if inCodev {
		if err := p.inspect(ctx, inspection{inCodev: true}); err != nil || !p.hold.holds() {
			return func(ctx context.Context) ([]string, error) { return p.startInCodev(ctx, protocols) }, err
		}
	}
	// Codev cannot make a worktree without starting an agent in it, so a held builder waits as Muster's own.
	plan, err := p.planAgent(ctx)
	if err == nil && !inCodev {
		err = p.inspect(ctx, inspection{command: slices.Concat(plan.Agent.Program, plan.Agent.Flags)})
	}
	p.ownership.Handle = store.NewKey()
	return func(ctx context.Context) ([]string, error) { return p.startOwn(ctx, plan) }, err
}

// inspect settles whether the builder must wait for the user's trust.
func (p *pickup) inspect(ctx context.Context, in inspection) (err error) {
	if p.request.Trust {
		return nil
	}
	in.ownership = p.ownership
	in.origin = p.origin
	in.record = p.offer
	in.arrival = arrival{work: p.work}
	p.hold, err = in.hold(ctx)
	p.hold.Offer = &p.offer
	p.hold.InCodev = in.inCodev
	return err
}

func (p *pickup) planAgent(ctx context.Context) (source.Spawn, error) {
	record := p.offer
	spawn := lifecycle.SpawnRequest{Agent: p.request.Agent, Command: p.request.Command, FromTerminal: p.request.FromTerminal}
	conf, err := p.host.Config()
	switch {
	case err != nil:
		return source.Spawn{}, err
	case spawn.Agent != "" || len(spawn.Command) > 0 && !strings.HasPrefix(spawn.Command[0], "-"):
	case record.runsKnownAgent(conf):
		spawn.Agent = record.Agent
	default:
		shown := cmp.Or(builder.Incoming{Command: record.Command}.CommandLine(), record.Agent)
		return source.Spawn{}, fmt.Errorf("it runs a command of @%s's, which Muster does not run unless you give it:\n  %s\n"+
			"To run that with values of your own, or another: muster pickup %s -- COMMAND…", record.From, shown, record.Builder)
	}
	plan, err := lifecycle.PlanAgent(ctx, p.host, spawn, "")
	if err == nil && !strings.ContainsRune(plan.Agent.Program[0], filepath.Separator) {
		_, err = platform.FindProgram(plan.Agent.Program[0], plan.Env["PATH"], p.ownership.Workspace)
	}
	return plan, err
}

// brief is what the agent is told: the note first, then what it cannot know.
func (p *pickup) brief(ctx context.Context, remembers bool) string {
	record := p.offer
	text := record.threadEntry() + "\n\nThis work has changed hands, and is now in the current folder, on the branch " +
		p.ownership.Branch + "."
	if task := cmp.Or(record.Task, record.Title); task != "" && !remembers {
		text += "\n\nThe task:\n" + task
	}
	if record.Issue != "" && !remembers {
		text += "\n\nIt is for issue #" + record.Issue + "."
	}
	if p.work != nil {
		text += "\n\n" + p.work.Summary(ctx, p.origin.Repository, record.Base)
	}
	return text + "\n\nLook at where it stands, then carry on."
}

// addBrief gives a first start the conversation that came along, and the brief.
func (p *pickup) addBrief(ctx context.Context, plan *source.Spawn) (warnings []string) {
	if _, carries := plan.Agent.Agent().(agent.Carrier); carries && !plan.Arguments.Resume {
		plan.Turns = p.turns
	}
	if len(p.turns) > 0 && len(plan.Turns) == 0 {
		warnings = append(warnings, "its conversation came along, but "+plan.Agent.Name+" cannot take it up")
	}
	plan.Thread = p.brief(ctx, len(plan.Turns) > 0)
	// A plain command has no use for a prompt among its arguments.
	if plan.Agent.BuiltIn || plan.Agent.Declared != nil {
		plan.Arguments.Prompt = strings.TrimSpace(plan.Thread + "\n\n" + plan.Arguments.Prompt)
	}
	return warnings
}

func (p *pickup) startOwn(ctx context.Context, plan source.Spawn) (warnings []string, err error) {
	record := p.ownership.Record
	location, _ := git.Locate(p.ownership.Workspace)
	plan.Worktree = &git.Wish{From: location, Base: record.Commit, NewBranch: p.ownership.Branch, BaseName: record.Base, Foreign: true}
	plan.Worktree.Landed = record.Landed
	p.hold.Prompt = plan.Record.Task // the user's own prompt, with no secret
	plan.Record = store.Record{
		Entry: store.Entry{
			Key: p.ownership.Handle, ID: p.ownership.ID, Workspace: p.ownership.Workspace, Title: record.Title, Top: location.Top,
		},
		Role: builder.RoleBuilder, Architect: builder.MainArchitect, Issue: record.Issue, Task: record.Task, Dir: location.Top,
	}
	plan.Held, p.ownership.Untrusted = p.hold.holds(), p.hold.holds()
	if !plan.Held {
		warnings = p.addBrief(ctx, &plan)
	}
	plan.Prepare = func(ctx context.Context, top string) ([]string, error) {
		if err := p.hold.put(ctx, p.origin.Repository, top, p.ownership.Branch); err != nil {
			return nil, err
		}
		if err := p.work.Unpack(ctx, top); err != nil || plan.Held {
			return nil, err
		}
		return project.BringFiles(ctx, p.ownership.Ref, top), nil
	}
	more, err := p.spawner.Spawn(ctx, plan)
	if err == nil {
		err = p.origin.Track(ctx, p.ownership.Branch)
	}
	return append(warnings, more...), err
}

func (p *pickup) startInCodev(ctx context.Context, protocols source.ProtocolSpawner) ([]string, error) {
	record := p.ownership.Record
	if err := git.MakeBranch(ctx, p.origin.Repository, p.ownership.Branch, record.Commit); err != nil {
		return nil, err
	}
	// Codev takes the local branch, but only if the remote has one of that name.
	if p.now.branch(p.ownership.Branch) == "" {
		if err := p.origin.Swap(ctx, "", true, git.Update{Ref: "refs/heads/" + p.ownership.Branch, Commit: record.Commit}); err != nil {
			return nil, err
		}
	}
	if err := p.origin.Track(ctx, p.ownership.Branch); err != nil {
		return nil, err
	}
	if err := protocols.SpawnOn(ctx, p.ownership.Workspace, record.Protocol, record.Issue, p.ownership.Branch); err != nil {
		return nil, fmt.Errorf("%w; --own picks it up as Muster's own", err)
	}
	b, err := p.host.Find(ctx, p.ownership.Ref)
	if err != nil {
		return nil, err
	}
	return p.startAgain(ctx, b, true)
}

// startAgain takes up a builder that is here: one that the user handed off, or that this pickup has spawned.
func (p *pickup) startAgain(ctx context.Context, b builder.Builder, justSpawned bool) (warnings []string, err error) {
	from, err := p.host.SourceOf(b)
	if err != nil {
		return nil, err
	}
	switch returning := p.ownership.Work != ""; {
	case returning:
	case p.host.HasRecord(b):
		p.ownership.Untrusted = len(b.Untrusted) > 0
		return nil, p.origin.Track(ctx, p.ownership.Branch) // it was spawned, and only the last steps were cut off
	case justSpawned:
		p.ownership.Handle, err = b.Handle, p.work.Unpack(ctx, b.WorktreePath)
	default:
		// Its agent may have been at work since the attempt that was cut off.
		p.ownership.Handle, err = b.Handle, from.Stop(ctx, b)
		b.Status = builder.Stopped
	}
	if err != nil {
		return nil, err
	}
	if !justSpawned {
		salvaged, err := p.ownership.bringIn(ctx, p.host, p.origin, b, arrival{work: p.work, hold: p.hold, trusted: p.request.Trust})
		if salvaged != "" {
			warnings = append(warnings, "its worktree as you had it is in the trash, as "+salvaged)
		}
		if err != nil || p.ownership.Untrusted {
			return warnings, err
		}
	}
	more, err := p.takeUp(ctx, b, from)
	return append(warnings, more...), err
}

// takeUp gives a builder that has run here before the conversation and the note that came along.
func (p *pickup) takeUp(ctx context.Context, b builder.Builder, from source.Source) (warnings []string, err error) {
	if len(p.turns) > 0 {
		if err := from.Stop(ctx, b); err != nil {
			return nil, err
		}
		b.Status = builder.Stopped
		b.NeedsFresh = false
		b.Notice = ""
		receiver, err := action.SourceAs[source.Receiver](action.Subject{Builder: b, Source: from})
		if err == nil {
			err = receiver.Import(ctx, b, p.turns)
		}
		if err != nil {
			warnings = append(warnings, "its conversation came along, but was not taken up: "+err.Error())
		}
	}
	return append(warnings, p.wake(ctx, b, from)...), nil
}

// wake keeps the note, starts the agent if need be, and tells it. The builder is whole without any of that, so its faults are warnings.
func (p *pickup) wake(ctx context.Context, b builder.Builder, from source.Source) (warnings []string) {
	brief := p.brief(ctx, true)
	receiver, err := action.SourceAs[source.Receiver](action.Subject{Builder: b, Source: from})
	if err == nil {
		err = receiver.AddToThread(b, source.Note{Entry: p.offer.threadEntry(), Brief: brief})
	}
	if err == nil && !b.Status.Running() {
		var more []string
		more, err = from.Revive(ctx, b, source.ReviveOptions{Fresh: true})
		warnings = more
	}
	if _, converses := agent.BuiltIn(b.Agent); err == nil && converses {
		_, err = from.Send(ctx, b, source.Message{Text: brief})
	}
	if err != nil {
		warnings = append(warnings, "it was not started with the note: "+err.Error())
	}
	return warnings
}
