package actions

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/branch"
	"github.com/muster-app/muster/app/feature/review/pulls"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// detailOf returns what is known of a builder's branch, which may be nothing.
func detailOf(b builder.Builder) (detail builder.Detail, standing builder.Standing) {
	if b.Detail != nil {
		detail = *b.Detail
	}
	if detail.Standing != nil {
		standing = *detail.Standing
	}
	return detail, standing
}

// branchEntries are those for a builder's commits, its base and its pull request.
func (a Actions) branchEntries(b builder.Builder) []widgets.Entry {
	detail, _ := detailOf(b)
	commit := entry(a, "Commit…", branch.Commit, branch.CommitRequest{Ref: b.Ref(), Message: "any"}, func() { a.AskCommit(b, func() {}) })
	entries := []widgets.Entry{unless(detail.Uncommitted == 0, "nothing is uncommitted", commit), a.updateEntry(b)}
	if pull := detail.PullRequest; pull != nil {
		entries = append(entries, widgets.Entry{Label: "Open Pull Request " + pull.Name(), Do: func() { Browse(pull.URL) }})
		if pull.IsOpen() {
			entries = append(entries, a.feedbackEntry(b, "Send Its Checks and Comments"))
		}
	}
	return entries
}

// Browse opens a web address in the browser. Any other kind of address might start a program.
func Browse(address string) {
	if parsed, err := url.Parse(address); err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") {
		_ = fyne.CurrentApp().OpenURL(parsed) // with no browser there is nothing else to try
	}
}

func (a Actions) feedbackEntry(b builder.Builder, label string) widgets.Entry {
	return entry(a, label, pulls.Send, b.Ref(), func() {
		run(a, "Reading the pull request of "+b.ID, pulls.Send, b.Ref(),
			func(delivery lifecycle.Delivery) { a.Bar.Say(Delivered(delivery)) })
	})
}

// AskCommit asks for the message with which to commit a builder's work.
func (a Actions) AskCommit(b builder.Builder, done func()) {
	var submit func()
	box := widgets.NewDialog(a, "Commit the work of "+b.ID, "Commit", func() { submit() })
	message := box.Field("What it has done, and why", 4)
	used := a.KeepDraft(DraftOf("commit", b.Ref()), message)
	if detail, standing := detailOf(b); message.Text == "" && standing.Ahead == 0 && detail.Uncommitted > 0 {
		message.SetText(b.Title)
	}
	box.Require(message)
	skipHooks := widgets.NewCheck("Skip the repository's hooks", false)
	submit = func() {
		desk.Run(a.Bar, desk.Task[branch.CommitRequest, branch.Committed]{
			Doing: "Committing the work of " + b.ID, Action: branch.Commit, Edit: box.Reopen,
			Request: branch.CommitRequest{Ref: b.Ref(), Message: message.Text, NoVerify: skipHooks.Checked},
			Done: func(committed branch.Committed) {
				used()
				a.Bar.Tell(committed.Summary(), committed.Warnings...)
				done()
			},
		})
	}
	detail, _ := detailOf(b)
	note := fmt.Sprintf("It commits %s on %s, new ones too.", builder.Count(detail.Uncommitted, "changed file"), b.Branch)
	box.Open(message, box.Note(note), widgets.Inset(0, 6, message), skipHooks)
}

func (a Actions) updateEntry(b builder.Builder) widgets.Entry {
	detail, standing := detailOf(b)
	request := branch.UpdateRequest{Ref: b.Ref()}
	label := "Update from " + builder.Shorten(builder.OneLine(cmp.Or(standing.Base, "its Base")), 30)
	if detail.BaseConflict() != nil {
		label = "Resolve Conflicts…"
	}
	update := entry(a, label, branch.Update, request, func() { a.update(request) })
	return unless(standing.Behind+standing.BaseBehind == 0 || standing.Merged, "it is up to date", update)
}

func (a Actions) update(request branch.UpdateRequest) {
	run(a, "Updating "+request.ID, branch.Update, request, func(updated branch.Updated) {
		if len(updated.Conflicts) == 0 || updated.Asked != nil {
			a.Bar.Tell(updated.Summary(), updated.Warnings...)
			return
		}
		request.Ask = true
		box := widgets.NewDialog(a, request.ID+" conflicts with "+builder.OneLine(updated.Base), "Ask the Agent",
			func() { a.update(request) })
		box.Open(box.Accept, box.Note("Nothing was changed. Its agent can bring the base in, and resolve these files:"),
			box.Pane(strings.Join(updated.Conflicts, "\n"), 10))
	})
}
