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

func (m move) linkOf(entry store.Entry) git.Link {
	link := git.Link{Worktree: *entry.Worktree, To: m.to, Home: m.follow(entry.Top)}
	link.Path = entry.Top
	link.At = link.Home
	if entry.Salvage != nil && entry.Salvage.Path != "" {
		link.At = m.follow(entry.Salvage.Path)
	}
	// A worktree that lay in the old clone may be in neither place.
	if link.At == link.Home && !safefile.Exists(link.At) {
		link.At = entry.Top
		link.Home = entry.Top
	}
	return link
}

// concerns reports whether an entry is one to change. A worktree that some other repository still serves is not.
func (m move) concerns(entry store.Entry) bool {
	if entry.Worktree == nil || !safefile.Exists(m.linkOf(entry).At) {
		return m.follow(entry.Workspace) != entry.Workspace
	}
	link := m.linkOf(entry)
	if entry.Worktree.Repository != m.from {
		return false
	}
	repaired := link.Known() && !safefile.Exists(m.from)
	return link.Broken() || repaired
}

// apply goes on past a builder that fails, and reports whether there was anything to do.
func (m move) apply(ctx context.Context, host *action.Host, state store.State, result *Result) (changed bool, err error) {
	for _, entry := range state.Entries() {
		if !m.concerns(entry) {
			continue
		}
		changed = true
		warnings, err := m.relink(ctx, host, entry)
		for _, warning := range warnings {
			result.Warnings = append(result.Warnings, entry.ID+": "+warning)
		}
		switch {
		case ctx.Err() != nil:
			return changed, ctx.Err()
		case err != nil:
			result.Failed = append(result.Failed, entry.ID+" was not relinked: "+err.Error())
		case entry.Salvage != nil:
			result.Trash = append(result.Trash, entry.ID)
		default:
			result.Builders = append(result.Builders, entry.ID)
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

func (m move) relink(ctx context.Context, host *action.Host, listed store.Entry) (warnings []string, err error) {
	ref := builder.Ref{Workspace: m.workspaceFor(listed.Workspace), ID: listed.ID}
	unlock, err := m.lock(ctx, host, listed, ref)
	if err != nil {
		return nil, err
	}
	defer unlock()
	entry, err := host.Store.GetEntry(ctx, listed.Key)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	top := m.follow(entry.Top)
	if entry.Worktree != nil {
		link := m.linkOf(entry)
		branch := ""
		if safefile.Exists(link.At) {
			if branch, warnings, err = link.Join(ctx); err != nil {
				return warnings, err
			}
		}
		top = link.Home
		entry.Worktree.Repository = m.to
		entry.Worktree.Path = top
		entry.Worktree.Branch = cmp.Or(branch, link.Branch)
	}
	if entry.Salvage != nil && entry.Salvage.Path != "" {
		entry.Salvage.Path = m.follow(entry.Salvage.Path)
	}
	entry.Workspace = ref.Workspace
	entry.Top = top
	if err := handoff.FollowBuilder(host.Store, entry.Key, entry.Workspace); err != nil {
		return warnings, err
	}
	return warnings, host.Store.UpdateEntry(ctx, entry)
}

// lock takes, in the order that every action keeps, the builder under both of its names, the trash and the repository.
func (m move) lock(ctx context.Context, host *action.Host, entry store.Entry, ref builder.Ref) (safefile.Unlock, error) {
	steps := []func() (safefile.Unlock, error){
		func() (safefile.Unlock, error) { return source.LockBuilder(ctx, host.Paths, entry.Ref()) },
		func() (safefile.Unlock, error) {
			if ref == entry.Ref() || entry.Salvage != nil {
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
