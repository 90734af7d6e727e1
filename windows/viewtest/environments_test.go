package viewtest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/role"
)

func TestAnEnvironmentIsMadeAndBoundAndAProjectsFilesAreFollowed(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	expect.OK(t, err)
	t.Setenv("HOME", home)
	study, optics := home+"/study", home+"/optics"
	expect.File(t, study+"/"+environment.ProjectFile, "name = 'Study'")
	expect.OK(t, exec.Command("git", "init", "-q", study).Run())
	listing := func(workspaces ...string) builder.Snapshot {
		return builder.Snapshot{Host: "laptop", Workspaces: workspaces}
	}
	u := open(t, newMachine(listing(study)), role.EnvironmentsWindow)

	u.sees("Study")
	u.choose("Research Environments", "New Environment…")
	u.types("Optics")
	u.presses(fyne.KeyReturn)
	u.asks(environment.Create.Name, fmt.Sprintf(`{"path":%q,"name":"Optics"}`, optics))
	expect.File(t, optics+"/"+environment.EnvironmentFile, "schema_version = 1\nname = 'Optics'\nslug = 'optics'")
	u.show(listing(study, optics))
	find[withMenu](u, "Optics")

	// Selecting one of its builders in another window opens the project, whose files then show as they come.
	u.desk.Activate(study)
	find[withMenu](u, environment.ProjectFile)
	expect.File(t, study+"/zebra.md", "# Stripes")
	u.click("zebra.md")
	u.sees("Stripes")
	refuse(u.machine, filetree.Rename, "zebra.txt exists already")
	u.choose("zebra.md", "Rename…")
	u.presses(fyne.KeyBackspace, fyne.KeyBackspace)
	u.types("txt")
	u.presses(fyne.KeyReturn)
	u.asks("rename-file", fmt.Sprintf(`{"path":%q,"name":"zebra.txt"}`, study+"/zebra.md"))
	u.sees("zebra.txt exists already")
	u.click("zebra.md")
	u.click("zebra.md")
	u.asks(filetree.Edit.Name, fmt.Sprintf(`{"path":%q}`, study+"/zebra.md"))
	u.choose("zebra.md", "Delete…")
	u.click("Move to Trash")
	u.asks("delete-file", fmt.Sprintf(`{"path":%q}`, study+"/zebra.md"))

	u.choose("Study", "Bind to Environment…")
	u.click("Bind")
	u.asks(environment.Bind.Name, fmt.Sprintf(`{"project":%q,"slug":"optics","force":true}`, study))
	u.choose("Optics", "Remove from Workspace")
	u.asks("remove-workspace", fmt.Sprintf(`{"path":%q}`, optics))
	u.click("Undo")
	u.asks("add-workspace", fmt.Sprintf(`{"path":%q}`, optics))
}
