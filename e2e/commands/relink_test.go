package commands

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
)

func TestAMovedRepositoryIsRelinkedWithItsBuildersAndItsTrash(t *testing.T) {
	m := newMachine(t)
	m.SpawnWithCommit("a", "one", "1")
	m.SpawnWithCommit("trashed", "two", "2")
	m.Muster("cleanup", "trashed")
	m.Shell("git worktree add -q ../stray; muster leftover cleanup ../stray")
	m.Refused("there is nothing to relink", "relink")
	m.In(m.Home).Refused("is not a git repository", "relink")

	old := m.Dir
	m.In(m.Root).Shell("mv shop renamed")
	m.In(m.Repository("unrelated")).Refused("say so with --from", "relink")
	m = m.In(m.Root + "/renamed")
	m.Refused("nothing that was at /elsewhere", "relink", "--from", "/elsewhere")
	expect.Contains(t, m.Muster("relink"), "Relinked 1 builder, and 2 in the trash")
	expect.Lacks(t, "the workspaces", m.Muster("workspace", "list"), old)
	m.Muster("restore", "trashed")
	m.Muster("restore", "stray")
	expect.Contains(t, m.Muster("diff", "a")+m.Muster("diff", "trashed"), "+1", "+2")
	expect.Contains(t, m.Muster("leftover", "list"), m.Root+"/stray")
}
