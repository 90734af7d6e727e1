package e2e

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAPurgeThatCannotFinishIsNeverRestoredAsWhole(t *testing.T) {
	m := newMachine(t)
	a := m.SpawnWorkers("a")[0]
	rig.WriteFile(t, a.WorktreePath+"/deep/work.txt", "mine")
	m.Muster("cleanup", "a")

	m.Mount("--bind", "-o", "ro", m.MusterHome+"/trash", m.MusterHome+"/trash")
	m.Refused("make the disk writable", "trash", "purge", "--yes", "a")
	m.Unmount(m.MusterHome + "/trash")
	m.Muster("restore", "a")
	expect.Equal(t, "after a purge that could not begin", m.In(a.WorktreePath).Shell("git status --porcelain"), "?? deep/")

	m.Muster("cleanup", "a")
	kept := rig.Decode[rig.TrashListing](m, m.Muster("trash", "list", "--json")).Trash[0].Path
	m.Mount("--bind", "-o", "ro", kept+"/deep", kept+"/deep")
	m.Refused("read-only", "trash", "purge", "--yes", "a")
	m.Refused("its purge began and did not finish", "restore", "a")
	m.Restart()
	m.Muster("trash", "purge", "--yes", "a")
	expect.Equal(t, "what is left", m.Shell("find ../muster/trash -type f"), "")
}

func TestAnEntryThatCannotBePurgedKeepsNoOtherFromIt(t *testing.T) {
	m := newMachine(t)
	inTrash := func() int { return len(rig.Decode[rig.TrashListing](m, m.Muster("trash", "list", "--json")).Trash) }
	discard := func(ids ...string) {
		for _, b := range m.SpawnWorkers(ids...) {
			m.Muster("cleanup", b.ID)
		}
	}
	discard("a", "stuck")
	stuck := rig.Decode[rig.TrashListing](m, m.Muster("trash", "list", "--json")).Trash[0].Path + "/web"
	m.Mount("--bind", "-o", "ro", stuck, stuck)
	m.Refused("stuck was not purged", "trash", "purge")
	expect.Equal(t, "entries after the command", inTrash(), 1)

	discard("b", "stuck-too", "c")
	stuck = rig.Decode[rig.TrashListing](m, m.Muster("trash", "list", "--json")).Trash[1].Path + "/web"
	m.Mount("--bind", "-o", "ro", stuck, stuck)
	desktop := m.LogInFully()
	desktop.StartWindowManager()
	desktop.Muster("open", "trash")
	window := desktop.AwaitWindow("Muster: Trash")
	screen := desktop.ScreenOf(window, 50, 40)
	rig.Await(t, "it asks", func() bool { desktop.ClickFromCorner(window, 60, 30); return screen.Has(berry) })
	desktop.ClickFromCorner(window, 60, 30) // beside the dialog, so that neither button has the focus
	desktop.Keys(window, "Tab", "Tab", "Return")
	rig.Await(t, "only the stuck ones are left", func() bool { return inTrash() == 2 })
}
