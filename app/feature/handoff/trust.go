package handoff

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
)

// Untrusted is what the user is asked to agree to.
type Untrusted struct {
	builder.Ref
	Files []string `json:"untrusted"`
	// Patch is how they differ from the user's own base.
	Patch string `json:"patch"`
	Cut   bool   `json:"cut,omitempty"`
}

// Review shows the files that keep a builder stopped.
var Review = action.Action[builder.Ref, Untrusted]{
	Name:        "review-pickup",
	Description: "Returns the teammate's files that keep a builder stopped, with their patch.",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.HasFolder, func(b builder.Builder) error {
			if len(b.Untrusted) == 0 {
				return action.Refuse(action.CodeNothingToDo, "it is trusted", "%s has no files that wait for your trust", b.ID)
			}
			return nil
		})
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (shown Untrusted, err error) {
		b, _ := snapshot.Find(ref)
		h := ownershipOf(host.Store, b).holdOf(b.WorktreePath)
		shown = Untrusted{Ref: ref, Files: h.Files}
		shown.Patch, shown.Cut, err = git.DiffOf(ctx, b.WorktreePath, h.Base, h.Files)
		return shown, err
	},
}

// IsHeld reports whether a builder is the user's, and waits for their trust.
func IsHeld(b builder.Builder) bool { return len(b.Untrusted) > 0 && b.HandedOffTo == "" }

// heldBuilder returns the builder that a request means, if that has been unpacked already.
func (r PickupRequest) heldBuilder(snapshot builder.Snapshot) (builder.Builder, bool) {
	b, err := snapshot.Find(r.Ref)
	return b, err == nil && r.Key == "" && r.As == "" && IsHeld(b)
}

// release starts a held builder, now that the user has agreed.
func (p *pickup) release(ctx context.Context, ref builder.Ref) (outcome lifecycle.Outcome, err error) {
	var again builder.Incoming
	err = p.host.WithBuilder(ctx, ref, func(b builder.Builder, from source.Source) (err error) {
		if err := action.Readable(b); err != nil {
			return err
		}
		if err := action.HasFolder(b); err != nil {
			return err
		}
		h := ownershipOf(p.host.Store, b).holdOf(b.WorktreePath)
		if !h.holds() {
			return nil // another has been quicker
		}
		if err := p.reopen(ctx, b, h); err != nil {
			return err
		}
		if p.goesToCodev(ctx, b, h) {
			again = builder.Incoming{Ref: b.Ref(), Key: p.ownership.Key}
			return p.makeWay(ctx, b)
		}
		outcome.Warnings, err = p.startTrusted(ctx, b, from, h)
		return err
	})
	if err == nil && again.Key != "" {
		outcome, err = p.run(ctx, again)
	}
	if err != nil {
		return outcome, fmt.Errorf("%s was not started: %w", ref.ID, err)
	}
	outcome.Builder, err = p.host.Find(ctx, ref)
	return outcome, err
}

// reopen reads again what the pickup had fetched. It needs the remote only if git has dropped that since.
func (p *pickup) reopen(ctx context.Context, b builder.Builder, h hold) (err error) {
	location, _ := git.Locate(b.WorktreePath)
	p.origin.Repository = location.Repository
	p.ownership = ownershipOf(p.host.Store, b)
	p.ownership.Ref = b.Ref()
	p.ownership.Branch = cmp.Or(p.ownership.Branch, b.Branch)
	if h.Offer == nil {
		return nil
	}
	p.offer = *h.Offer
	if work, err := git.OpenPacked(ctx, p.origin.Repository, p.offer.Work); err == nil {
		p.work = &work
		return p.readTurns(ctx)
	}
	if origin, err := remoteOf(ctx, b.Workspace); err == nil {
		p.work, _ = fetchWork(ctx, origin, p.offer)
	}
	if p.work == nil {
		return nil // the worktree has the work, and only its summary and its conversation are gone
	}
	return p.readTurns(ctx)
}

// goesToCodev reports whether the builder can still be Codev's. That makes a worktree of its own, so this one must have nothing new.
func (p *pickup) goesToCodev(ctx context.Context, b builder.Builder, h hold) bool {
	if !h.InCodev || !p.request.asItIs() || p.ownership.Key == "" || p.work == nil || !p.spawner.NeverStarted(ctx, b.Handle) {
		return false
	}
	users, err := source.WorkingIn(ctx, b.WorktreePath)
	return err == nil && len(users) == 0 && p.work.IsAllOf(ctx, b.WorktreePath)
}

// makeWay leaves a pickup that is cut off before it has made anything, to be done again.
func (p *pickup) makeWay(ctx context.Context, b builder.Builder) error {
	p.ownership.Work = ""
	p.ownership.Untrusted = false
	if err := p.ownership.become(p.host.Store, receiving); err != nil {
		return err
	}
	if err := p.spawner.UndoHeldSpawn(ctx, b.Handle); err != nil {
		return err
	}
	return git.MarkBranch(ctx, p.origin.Repository, p.ownership.Branch, false)
}

func (p *pickup) startTrusted(ctx context.Context, b builder.Builder, from source.Source, h hold) (warnings []string, err error) {
	for _, earlier := range h.Ignored {
		git.MoveIgnored(ctx, earlier, b.WorktreePath)
	}
	isNew := p.host.HasRecord(b) && p.spawner.NeverStarted(ctx, b.Handle)
	if isNew {
		// The hold stays until the agent runs, so that a failed start can be repeated with the note.
		if warnings, err = p.begin(ctx, b, h); err != nil {
			return nil, err
		}
	}
	ctx = context.WithoutCancel(ctx)
	if err := p.noteTrust(ctx, b); err != nil || isNew {
		return warnings, err
	}
	if h.Offer != nil {
		return p.takeUp(ctx, b, from)
	}
	if b.Status.Running() {
		return nil, nil
	}
	return from.Revive(ctx, b, source.ReviveOptions{})
}

func (p *pickup) noteTrust(ctx context.Context, b builder.Builder) error {
	if p.ownership.Key != "" {
		p.ownership.Untrusted = false
		if err := p.ownership.become(p.host.Store, p.ownership.Stage); err != nil {
			return err
		}
	}
	return liftHold(ctx, p.origin.Repository, b.WorktreePath, p.ownership.Branch)
}

// begin is the part of a first pickup that was held back.
func (p *pickup) begin(ctx context.Context, b builder.Builder, h hold) (warnings []string, err error) {
	request := lifecycle.SpawnRequest{Agent: p.request.Agent, Command: p.request.Command, FromTerminal: p.request.FromTerminal}
	isChosen := request.Agent != "" || len(request.Command) > 0
	if isChosen && request.Agent == "" && strings.HasPrefix(request.Command[0], "-") {
		request.Agent = b.Agent
	}
	plan, err := lifecycle.PlanAgent(ctx, p.host, request, "")
	if err != nil {
		return nil, err
	}
	if !isChosen {
		if plan.Agent, err = p.spawner.AgentOf(ctx, b.Handle, plan.Env); err != nil {
			return nil, err
		}
		plan.Arguments = agent.Arguments{Prompt: h.Prompt}
	}
	if h.InCodev && p.request.asItIs() {
		warnings = append(warnings, "Muster hosts it, not Codev, since its worktree is in use or has changed")
	}
	warnings = append(warnings, p.addBrief(ctx, &plan)...)
	warnings = append(warnings, project.BringFiles(ctx, b.Ref(), b.WorktreePath)...)
	more, err := p.spawner.Begin(ctx, b.Handle, plan)
	return append(warnings, more...), err
}
