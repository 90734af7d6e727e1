package hierarchy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/inspect"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/lifecycle"
	"github.com/muster-app/muster/app/project"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/workspace"
	"github.com/muster-app/muster/windows/desk"
	"github.com/muster-app/muster/windows/diffview"
	"github.com/muster-app/muster/windows/widgets"
)

const undo = "Undo"

func (v *View) recover(refs ...builder.Ref) {
	// A row that the user can see and press is not too old.
	request := recovery.Request{Builders: refs, Policy: recovery.Policy{IncludeStale: true}}
	run(v, "Recovering "+builder.Count(len(refs), "builder"), recovery.Recover, request, func(results recovery.Results) {
		failures := results.Failures()
		if len(failures) == 0 {
			v.bar.Tell("Recovered "+builder.Count(len(refs), "builder")+".", results.Results[0].Warnings...)
			return
		}
		v.bar.Say(desk.Notice{
			Text:   fmt.Sprintf("%s did not come back. %s: %s", builder.Count(len(failures), "builder"), failures[0].ID, failures[0].Error),
			Failed: true, Button: "View", Pressed: func() { v.desk.Open(instance.RecoverWindow) },
		})
	})
}

// showText shows what a program printed, from its end.
func (v *View) showText(title, text, button string, pressed func()) {
	box := widgets.NewDialog(v.window, title, button, pressed)
	box.Width, box.Cancel.Text = 930, "Close"
	pane, lines := box.Pane(text, 60)
	box.Open(nil, pane)
	widgets.ScrollByKey(lines.Scroll, fyne.KeyEnd)
}

func (v *View) peek(ref builder.Ref) {
	run(v, "Reading the screen of "+ref.ID, inspect.Peek, ref, func(screen inspect.Screen) {
		v.showText(ref.ID+": its last screen, read-only", cmp.Or(screen.Text, "(The screen is blank.)"), "Refresh", func() { v.peek(ref) })
	})
}

func (v *View) discardHeld(ref builder.Ref) {
	run(v, "Discarding", lifecycle.DiscardHeld, ref, func(discarded lifecycle.Discarded) {
		v.bar.Say(desk.Notice{Text: "Discarded " + builder.Count(len(discarded.Messages), "message") + ".", Button: "Copy", Pressed: func() {
			fyne.CurrentApp().Clipboard().SetContent(strings.Join(discarded.Messages, "\n\n"))
		}})
	})
}

func (v *View) viewDiff(ref builder.Ref) {
	run(v, "Reading the diff of "+ref.ID, inspect.Diff, ref, func(changes inspect.Changes) {
		diffview.Show(v.desk, diffview.Patch{Title: ref.ID, Against: "against " + changes.Base + ", with uncommitted work", Text: changes.Patch, Cut: changes.Cut})
	})
}

func (v *View) setup(ref builder.Ref) {
	run(v, "Setting up "+ref.ID, project.Setup, ref, func(result project.Result) {
		notice := desk.Notice{Text: "The worktree of " + ref.ID + " is set up."}
		if result.Output != "" {
			notice.Button, notice.Pressed = "Show Output", func() { v.showText("The setup of "+ref.ID, result.Output, "", nil) }
		}
		v.bar.Say(desk.Warned(notice, result.Warnings))
	})
}

// whenTrusted goes on once the user has seen and trusted a workspace's commands. If there is a way to go on without them, that is offered too.
func (v *View) whenTrusted(path string, without, then func()) {
	if !v.snapshot.Plot(path).Setup.Untrusted {
		then()
		return
	}
	run(v, "Reading the commands", project.Review, workspace.Folder{Path: path}, func(commands project.Commands) {
		box := widgets.NewDialog(v.window, "Trust the commands of "+builder.OneLine(filepath.Base(path))+"?", "Trust and Run", func() {
			run(v, "Saving", project.Trust, project.TrustRequest{Path: path, Digest: commands.Digest}, func(project.Commands) { then() })
		})
		if without != nil {
			box.Offer("Go On Without Them", without)
		}
		pane, _ := box.Pane(commands.String(), 16)
		box.Open(nil, box.Note("They come with the repository, and would run as you. If their text changes, you are asked again."), pane)
	})
}

func (v *View) askWorkspace() {
	v.bar.PickFolder(v.window, "Choose a workspace", "Add Workspace", v.addWorkspace)
}

func (v *View) addWorkspace(path string) {
	first := len(v.snapshot.Builders) == 0
	run(v, "Adding the workspace", workspace.Add, workspace.Folder{Path: path}, func(added workspace.Folder) {
		if v.board.selected = (key{plotItem, builder.Ref{Workspace: added.Path}}); first {
			v.askSpawn(added.Path, false)
		} else {
			v.bar.Tell("Added " + widgets.HomePath(added.Path) + ".")
			v.board.choose(v.board.current())
		}
	})
}

func (v *View) removeWorkspace(folder workspace.Folder) {
	text := "Removed " + widgets.HomePath(folder.Path) + " from the list. The folder stays."
	if len(v.snapshot.Within([]string{folder.Path}).Everyone()) > 0 {
		text += " So does its plot, for as long as it has builders."
	}
	run(v, "Removing the workspace", workspace.Remove, folder, func(workspace.Folder) {
		v.bar.Say(desk.Notice{Text: text, Button: undo, Pressed: func() { run(v, "Adding the workspace", workspace.Add, folder, nil) }})
	})
}
