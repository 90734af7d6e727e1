package actions

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (a Actions) askFinish(b builder.Builder) {
	run(a, "Looking at where "+b.ID+" lands", finish.Plan, b.Ref(), a.chooseFinish)
}

var finishMethods = []finish.Method{finish.Merge, finish.Squash, finish.PullRequest}

func (a Actions) chooseFinish(choices finish.Choices) {
	var submit func()
	box := widgets.NewDialog(a, "Finish "+choices.ID, "Finish", func() { submit() })
	method := box.Choice("Merge", "Squash", "Pull Request")
	message := box.Field("Made from its title and its commits",
		3)
	note := box.Note("")
	branch := widgets.NewSelect(choices.Branches, 0)
	targets := choices.Targets
	if choices.Base != "" && !slices.Contains(targets, choices.Base) {
		targets = append([]string{choices.Base}, targets...)
	}
	into := widgets.NewSelect(targets, slices.Index(targets, choices.Base))
	into.Hint = "Choose a branch"
	skipHooks := widgets.NewCheck("Skip the repository's hooks", false)
	update := func() {
		note.Set(finishNote(choices, finishMethods[method.Selected], branch.Value(), into.Value()))
		box.Accept.Set(box.Accept.Text, into.Value() != "")
	}
	method.OnChanged = update
	branch.OnChanged = update
	into.OnChanged = update
	update()
	submit = func() {
		request := finish.Request{
			Ref:      choices.Ref,
			Method:   finishMethods[method.Selected],
			Message:  message.Text,
			NoVerify: skipHooks.Checked,
		}
		// To name a branch is to accept what the note has said, and no more than that.
		if into.Value() != choices.Base || choices.Foreign > 0 {
			request.Into = into.Value()
		}
		if len(choices.Branches) > 1 {
			request.Branch = branch.Value()
		}
		desk.Run(a.Bar, desk.Task[finish.Request, finish.Result]{
			Doing: "Finishing " + choices.ID, Action: finish.Finish, Request: request, Edit: box.Reopen, Done: a.finished,
		})
	}
	rows := []widgets.FormRow{{Label: "How", Input: method}}
	if len(choices.Branches) > 1 {
		rows = append(rows, widgets.FormRow{Label: "Branch", Input: branch})
	}
	rows = append(rows, []widgets.FormRow{{Label: "Into", Input: into}, {Label: "Message", Input: message}, {Input: skipHooks}}...)
	var focus fyne.Focusable = method
	if choices.Base == "" {
		focus = into
	}
	box.Open(focus, widgets.Form(rows...), note)
}

// finishNote says what a finish with these choices will do.
func finishNote(choices finish.Choices, method finish.Method, branch, into string) string {
	if into == "" {
		return fmt.Sprintf("Choose where its work lands. It has no base, since %s.", choices.NoBase)
	}
	format := "Merges %s into %s"
	switch method {
	case finish.Squash:
		format = "Adds the work of %s to %s as one commit"
	case finish.PullRequest:
		format = "Pushes %s, opens a pull request against %s with gh"
	}
	sentences := []string{fmt.Sprintf(format, branch, into) + ", and cleans the builder up."}
	if len(choices.Branches) > 1 {
		sentences = append(sentences, "It has work on "+strings.Join(choices.Branches, " and ")+", of which only the chosen branch lands.")
	}
	if into != choices.Base {
		return strings.Join(append(sentences, "Whatever else the branch began with comes along."), " ")
	}
	if choices.Foreign > 0 {
		sentences = append(sentences, builder.Count(choices.Foreign, "commit")+" that it did not make will come along.")
	}
	for _, warning := range choices.Warnings {
		sentences = append(sentences, "Note that "+warning+".")
	}
	return strings.Join(sentences, " ")
}

func (a Actions) finished(result finish.Result) {
	notice := desk.Notice{Text: result.Summary()}
	if address, err := url.Parse(result.PullRequest); err == nil && address.Scheme == "https" {
		notice.Button, notice.Pressed = "Open", func() { _ = fyne.CurrentApp().OpenURL(address) }
	}
	if result.Commit != "" {
		notice.Button, notice.Pressed = desk.Undo, func() {
			run(a, "Undoing the finish of "+result.ID, finish.Undo, result.Ref, func(undone finish.Undone) {
				a.Bar.Tell(undone.Summary(), undone.Warnings...)
			})
		}
	}
	a.Bar.Say(desk.Warned(notice, result.Warnings))
}
