package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Codev is a stand-in installation of Codev on a machine.
type Codev struct {
	m *Machine
	// Farm is Codev's own folder.
	Farm string
}

// InstallCodev makes Codev's database, which is all that reading needs.
func (m *Machine) InstallCodev() Codev {
	m.T.Helper()
	c := Codev{m: m, Farm: m.Home + "/.agent-farm"}
	WriteFile(m.T, c.Farm+"/local-key", "tower-key\n")
	c.SQL(".read " + Checkout() + "/e2e/testdata/codev.sql")
	return c
}

// InstallAfx adds the stand-ins for afx and Tower. Tower's port is fixed, so
// only a machine with a network of its own may have them.
func (c Codev) InstallAfx() {
	c.m.T.Helper()
	if !c.m.Isolated() {
		c.m.T.Skip("Tower's port needs a network namespace")
	}
	Must(c.m.T, os.Symlink(Checkout()+"/e2e/testdata/stand-ins/afx", c.m.Bin+"/afx"))
	Must(c.m.T, os.Symlink(Mock(c.m.T, "towermock"), c.m.Bin+"/towermock"))
}

// SQL runs statements on Codev's database.
func (c Codev) SQL(statements string) string {
	c.m.T.Helper()
	return c.m.Run(Need(c.m.T, "sqlite3"), "-cmd", ".timeout 5000", c.Farm+"/global.db", statements)
}

// Calls returns afx's calls so far, a line each: workspace, architect, arguments.
func (c Codev) Calls() string { return ReadFile(c.m.Home + "/afx.log") }

// AddArchitect adds a dead architect.
func (c Codev) AddArchitect(workspace, name string) {
	c.m.T.Helper()
	c.SQL(fmt.Sprintf(`INSERT INTO architect (workspace_path, id) VALUES ('%s', '%s')`, workspace, name))
}

// AddBuilder adds a dead builder such as "spir-101", with a real worktree, a
// status.yaml and a conversation of Claude's, and returns the worktree.
func (c Codev) AddBuilder(workspace, folder, architect string) string {
	c.m.T.Helper()
	worktree := filepath.Join(workspace, ".builders", folder)
	c.m.In(workspace).Run("git", "worktree", "add", "-q", "-b", "builder/"+folder, worktree)
	c.SQL(c.Describe(workspace, folder, architect))
	return worktree
}

// Describe writes a builder's files, and returns the statements that enter it in the database.
func (c Codev) Describe(workspace, folder, architect string) string {
	c.m.T.Helper()
	worktree := filepath.Join(workspace, ".builders", folder)
	protocol, number, _ := strings.Cut(folder, "-")
	kind, id, name := "spec", number, number+"-add-export"
	if protocol == "bugfix" || protocol == "task" {
		kind, id, name = protocol, folder, "Bugfix #"+number+": Add export"
	}
	if protocol != "task" {
		WriteFile(c.m.T, worktree+"/codev/projects/"+id+"-add-export/status.yaml",
			fmt.Sprintf("id: '%s'\nprotocol: %s\nphase: implement\ngates: {}\nupdated_at: '%s'\n",
				id, protocol, time.Now().Add(-time.Minute).UTC().Format(time.RFC3339)))
	}
	slug := strings.NewReplacer("/", "-", ".", "-").Replace(worktree)
	WriteFile(c.m.T, c.m.Home+"/.claude/projects/"+slug+"/conversation-of-"+folder+".jsonl", "hello\n")
	return fmt.Sprintf(`INSERT OR IGNORE INTO known_workspaces VALUES ('%s');
		INSERT INTO builders VALUES ('%[1]s', 'builder-%s', '%s', '%s', '%s', 'builder/%[2]s', '%[6]s', '%s', 'first', datetime());`,
		workspace, folder, name, kind, worktree, number, architect)
}

// NewCodevMachine gives a parallel test a machine whose repository is a workspace of Codev's.
func NewCodevMachine(t *testing.T) (*Machine, Codev) {
	t.Helper()
	t.Parallel()
	m := NewMachine(t)
	codev := m.InstallCodev()
	codev.InstallAfx()
	Must(t, os.Mkdir(m.Dir+"/codev", 0o755))
	return m, codev
}
