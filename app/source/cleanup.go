package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// WorkingIn names the processes that work in a folder, other than this one and
// the families of own.
func WorkingIn(ctx context.Context, dir string, own ...platform.Process) ([]string, error) {
	table, err := system.Processes(ctx)
	if err != nil {
		return nil, err
	}
	family := platform.Family(table, own...)
	var names []string
	for _, process := range table {
		cwd, err := platform.WorkingDir(process.PID)
		if err == nil && safefile.Within(cwd, dir) && process.PID != os.Getpid() && !slices.Contains(family, process) {
			names = append(names, fmt.Sprintf("%s (pid %d)", process.Name, process.PID))
		}
	}
	return names, nil
}

// Refusal is the error for a cleanup whose folder is in use, or nil.
func (c Cleanup) Refusal() error {
	if len(c.InUseBy) == 0 {
		return nil
	}
	return fmt.Errorf("%s is in use by %s; leave the folder and try again, or clean up with --keep-worktree",
		c.WorktreePath, strings.Join(c.InUseBy, ", "))
}

// Summary words what became of the folder, in one sentence.
func (c Cleanup) Summary() string {
	if c.TrashPath == "" {
		return "Its folder stays where it is: " + c.Left + "."
	}
	return "Its worktree is in the trash, with " + c.Holdings.Summary() + "."
}

// Salvage is the cleanup as the builder's record keeps it.
func (c Cleanup) Salvage(unfinished bool) *store.Salvage {
	salvage := &store.Salvage{At: time.Now(), Path: c.TrashPath, Unfinished: unfinished}
	if c.Holdings != nil {
		salvage.Holdings = *c.Holdings
	}
	return salvage
}

// AfterStop calls Stopped, if it is set.
func (o CleanupOptions) AfterStop() {
	if o.Stopped != nil {
		o.Stopped()
	}
}

// TrashPlace returns where a worktree goes: to the trash or, since it moves only whole, beside itself if that is on another filesystem.
func TrashPlace(paths config.Paths, top, key string) string {
	trash := paths.Trash()
	if !platform.SameFilesystem(top, paths.Data) {
		trash = filepath.Join(filepath.Dir(top), ".muster-trash")
	}
	return filepath.Join(trash, filepath.Base(top)+"-"+key)
}

// SalvageLeftover stores a new leftover, and then moves its worktree to the trash as planned.
func SalvageLeftover(ctx context.Context, state *store.Store, entry store.Entry, plan Cleanup) error {
	entry.Salvage = plan.Salvage(false)
	if err := state.PutLeftover(ctx, entry); err != nil {
		return err
	}
	defer state.Touch()
	return MoveToTrash(entry, func() error { return state.Delete(ctx, entry) })
}

// MoveToTrash moves the worktree of an entry that is stored as salvaged. If it has not moved, undo takes that back.
func MoveToTrash(entry store.Entry, undo func() error) error {
	if err := git.Salvage(entry.Top, entry.Salvage.Path); err != nil && !safefile.Exists(entry.Salvage.Path) {
		return errors.Join(err, undo())
	}
	return nil
}
