package actions

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/feature/workspace/relink"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// showText shows what a program printed, from its end.
func (a Actions) showText(title, text string) {
	box := widgets.NewDialog(a, title, "", nil)
	box.Width = 930
	box.Open(nil, box.Pane(text, 60))
	widgets.KeyOverOverlay(a.Canvas().Overlays().Top(), fyne.KeyEnd)
}

func (a Actions) setup(ref builder.Ref) {
	run(a, "Setting up "+ref.ID, project.Setup, ref, func(result project.Result) {
		notice := desk.Notice{Text: "The worktree of " + ref.ID + " is set up."}
		if result.Output != "" {
			notice.Button, notice.Pressed = "Show Output", func() { a.showText("The setup of "+ref.ID, result.Output) }
		}
		a.Bar.Say(desk.Warned(notice, result.Warnings))
	})
}

// whenTrusted goes on once the user has seen and trusted a workspace's commands.
// If there is a way to go on without them, that is offered too.
func (a Actions) whenTrusted(home builder.Ref, without, then func()) {
	path := home.Workspace
	if !a.Snapshot.On(home.Machine).Plot(path).Setup.Untrusted {
		then()
		return
	}
	run(a, "Reading the commands", project.Review.On(home.Machine), workspace.Folder{Path: path}, func(commands project.Commands) {
		box := widgets.NewDialog(a, "Trust the commands of "+home.Place()+"?", "Trust and Run", func() {
			run(a, "Saving", project.Trust.On(home.Machine), project.TrustRequest{Path: path, Digest: commands.Digest},
				func(project.Commands) { then() })
		})
		if without != nil {
			box.Offer("Go On Without Them", without)
		}
		pane := box.Pane(commands.String(), 16)
		box.Open(nil, box.Note("They come with the repository, and would run as you. If their text changes, you are asked again."), pane)
	})
}

// AskWorkspace asks for a folder of this machine to add.
func (a Actions) AskWorkspace() {
	a.PickFolder("Choose a workspace", "Add Workspace", func(path string) {
		a.addWorkspace(builder.Ref{Workspace: path}, nil)
	})
}

func (a Actions) addWorkspace(home builder.Ref, edit func()) {
	first := len(a.Snapshot.Builders) == 0
	desk.Run(a.Bar, desk.Task[workspace.Folder, workspace.Folder]{
		Doing: "Adding the workspace", Action: workspace.Add.On(home.Machine), Request: workspace.Folder{Path: home.Workspace}, Edit: edit,
		Done: func(added workspace.Folder) {
			home.Workspace = added.Path
			a.Go(role.Showing(home))
			if first {
				a.AskSpawn(home, false)
			} else {
				a.Bar.Tell("Added " + widgets.PathOn(home.Machine, added.Path) + home.On() + ".")
			}
		},
	})
}

func (a Actions) removeWorkspace(home builder.Ref) {
	folder := workspace.Folder{Path: home.Workspace}
	text := "Removed " + widgets.PathOn(home.Machine, folder.Path) + home.On() + " from the list. The folder stays."
	if len(a.within(home).Everyone()) > 0 {
		text += " So does its plot, for as long as it has builders."
	}
	run(a, "Removing the workspace", workspace.Remove.On(home.Machine), folder, func(workspace.Folder) {
		a.Bar.Say(desk.Notice{Text: text, Button: desk.Undo, Pressed: func() {
			run(a, "Adding the workspace", workspace.Add.On(home.Machine), folder, nil)
		}})
	})
}

// within returns one workspace's part of the snapshot.
func (a Actions) within(home builder.Ref) builder.Snapshot {
	return a.Snapshot.On(home.Machine).Within([]string{home.Workspace})
}

func (a Actions) relinkEntry(home builder.Ref) widgets.Entry {
	gone := slices.ContainsFunc(a.Snapshot.Plots, func(plot builder.Plot) bool { return plot.Ref() == home && plot.Dark != "" })
	ask := entry(a, "Relink…", relink.Relink.On(home.Machine), relink.Request{}, func() { a.AskRelink(home) })
	return unless(!gone && !slices.Contains(UnlinkedHomes(a.Snapshot), home), "it has not moved", ask)
}

// UnlinkedHomes returns the workspaces with builders that have lost their repository.
func UnlinkedHomes(snapshot builder.Snapshot) (homes []builder.Ref) {
	for _, b := range snapshot.Builders {
		if home := b.Ref().Home(); b.Unlinked && !slices.Contains(homes, home) {
			homes = append(homes, home)
		}
	}
	return homes
}
