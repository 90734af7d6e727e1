package hierarchy

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/diffview"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const undo = "Undo"

func (v *View) recover(refs ...builder.Ref) {
	// A row that the user can see and press is not too old.
	request := recovery.Request{Builders: refs, Policy: recovery.Policy{IncludeStale: true}}
	run(v, "Recovering "+builder.Count(len(refs), "builder"), recovery.Recover, request, func(results recovery.Results) {
		failures := results.Faults()
		if len(failures) == 0 {
			v.bar.Tell("Recovered "+builder.Count(len(refs)-len(results.Failures()), "builder")+".", results.Warnings()...)
			return
		}
		v.bar.Say(desk.Notice{
			Text:   fmt.Sprintf("%s did not come back. %s: %s", builder.Count(len(failures), "builder"), failures[0].ID, failures[0].Error),
			Failed: true, Button: "View", Pressed: func() { v.desk.Open(role.RecoverWindow) },
		})
	})
}

// showText shows what a program printed, from its end.
func (v *View) showText(title, text, button string, pressed func()) {
	box := widgets.NewDialog(v.window, title, button, pressed)
	box.Width = 930
	box.Cancel.Text = "Close"
	pane, lines := box.Pane(text, 60)
	box.Open(nil, pane)
	widgets.ScrollByKey(lines.Scroll, fyne.KeyEnd)
}

func (v *View) peek(ref builder.Ref) {
	run(v, "Reading the screen of "+ref.ID, inspect.Peek, ref, func(screen inspect.Screen) {
		v.markRead(ref)
		v.showText(ref.ID+": its last screen, read-only", cmp.Or(screen.Text, "(The screen is blank.)"), "Refresh", func() { v.peek(ref) })
	})
}

// markRead notes that the user has been shown a builder's turn.
func (v *View) markRead(ref builder.Ref) {
	if b, err := v.snapshot.Find(ref); err == nil && b.Unread {
		run(v, "Marking "+ref.ID, inspect.MarkRead, ref, func(action.None) {})
	}
}

func (v *View) discardHeld(ref builder.Ref) {
	run(v, "Discarding", lifecycle.DiscardHeld, ref, func(discarded lifecycle.Discarded) {
		v.bar.Say(desk.Notice{Text: "Discarded " + builder.Count(len(discarded.Messages),
			"message") + ".", Button: "Copy", Pressed: func() {
			fyne.CurrentApp().Clipboard().SetContent(strings.Join(discarded.Messages, "\n\n"))
		}})
	})
}

func (v *View) viewDiff(ref builder.Ref) {
	run(v, "Reading the diff of "+ref.ID, inspect.Diff, ref, func(changes inspect.Changes) {
		v.markRead(ref)
		diffview.Show(v.desk, diffview.Patch{
			Title:   ref.ID,
			Against: "against " + changes.Base + ", with uncommitted work",
			Text:    changes.Patch,
			Cut:     changes.Cut,
		})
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

// whenTrusted goes on once the user has seen and trusted a workspace's commands.
// If there is a way to go on without them, that is offered too.
func (v *View) whenTrusted(home builder.Ref, without, then func()) {
	path := home.Workspace
	if !v.snapshot.On(home.Machine).Plot(path).Setup.Untrusted {
		then()
		return
	}
	run(v, "Reading the commands", project.Review.On(home.Machine), workspace.Folder{Path: path}, func(commands project.Commands) {
		box := widgets.NewDialog(v.window, "Trust the commands of "+home.Place()+"?", "Trust and Run", func() {
			run(v, "Saving", project.Trust.On(home.Machine), project.TrustRequest{Path: path, Digest: commands.Digest},
				func(project.Commands) { then() })
		})
		if without != nil {
			box.Offer("Go On Without Them", without)
		}
		pane, _ := box.Pane(commands.String(), 16)
		box.Open(nil, box.Note("They come with the repository, and would run as you. If their text changes, you are asked again."), pane)
	})
}

func (v *View) askWorkspace() {
	v.bar.PickFolder(v.window, "Choose a workspace", "Add Workspace", func(path string) {
		v.addWorkspace(builder.Ref{Workspace: path}, nil)
	})
}

func (v *View) addWorkspace(home builder.Ref, edit func()) {
	first := len(v.snapshot.Builders) == 0
	desk.Run(v.bar, desk.Task[workspace.Folder, workspace.Folder]{
		Doing: "Adding the workspace", Action: workspace.Add.On(home.Machine), Request: workspace.Folder{Path: home.Workspace}, Edit: edit,
		Done: func(added workspace.Folder) {
			home.Workspace = added.Path
			v.Select(home)
			if first {
				v.askSpawn(home, false)
			} else {
				v.bar.Tell("Added " + widgets.PathOn(home.Machine, added.Path) + home.On() + ".")
			}
		},
	})
}

func (v *View) removeWorkspace(home builder.Ref) {
	folder := workspace.Folder{Path: home.Workspace}
	text := "Removed " + widgets.PathOn(home.Machine, folder.Path) + home.On() + " from the list. The folder stays."
	if len(v.within(home).Everyone()) > 0 {
		text += " So does its plot, for as long as it has builders."
	}
	run(v, "Removing the workspace", workspace.Remove.On(home.Machine), folder, func(workspace.Folder) {
		v.bar.Say(desk.Notice{Text: text, Button: undo, Pressed: func() {
			run(v, "Adding the workspace", workspace.Add.On(home.Machine), folder, nil)
		}})
	})
}

// within returns one workspace's part of the snapshot.
func (v *View) within(home builder.Ref) builder.Snapshot {
	return v.snapshot.On(home.Machine).Within([]string{home.Workspace})
}
