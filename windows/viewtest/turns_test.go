package viewtest

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/app/role"
)

var firstTurnAt = time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)

func someTurns() timeline.Turns {
	long := strings.Repeat("It rounds now. ", 20)
	return timeline.Turns{Bytes: 2000, AllBytes: 5000, Budget: 2e9, Checkpoints: []timeline.Turn{
		{N: 1, At: firstTurnAt, Prompt: "Round the tax", Reply: long + "\n\nThe end of the first.", Files: []string{"tax.txt"},
			LeftOut: []string{"dump.sql"}},
		{N: 2, At: firstTurnAt.Add(time.Hour), Prompt: "And the fee", Reply: long + "\n\nThe end of the second.", Thinned: true},
	}}
}

func TestATurnIsShownRewoundAndForked(t *testing.T) {
	m := newMachine(shop(replied("fix")))
	answer(m, timeline.List, someTurns())
	answer(m, inspect.Usage, builder.Usage{Tokens: 1_200_000, Context: 50, Window: 200, Memory: 230e6})
	answer(m, timeline.Rewind, timeline.Rewound{Ref: fix, N: 1, Undo: 3, Files: []string{"tax.txt"}})
	answer(m, timeline.Diff, inspect.Changes{Ref: fix, Base: "checkpoint 0", Patch: taxPatch("222")})
	refuse(m, timeline.Fork, "the disk is full")
	u := open(t, m, role.InboxWindow)
	u.sees("1.2M tokens · 25% of context · 230 MB")
	u.click("Turns")
	u.sees("Checkpoint 1", "Round the tax", "Left out from here on: dump.sql", "thinned out", "Its checkpoints take 2.0 kB")

	u.click("Rewind")
	u.sees("Rewind fix to checkpoint 1?")
	u.submits()
	u.asks("rewind", answerTo("fix", `"n":1`))
	u.click("Undo")
	u.asks("rewind", answerTo("fix", `"n":3`))

	u.click("Fork")
	u.types("Round down")
	u.submits()
	u.asks("fork", answerTo("fix", `"at":1,"agent":"claude","prompt":"Round down"`))

	u.click("Diff")
	u.switchTo("Muster: Patch of fix, checkpoint 1")
	u.sees("against checkpoint 0", "Needle")
}

func TestTheSearchBoxFindsWhatAFinishedBuilderSaid(t *testing.T) {
	m := newMachine(shop(replied("fix")))
	old := timeline.Choice{Ref: builder.Ref{Workspace: "/shop", ID: "old"}, Key: "k"}
	answer(m, timeline.List, someTurns())
	answer(m, timeline.Search, timeline.Matches{Matches: []timeline.Match{
		{Choice: old, State: "pull-request", Kind: timeline.OfBuilder, In: "words", Snippet: "It rounds now.", At: firstTurnAt},
	}})
	answer(m, timeline.ListFinished, timeline.Finished{Builders: []timeline.Past{{Choice: old, Title: "Tax", Ended: builder.EndedMerged}}})
	u := open(t, m, role.HistoryWindow)
	u.click("Builders")
	u.sees("old Tax merged", "Round the tax")
	u.seesNo("Rewind")

	u.ctrl(fyne.KeyK)
	u.types("rounds")
	u.sees("sent as a pull request", "It rounds now.")
	u.presses(fyne.KeyReturn)
	u.switchTo("Muster: Turns of old")
	// Only the turn that was found is shown whole.
	u.sees("Round the tax", "The end of the first.")
	u.seesNo("The end of the second.")
}

func TestChangesAreShownSinceTheLastLookAndAgainstARival(t *testing.T) {
	own := replied("fix")
	own.Group = "g"
	rival := own
	rival.ID = "other"
	m := newMachine(shop(own, rival))
	answerWith(m, comment.Read, func(request comment.ReviewRequest) (comment.Review, error) {
		found := reviewOf(taxPatch("222"))
		found.Looked = "seen"
		if request.Since == "seen" || request.Against == "other" {
			found.Patch = ""
		}
		return found, nil
	})
	u := open(t, m, role.Answering(fix))
	u.click("Changes")
	u.asks("mark-looked", answerTo("fix", `"digest":"`+comment.DigestOf(taxPatch("222"))+`"`))
	u.click("All changes")
	u.click("Since my last look")
	u.sees("Nothing has changed since you last looked.")
	u.click("Since my last look")
	u.click("Against other")
	u.sees("Its files are the same as those of other.")
}

func TestTheRecoveryWindowRebuildsAWorktreeThatHasGone(t *testing.T) {
	b := replied("fix")
	b.Status = builder.Stopped
	b.WorktreeMissing = true
	b.Rebuildable = true
	u := open(t, newMachine(shop(b)), role.RecoverWindow)
	u.sees("1 worktree gone")
	u.click("Rebuild")
	u.asks("rebuild", `{"workspace":"/shop","id":"fix"}`)
}
