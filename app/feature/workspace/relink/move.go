package relink

import (
	"cmp"
	"context"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// move is a repository's way from one place to another, or to the same one as a new clone.
type move struct {
	from, to string
	// dir is the worktree that the user named.
	dir string
}

// follow returns where a path is now. One that is still there has not moved.
func (m move) follow(path string) string {
	moved := git.Moved(path, m.from, m.to)
	if m.from != "" && !safefile.Exists(path) && (safefile.Exists(moved) || !safefile.Exists(m.from)) {
		return moved
	}
	return path
}

func (m move) linkOf(record store.Record) git.Link {
	link := git.Link{Worktree: *record.Worktree, To: m.to, Home: m.follow(record.Top)}
	link.Path, link.At = record.Top, link.Home
	if record.Salvage != nil && record.Salvage.Path != "" {
		link.At = m.follow(record.Salvage.Path)
	}
	// A worktree that lay in the old clone may be in neither place.
	if link.At == link.Home && !safefile.Exists(link.At) {
		link.At, link.Home = record.Top, record.Top
	}
	return link
}

// concerns reports whether a record is one to change. A worktree that some other repository still serves is not.
func (m move) concerns(record store.Record) bool {
	if record.Worktree == nil || !safefile.Exists(m.linkOf(record).At) {
		return m.follow(record.Workspace) != record.Workspace
	}
	link := m.linkOf(record)
	if record.Worktree.Repository != m.from {
		return false
	}
	repaired := link.Known() && !safefile.Exists(m.from)
	return link.Broken() || repaired
}

// apply goes on past a builder that fails, and reports whether there was anything to do.
func (m move) apply(ctx context.Context, host *action.Host, state store.State, result *Result) (changed bool, err error) {
	for _, record := range state.Records {
		if !m.concerns(record) {
			continue
		}
		changed = true
		warnings, err := m.relink(ctx, host, record)
		for _, warning := range warnings {
			result.Warnings = append(result.Warnings, record.ID+": "+warning)
		}
		switch {
		case ctx.Err() != nil:
			return changed, ctx.Err()
		case err != nil:
			result.Failed = append(result.Failed, record.ID+" was not relinked: "+err.Error())
		case record.Intent == store.Removed:
			result.Trash = append(result.Trash, record.ID)
		default:
			result.Builders = append(result.Builders, record.ID)
		}
	}
	for _, path := range state.Workspaces {
		if m.follow(path) == path || len(result.Failed) > 0 {
			continue
		}
		changed = true
		if err := host.Store.AddWorkspace(ctx, m.workspaceFor(path)); err != nil {
			return changed, err
		}
		if err := host.Store.RemoveWorkspace(ctx, path); err != nil {
			return changed, err
		}
	}
	return changed, nil
}

func (m move) workspaceFor(old string) string {
	if moved := git.Moved(old, m.from, m.to); safefile.Exists(moved) {
		return moved
	}
	return m.dir
}

func (m move) relink(ctx context.Context, host *action.Host, listed store.Record) (warnings []string, err error) {
	ref := builder.Ref{Workspace: m.workspaceFor(listed.Workspace), ID: listed.ID}
	unlock, err := m.lock(ctx, host, listed, ref)
	if err != nil {
		return nil, err
	}
	defer unlock()
	record, err := host.Store.Get(ctx, listed.Key)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	top := m.follow(record.Top)
	if record.Worktree != nil {
		link, branch := m.linkOf(record), ""
		if safefile.Exists(link.At) {
			if branch, warnings, err = link.Join(ctx); err != nil {
				return warnings, err
			}
		}
		top = link.Home
		record.Worktree.Repository, record.Worktree.Path, record.Worktree.Branch = m.to, top, cmp.Or(branch, link.Branch)
	}
	if record.Salvage != nil && record.Salvage.Path != "" {
		record.Salvage.Path = m.follow(record.Salvage.Path)
	}
	record.Workspace, record.Top, record.Dir = ref.Workspace, top, git.Moved(record.Dir, record.Top, top)
	if err := handoff.FollowBuilder(host.Store, record.Key, record.Workspace); err != nil {
		return warnings, err
	}
	return warnings, host.Store.Put(ctx, record)
}

// lock takes, in the order that every action keeps, the builder under both of its names, the trash and the repository.
func (m move) lock(ctx context.Context, host *action.Host, record store.Record, ref builder.Ref) (safefile.Unlock, error) {
	steps := []func() (safefile.Unlock, error){
		func() (safefile.Unlock, error) { return source.LockBuilder(ctx, host.Paths, record.Ref()) },
		func() (safefile.Unlock, error) {
			if ref == record.Ref() || record.Intent == store.Removed {
				return func() {}, nil
			}
			return host.ClaimID(ctx, ref)
		},
		func() (safefile.Unlock, error) { return safefile.Lock(ctx, host.Paths.Lock("trash")) },
		func() (safefile.Unlock, error) { return safefile.Lock(ctx, source.RepositoryLock(host.Paths, m.to)) },
	}
	var held []safefile.Unlock
	release := func() {
		for _, unlock := range held {
			unlock()
		}
	}
	for _, step := range steps {
		unlock, err := step()
		if err != nil {
			release()
			return nil, err
		}
		held = append(held, unlock)
	}
	return release, nil
}
