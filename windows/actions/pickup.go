package actions

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/role"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// PickUp shows a handoff's note, and what it would run, before it is taken up.
func (a Actions) PickUp(entry builder.Incoming) {
	request := handoff.PickupRequest{Choice: handoff.Choice{Ref: entry.Ref, Key: entry.Key}}
	var submit func()
	box := widgets.NewDialog(a, "Pick up "+entry.ID+" from @"+entry.From, "Pick Up", func() { submit() })
	note := box.Sheet(HandoffLines(entry), 12)
	id := box.Field(entry.ID, 1)
	branch := box.Field(entry.Branch, 1)
	rows := []widgets.FormRow{{Label: "Id", Input: id}, {Label: "Branch", Input: branch}}
	content := []fyne.CanvasObject{note, box.Note(a.IncomingFacts(entry))}
	focus := fyne.Focusable(box.Accept)

	isWhole := agent.IsWhole(entry.Command)
	var runs *widgets.Choice
	if len(entry.Command) > 0 {
		command := box.Pane(entry.CommandLine(), 8)
		const fitInARow = 4
		options := slices.Clone(a.Snapshot.Agents[:min(fitInARow, len(a.Snapshot.Agents))])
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
		desk.Run(a.Bar, desk.Task[handoff.PickupRequest, lifecycle.Outcome]{
			Doing: "Picking up " + entry.ID, Action: handoff.Pickup, Request: request, Edit: box.Reopen,
			Done: func(outcome lifecycle.Outcome) {
				a.Go(role.Showing(outcome.Ref()))
				if len(outcome.Untrusted) > 0 {
					a.Review(outcome.Ref())
				} else {
					a.showStarted("Picked up "+outcome.ID+".", outcome)
				}
			},
		})
	}
	box.Open(focus, append(content, widgets.Form(rows...))...)
}

// HandoffLines are an incoming builder's task and note, in full.
func HandoffLines(entry builder.Incoming) (lines []widgets.Line) {
	if entry.Title != "" {
		lines = append(lines, widgets.Paragraph(entry.Title, widgets.Strong))
	}
	if entry.Note == "" {
		return append(lines, widgets.Paragraph("@"+entry.From+" left no note.", widgets.Quiet))
	}
	return append(lines, widgets.Spaced(2, widgets.Paragraphs(entry.Note, widgets.Body)...)...)
}

// IncomingFacts are an incoming builder's small print.
func (a Actions) IncomingFacts(entry builder.Incoming) string {
	parts := []string{"from @" + entry.From, widgets.Fact(filepath.Base(entry.Workspace)), entry.Agent, a.Ago(entry.At)}
	if entry.Issue != "" {
		parts = append(parts, "issue #"+entry.Issue)
	}
	if entry.Conversation {
		parts = append(parts, "with its conversation")
	}
	return builder.OneLine(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "))
}

// IssueEntry opens the issue of an incoming builder.
func (a Actions) IssueEntry(incoming builder.Incoming) widgets.Entry {
	return direct(a, "Open Issue", "Opening the issue", handoff.OpenIssue, handoff.Choice{Ref: incoming.Ref, Key: incoming.Key})
}
