package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (a Actions) askFinish(b builder.Builder) {
	run(a, "Looking at where "+b.ID+" lands", finish.Plan, b.Ref(), func(choices finish.Choices) {
		choices.Ref = b.Ref()
		a.chooseFinish(choices)
	})
}

var finishMethods = []finish.Method{finish.Merge, finish.Squash, finish.PullRequest}

func (a Actions) chooseFinish(choices finish.Choices) {
	var submit func()
	box := widgets.NewDialog(a, "Finish "+choices.ID, "Finish", func() { submit() })
	method := box.Choice("Merge", "Squash", "Pull Request")
	// Work with a pull request is meant to land there.
	if b, _ := a.Snapshot.Find(choices.Ref); b.Detail != nil && b.Detail.PullRequest.IsOpen() {
		method.Selected = slices.Index(finishMethods, finish.PullRequest)
	}
	message := box.Field("Made from its title and its commits", 3)
	note := box.Note("")
	branch := widgets.NewSelect(choices.Branches, 0)
	targets := choices.Targets
	if choices.Base != "" && !slices.Contains(targets, choices.Base) {
		targets = append([]string{choices.Base}, targets...)
	}
	into := widgets.NewSelect(targets, slices.Index(targets, choices.Base))
	into.Hint = "Choose a branch"
	skipHooks := widgets.NewCheck("Skip the repository's hooks", false)
	skipCheck := widgets.NewCheck("Skip the workspace's check", false)
	own, _ := a.Snapshot.Find(choices.Ref)
	rivals := a.Snapshot.Rivals(own)
	dropRest := widgets.NewCheck("Clean up the rest of its group: "+builder.Shorten(namesOf(rivals), 40), len(rivals) > 0)
	commit := box.Field("The message for "+builder.Count(len(choices.Uncommitted), "uncommitted file"), 1)
	update := func() {
		note.Set(finishNote(choices, finishMethods[method.Selected], branch.Value(), into.Value()))
		box.Accept.Set(box.Accept.Text, into.Value() != "" && (len(choices.Uncommitted) == 0 || strings.TrimSpace(commit.Text) != ""))
	}
	if len(choices.Uncommitted) > 0 {
		commit.SetText(cmp.Or(own.Title, "Work of "+own.ID))
	}
	commit.Watch(func(string) { update() })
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
			NoCheck:  skipCheck.Checked,
			Commit:   commit.Text,
			DropRest: dropRest.Checked,
		}
		// To name a branch is to accept what the note has said, and no more than that.
		if into.Value() != choices.Base || choices.Foreign > 0 {
			request.Into = into.Value()
		}
		if len(choices.Branches) > 1 {
			request.Branch = branch.Value()
		}
		a.finish(request, box.Reopen)
	}
	rows := []widgets.FormRow{{Label: "How", Input: method}}
	if len(choices.Branches) > 1 {
		rows = append(rows, widgets.FormRow{Label: "Branch", Input: branch})
	}
	rows = append(rows, []widgets.FormRow{{Label: "Into", Input: into}, {Label: "Message", Input: message}, {Input: skipHooks}}...)
	if len(choices.Uncommitted) > 0 {
		rows = slices.Insert(rows, 0, widgets.FormRow{Label: "Commit first", Input: commit})
	}
	if a.Snapshot.On(choices.Machine).Plot(choices.Workspace).Setup.Check {
		rows = append(rows, widgets.FormRow{Input: skipCheck})
	}
	if len(rivals) > 0 {
		rows = append(rows, widgets.FormRow{Input: dropRest})
	}
	var focus fyne.Focusable = method
	if choices.Base == "" {
		focus = into
	}
	box.Open(focus, widgets.Form(rows...), note)
}

func namesOf(builders []builder.Builder) string {
	var names []string
	for _, b := range builders {
		names = append(names, b.ID)
	}
	return strings.Join(names, ", ")
}

func (a Actions) finish(request finish.Request, edit func()) {
	start := func(noCheck bool) {
		request.NoCheck = noCheck
		desk.Run(a.Bar, desk.Task[finish.Request, finish.Result]{
			Doing: "Finishing " + request.ID, Action: finish.Finish, Request: request, Edit: edit, Done: a.finished,
		})
	}
	if request.NoCheck {
		start(true)
	} else {
		a.whenCheckTrusted(request.Home(), request.Method, start)
	}
}

// finishNote says what a finish with these choices will do.
func finishNote(choices finish.Choices, method finish.Method, branch, into string) string {
	if into == "" {
		return fmt.Sprintf("Choose where its work lands. It has no base, since %s.", choices.NoBase)
	}
	format := "Merges %s into %s, and cleans the builder up."
	switch method {
	case finish.Squash:
		format = "Adds the work of %s to %s as one commit, and cleans the builder up."
	case finish.PullRequest:
		format = "Pushes %s, and opens a pull request against %s with gh. The builder stays until that is merged."
	}
	sentences := []string{fmt.Sprintf(format, branch, into)}
	if len(choices.Uncommitted) > 0 {
		sentences = append(sentences, "First it commits "+builder.FewOf(choices.Uncommitted)+".")
	}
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
	if result.PullRequest != "" {
		notice.Button, notice.Pressed = "Open", func() { Browse(result.PullRequest) }
	}
	if result.Commit != "" {
		notice.Button, notice.Pressed = desk.Undo, func() {
			run(a, "Undoing the finish of "+result.ID, finish.Undo, result.Ref, func(undone finish.Undone) {
				a.Bar.Tell(undone.Summary(), undone.Warnings...)
				a.restore(result.Dropped)
			})
		}
	}
	a.Bar.Say(desk.Warned(notice, result.Warnings))
}
