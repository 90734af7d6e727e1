package actions

import (
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (a Actions) askFinishAll(refs []builder.Ref) {
	var submit func()
	box := widgets.NewDialog(a, "Finish "+builder.Count(len(refs), "builder"), "Finish", func() { submit() })
	method := box.Choice("Merge", "Squash", "Pull Request")
	submit = func() {
		request := finish.SeveralRequest{Builders: refs, Method: finishMethods[method.Selected]}
		a.whenCheckTrusted(refs[0].Home(), request.Method, func(noCheck bool) {
			request.NoCheck = noCheck
			desk.Run(a.Bar, desk.Task[finish.SeveralRequest, finish.SeveralResult]{
				Doing: "Finishing " + builder.Count(len(refs), "builder"), Action: finish.Several, Request: request, Edit: box.Reopen,
				Done: a.finishedAll,
			})
		})
	}
	var lines []string
	for _, ref := range refs {
		b, _ := a.Snapshot.Find(ref)
		lines = append(lines, ref.ID+"  "+strings.Join(b.Details(), ", "))
	}
	box.Open(method, widgets.Form(widgets.FormRow{Label: "How", Input: method}),
		box.Note("They land in an order that merges, up to the first conflict. A workspace's check runs first, on all that would land."),
		box.Pane(strings.Join(lines, "\n"), 12))
}

func (a Actions) finishedAll(result finish.SeveralResult) {
	var warnings []string
	if result.Stopped != "" {
		warnings = append(warnings, result.Trouble())
	}
	for _, done := range result.Finished {
		warnings = append(warnings, done.Warnings...)
	}
	a.Bar.Tell("Finished "+builder.Count(len(result.Finished), "builder")+".", warnings...)
}

// whenCheckTrusted is whenTrusted for a finish that would run its workspace's check.
func (a Actions) whenCheckTrusted(home builder.Ref, method finish.Method, then func(noCheck bool)) {
	if method == finish.PullRequest || !a.Snapshot.On(home.Machine).Plot(home.Workspace).Setup.Check {
		then(false)
		return
	}
	a.whenTrusted(home, func() { then(true) }, func() { then(false) })
}
