package hierarchy

import (
	"fmt"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (v *View) askFinish(b builder.Builder) {
	run(v, "Looking at where "+b.ID+" lands", finish.Plan, b.Ref(), v.chooseFinish)
}

var finishMethods = []finish.Method{finish.Merge, finish.Squash, finish.PullRequest}

func (v *View) chooseFinish(choices finish.Choices) {
	var submit func()
	box := widgets.NewDialog(v.window, "Finish "+choices.ID, "Finish", func() { submit() })
	method := box.Choice("Merge", "Squash", "Pull Request")
	message := box.Field("Made from its title and its commits",
		3)
	note := box.Note("")
	branch := widget.NewSelect(choices.Branches, nil)
	into := widget.NewSelect(choices.Targets, nil)
	branch.Selected, into.Selected, into.PlaceHolder = choices.Branches[0], choices.Base, "Choose a branch"
	skipHooks := widget.NewCheck("Skip the repository's hooks", nil)
	update := func() {
		note.Set(finishNote(choices, finishMethods[method.Selected], branch.Selected, into.Selected))
		box.Accept.Set(box.Accept.Text, into.Selected != "")
	}
	method.OnChanged, branch.OnChanged, into.OnChanged = update, func(string) { update() }, func(string) { update() }
	update()
	submit = func() {
		request := finish.Request{
			Ref:      choices.Ref,
			Method:   finishMethods[method.Selected],
			Message:  message.Text,
			NoVerify: skipHooks.Checked,
		}
		// To name a branch is to accept what the note has said, and no more than that.
		if into.Selected != choices.Base || choices.Foreign > 0 {
			request.Into = into.Selected
		}
		if len(choices.Branches) > 1 {
			request.Branch = branch.Selected
		}
		desk.Run(v.bar, desk.Task[finish.Request, finish.Result]{
			Doing: "Finishing " + choices.ID, Action: finish.Finish, Request: request, Edit: box.Reopen, Done: v.finished,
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

func (v *View) finished(result finish.Result) {
	notice := desk.Notice{Text: result.Summary()}
	if address, err := url.Parse(result.PullRequest); err == nil && address.Scheme == "https" {
		notice.Button, notice.Pressed = "Open", func() { _ = fyne.CurrentApp().OpenURL(address) }
	}
	if result.Commit != "" {
		notice.Button, notice.Pressed = undo, func() {
			run(v, "Undoing the finish of "+result.ID, finish.Undo, result.Ref, func(undone finish.Undone) {
				v.bar.Tell(undone.Summary(), undone.Warnings...)
			})
		}
	}
	v.bar.Say(desk.Warned(notice, result.Warnings))
}
