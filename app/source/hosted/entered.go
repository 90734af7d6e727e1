package hosted

import (
	"context"
	"os"
	"path/filepath"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// workingDir returns where a builder's agent resumes: where it has moved to, if that is still there.
func workingDir(record store.Record, progress agent.Progress) string {
	if progress.Dir != "" && safefile.Exists(progress.Dir) {
		return progress.Dir
	}
	return record.Dir
}

// enteredWorktree returns the worktree that a builder's agent has made for itself and works in, or "".
// One that is older than the builder is somebody else's, wherever the agent may go.
func (s *Source) enteredWorktree(record store.Record, progress agent.Progress) string {
	if progress.Dir == "" || progress.Dir == record.Dir || !safefile.Exists(progress.Dir) {
		return ""
	}
	there, inRepository := git.Locate(progress.Dir)
	if !inRepository || there.Top == record.Top || !git.SameRepository(there.Top, record.Top) {
		return ""
	}
	for _, own := range s.paths.AllWorktrees() {
		if safefile.Within(there.Top, own) && !safefile.Within(there.Top, record.Top) {
			return ""
		}
	}
	link, err := os.Lstat(filepath.Join(there.Top, ".git"))
	if err != nil || link.IsDir() || link.ModTime().Before(record.Created) {
		return ""
	}
	return there.Top
}

// salvageEntered moves the worktree that an agent made for itself to the trash, as an entry of its own, and returns its key.
func (s *Source) salvageEntered(ctx context.Context, record store.Record, plan source.Cleanup) (key string, err error) {
	entry := store.NewLeftover(record.Workspace, plan.WorktreePath, "The worktree that "+record.ID+" made for itself")
	return entry.Key, source.SalvageLeftover(ctx, s.store, entry, plan)
}
