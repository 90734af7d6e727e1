package incomingwindow

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// PickUp shows a handoff's note, and what it would run, before it is taken up. The hierarchy uses it too.
func PickUp(window fyne.Window, bar *desk.Bar, snapshot builder.Snapshot, entry builder.Incoming, done func(builder.Ref)) {
	request := handoff.PickupRequest{Choice: handoff.Choice{Ref: entry.Ref, Key: entry.Key}}
	var submit func()
	box := widgets.NewDialog(window, "Pick up "+entry.ID+" from @"+entry.From, "Pick Up", func() { submit() })
	note := box.Prose(entry.ThreadEntry(), 10)
	id := box.Field(entry.ID, 1)
	branch := box.Field(entry.Branch, 1)
	rows := []widgets.FormRow{{Label: "Id", Input: id}, {Label: "Branch", Input: branch}}
	content := []fyne.CanvasObject{note, box.Note(facts(entry))}
	focus := fyne.Focusable(box.Accept)

	isWhole := agent.IsWhole(entry.Command)
	var runs *widgets.Choice
	if len(entry.Command) > 0 {
		command, _ := box.Pane(entry.CommandLine(), 8)
		const fitInARow = 4
		options := slices.Clone(snapshot.Agents[:min(fitInARow, len(snapshot.Agents))])
		about := "@" + entry.From + " ran this command, whose values did not travel. Choose an agent of yours:"
		if isWhole {
			options = append(options, "Theirs")
			about = "@" + entry.From + " ran this command. If you choose Theirs, it runs as you:"
		}
		content = append(content, widgets.NewText(about, widgets.Body, widgets.Wrap), command)
		runs = box.Choice(options...)
		rows = slices.Insert(rows, 0, widgets.FormRow{Label: "Run", Input: runs})
		focus = runs
	}
	submit = func() {
		request.As = strings.TrimSpace(id.Text)
		request.Branch = strings.TrimSpace(branch.Text)
		request.Agent = ""
		request.Command = nil
		switch {
		case runs == nil:
		case isWhole && runs.Selected == len(runs.Options)-1:
			request.Command = entry.Command
		default:
			request.Agent = runs.Options[runs.Selected]
		}
		desk.Run(bar, desk.Task[handoff.PickupRequest, lifecycle.Outcome]{
			Doing: "Picking up " + entry.ID, Action: handoff.Pickup, Request: request, Edit: box.Reopen,
			Done: func(outcome lifecycle.Outcome) {
				if len(outcome.Untrusted) > 0 {
					Review(window, bar, outcome.Ref())
				} else {
					showStarted(bar, "Picked up "+outcome.ID+".", outcome)
				}
				done(outcome.Ref())
			},
		})
	}
	box.Open(focus, append(content, widgets.Form(rows...))...)
}

func facts(entry builder.Incoming) string {
	age, _ := builder.Ago(entry.At, time.Now())
	parts := []string{widgets.Fact(filepath.Base(entry.Workspace)), widgets.Fact(entry.Title), entry.Agent, age}
	if entry.Issue != "" {
		parts = append(parts, "issue #"+entry.Issue)
	}
	if entry.Conversation {
		parts = append(parts, "with its conversation")
	}
	return builder.OneLine(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "))
}

// Row is one entry, with its buttons. They are within a scroller, if that is not nil.
func Row(bar *desk.Bar, snapshot builder.Snapshot, entry builder.Incoming, within *container.Scroll, pickUp func()) fyne.CanvasObject {
	choice := handoff.Choice{Ref: entry.Ref, Key: entry.Key}
	pick := widgets.NewButton("Pick Up", widget.HighImportance, pickUp)
	issue := widgets.NewButton("Open Issue", widget.LowImportance, func() {
		desk.Run(bar, desk.Task[handoff.Choice, action.None]{Doing: "Opening the issue", Action: handoff.OpenIssue, Request: choice})
	})
	pick.Within, issue.Within, issue.Hidden = within, within, handoff.OpenIssue.WhyNot(snapshot, choice) != ""
	name := "#" + entry.ID
	return widgets.TitledRow(name, strings.TrimPrefix(entry.Summary(), name+" "), facts(entry), pick, issue)
}
