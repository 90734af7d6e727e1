package codev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/tool/git"
)

// destroyedByCleanup reports whether afx removes the builder's worktree and branch, by force.
func (m *member) destroyedByCleanup() bool { return m.kind == "bugfix" || m.kind == "task" }

// Cleanup implements source.Source. What afx would destroy is in the trash before afx runs.
func (s *Source) Cleanup(ctx context.Context, b builder.Builder, options source.CleanupOptions) (source.Cleanup, error) {
	f := s.farm(ctx)
	m, err := f.find(ctx, b.Handle)
	if err != nil {
		return source.Cleanup{}, err
	}
	key := store.NewKey()
	result, err := s.planCleanup(ctx, m, b, key, options)
	if err != nil {
		return result, err
	}
	inspect := func() {
		if m.worktree != "" {
			result.Holdings = new(git.Inspect(ctx, m.worktree))
		}
	}
	if options.DryRun {
		inspect()
		return result, nil
	}
	tool, err := f.findAfx(ctx, m.workspace)
	if err = cmp.Or(result.Refusal(), err); err != nil {
		return result, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.Stop(ctx, b); err != nil {
		return result, err
	}
	options.AfterStop()
	inspect()
	record := ownRecord(m, b, key, tool)
	record.Salvage = result.Salvage(b.Ending == "")
	record.Salvage.Fate = options.Fate
	conversation, _ := s.Conversation(ctx, b)
	if conversation.ID != "" {
		record.Conversation = agent.Progress{Conversation: conversation.ID, Used: true}
	}
	if err := s.salvageAndRemove(ctx, f, tool, m, record); err != nil {
		if b.Ending == "" {
			_ = s.notes.Delete(b.Handle) // it stays recoverable
		}
		return result, err
	}
	if m.worktree != "" {
		err = errors.Join(s.keeper.Copy(b.Copies).MoveTo(s.keeper.Copy(key)), checkpoint.Book{Paths: s.paths, Key: b.Handle}.MoveTo(key))
	}
	return result, errors.Join(err, s.notes.Delete(b.Handle))
}

func (s *Source) planCleanup(
	ctx context.Context, m *member, b builder.Builder, key string, options source.CleanupOptions,
) (result source.Cleanup, err error) {
	result = source.Cleanup{Ref: b.Ref(), WorktreePath: b.WorktreePath, Restorable: m.worktree != ""}
	switch {
	case m.kind == architectKind:
		return result, fmt.Errorf("%s is an architect of Codev's; remove it with `afx workspace remove-architect`", b.ID)
	case m.worktree == "":
		result.Left = "it is not the builder's own"
	case !safefile.Exists(m.worktree):
		result.Left = "it is already gone"
	case !m.destroyedByCleanup():
		result.Left = "Codev keeps the worktree and the branch of this kind of builder"
	case options.SharedWith != "":
		return result, fmt.Errorf("%s works in its worktree too, which Codev would delete; clean that one up first", options.SharedWith)
	case options.KeepWorktree:
		return result, errors.New(
			"its worktree cannot stay, since Codev would delete it; clean up without --keep-worktree, then restore it",
		)
	default:
		result.TrashPath = source.TrashPlace(s.paths, m.worktree, key)
		result.InUseBy, err = source.WorkingIn(ctx, m.worktree, slices.Concat(b.Processes, b.Dev)...)
	}
	return result, err
}

// ownRecord is the builder as Muster's own, which is what a restore brings back.
func ownRecord(m *member, b builder.Builder, key string, tool afx) store.Record {
	command := harnesses{}.command(m)
	spec, _, err := agent.Choose("", command, config.Default())
	if err != nil {
		spec = agent.Spec{Name: b.Agent, Program: command}
	}
	record := store.Record{
		Entry: store.Entry{
			Key: key, ID: m.ref().ID, Workspace: m.workspace, Title: b.Title, Created: time.Now(), Top: m.worktree,
			Worktree: &git.Worktree{Repository: m.workspace, Path: m.worktree, Branch: m.branch},
		},
		Role: builder.RoleBuilder, Architect: b.Architect, Issue: m.issue, Intent: store.Removed, Dir: m.worktree,
	}
	record.Agent, _ = spec.Remember(tool.env, nil)
	return record
}

// salvageAndRemove has afx forget the builder. If afx fails, all is put back.
func (s *Source) salvageAndRemove(ctx context.Context, f farm, tool afx, m *member, record store.Record) (err error) {
	if m.destroyedByCleanup() {
		release, keepErr := git.KeepBranch(ctx, m.workspace, m.branch)
		if keepErr != nil {
			return keepErr
		}
		defer func() { err = errors.Join(err, release()) }()
	}
	if m.worktree != "" {
		if err = s.store.Put(ctx, record); err == nil && record.Salvage.Path != "" {
			err = git.Salvage(m.worktree, record.Salvage.Path)
		}
	}
	// The row is checked last and named in full: afx takes an id that it lacks for a part of any builder's name.
	if err == nil {
		_, err = f.find(ctx, m.handle())
	}
	if err == nil {
		err = tool.run(ctx, "cleanup", "-p", m.id)
	}
	if _, stillThere := f.find(ctx, m.handle()); errors.Is(stillThere, errNoRow) {
		return nil
	}
	err = cmp.Or(err, errors.New("afx reported success, but Codev still has the builder"))
	if undoErr := git.Restore(record.Salvage.Path, m.worktree); undoErr != nil {
		return errors.Join(err, undoErr)
	}
	return errors.Join(err, s.store.Delete(ctx, record.Entry))
}
