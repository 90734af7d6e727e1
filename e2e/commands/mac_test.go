package commands

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// The first release kept a Mac's data beside its settings, in a folder with a space. MUSTER_HOME lays a folder out as that did.
func TestAStateBesideTheSettingsStaysAndOnlyNewWorktreesMove(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	support := m.Home + "/Library/Application Support"
	before := m.With("MUSTER_HOME=" + support + "/muster")
	old := before.SpawnClaude("old")
	before.SpawnWorkers("trashed")
	before.Muster("cleanup", "trashed")

	upgraded := m.With("MUSTER_HOME=", "XDG_CONFIG_HOME="+support)
	expect.Equal(t, "the running builder's process", upgraded.Find("old").PID, old.PID)
	upgraded.Say("old", "still here")
	upgraded.Muster("restore", "trashed")
	fresh := upgraded.SpawnWorkers("new")[0].WorktreePath
	expect.Equal(t, "the new worktree's folder", filepath.Dir(filepath.Dir(fresh)), m.Home+"/.local/share/muster/worktrees")
	upgraded.Muster("cleanup", "new")
	upgraded.Muster("restore", "new")

	// Worktrees in either folder bring their records back.
	m.Restart()
	m.In(support + "/muster").Shell("rm -r state.db* builders workspaces.json")
	expect.Equal(t, "the new worktree", upgraded.Find("new").WorktreePath, fresh)
	upgraded.Muster("start", "old")
	expect.Equal(t, "the conversation", rig.After(m.AwaitStarts("old", 2).Args, "--resume"), old.ConversationID)
	expect.Equal(t, "the old worktree", upgraded.Find("old").WorktreePath, old.WorktreePath)
	expect.Equal(t, "it has a space", strings.Contains(old.WorktreePath, " "), true)
}
