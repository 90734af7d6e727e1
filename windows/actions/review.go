package actions

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Review shows the files that keep a builder stopped, and starts it if the user trusts them.
func (a Actions) Review(ref builder.Ref) {
	desk.Run(a.Bar, desk.Task[builder.Ref, handoff.Untrusted]{
		Doing: "Reading the files of " + ref.ID, Action: handoff.Review, Request: ref,
		Done: func(shown handoff.Untrusted) { a.askTrust(ref, shown) },
	})
}

func (a Actions) askTrust(ref builder.Ref, shown handoff.Untrusted) {
	box := widgets.NewDialog(a, "Trust what "+ref.ID+" would run?", "Trust and Start", func() {
		desk.Run(a.Bar, desk.Task[handoff.PickupRequest, lifecycle.Outcome]{
			Doing: "Starting " + ref.ID, Action: handoff.Pickup,
			Request: handoff.PickupRequest{Choice: handoff.Choice{Ref: ref}, Trust: true},
			Done:    func(outcome lifecycle.Outcome) { a.showStarted(ref.ID+" is running.", outcome) },
		})
	})
	box.Width = 760
	box.Cancel.Set("Not Now", true)
	var names []string
	for _, file := range shown.Files {
		names = append(names, builder.OneLine(file))
	}
	if shown.Cut {
		shown.Patch += "\nThe rest is too long to be shown. Read the files themselves."
	}
	files := box.Pane(strings.Join(names, "\n"), 4)
	content := []fyne.CanvasObject{
		box.Note("An agent, git, direnv or Codev would load or run these files as you, and they differ from your own."), files,
	}
	if shown.Patch != "" {
		changes := box.Pane(strings.TrimSuffix(shown.Patch, "\n"), 12)
		content = append(content, box.Note("This is how they differ:"), changes)
	}
	box.Open(nil, content...)
}

func (a Actions) showStarted(words string, outcome lifecycle.Outcome) {
	a.Bar.Tell(words, outcome.Warnings...)
	desk.Run(a.Bar,
		desk.Task[builder.Ref, action.None]{Doing: "Opening a terminal", Action: lifecycle.OpenTerminal, Request: outcome.Ref()})
}
