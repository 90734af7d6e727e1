package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// The first release kept a Mac's data beside its settings, in a folder with a space. MUSTER_HOME lays a folder out as that did.
func TestAStateBesideTheSettingsStaysAndOnlyNewWorktreesMove(t *testing.T) {
	m := newMachine(t)
	support := m.Home + "/Library/Application Support"
	before := m.With("MUSTER_HOME=" + support + "/muster")
	old := before.SpawnClaude("old")
	before.SpawnWorkers("trashed")
	before.Muster("cleanup", "trashed")

	upgraded := m.With("MUSTER_HOME=", "XDG_CONFIG_HOME="+support)
	equal(t, "the running builder's process", upgraded.Find("old").PID, old.PID)
	say(upgraded, "old", "still here")
	upgraded.Muster("restore", "trashed")
	fresh := upgraded.SpawnWorkers("new")[0].WorktreePath
	equal(t, "the new worktree's folder", filepath.Dir(filepath.Dir(fresh)), m.Home+"/.local/share/muster/worktrees")
	upgraded.Muster("cleanup", "new")
	upgraded.Muster("restore", "new")

	// Worktrees in either folder bring their records back.
	m.Restart()
	m.In(support + "/muster").Shell("rm -r state.db* builders workspaces.json")
	equal(t, "the new worktree", upgraded.Find("new").WorktreePath, fresh)
	upgraded.Muster("start", "old")
	equal(t, "the conversation", after(m.AwaitStarts("old", 2).Args, "--resume"), old.ConversationID)
	equal(t, "the old worktree", upgraded.Find("old").WorktreePath, old.WorktreePath)
	equal(t, "it has a space", strings.Contains(old.WorktreePath, " "), true)
}
