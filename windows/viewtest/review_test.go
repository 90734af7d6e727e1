package viewtest

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/branch"
	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/role"
)

func reviewOf(patch string) comment.Review {
	return comment.Review{Changes: inspect.Changes{Ref: fix, Base: "main", Patch: patch}}
}

func taxPatch(version string) string {
	return "diff --git a/tax.txt b/tax.txt\nindex 111.." + version + " 100644\n--- a/tax.txt\n+++ b/tax.txt\n" +
		"@@ -30,2 +30,3 @@\n line30\n-gone\n+first\n+second\n" +
		"diff --git a/web/z.txt b/web/z.txt\nnew file mode 100644\nindex 000..333\n--- /dev/null\n+++ b/web/z.txt\n@@ -0,0 +1 @@\n+Needle\n"
}

// reviewing opens the Changes tab of a builder with uncommitted work, and gives it the keyboard.
func reviewing(t *testing.T, found comment.Review) *user {
	b := replied("fix")
	b.Detail = &builder.Detail{Uncommitted: 2}
	m := newMachine(shop(b))
	answer(m, comment.Read, found)
	u := open(t, m, role.InboxWindow)
	u.sees("Changes")
	u.ctrl(fyne.KeyG)
	u.sees("2 files, +3 −1")
	return u
}

func TestACommentIsWrittenOnALineSentAndResolved(t *testing.T) {
	found := reviewOf(taxPatch("222"))
	u := reviewing(t, found)
	u.presses(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	u.sees("Comment on tax.txt:31")
	u.types("Keep it")
	found.Comments = []comment.Comment{{Number: 4, File: "tax.txt", Line: 31, EndLine: 31, Removed: true, Quote: []string{"gone"},
		Text: "Keep it"}}
	answer(u.machine, comment.Read, found)
	u.presses(fyne.KeyReturn)
	u.asks("comment", answerTo("fix", `"file":"tax.txt","line":31,"endLine":31,"text":"Keep it","quote":["gone"],"removed":true`))
	u.sees("gone Line 31 · not sent Edit Resolve Keep it 31 + first")
	u.click("Send 1")
	u.asks("send-comments", `{"workspace":"/shop","id":"fix"}`)
	u.click("Resolve")
	u.asks("edit-comment", answerTo("fix", `"number":4,"resolved":true`))
	u.click("Undo")
	u.asks("edit-comment", answerTo("fix", `"number":4`))

	u.click("Commit…")
	u.types("Round up")
	u.submits()
	u.asks("commit", answerTo("fix", `"message":"Round up"`))
}

func TestAViewedFileIsFoldedUntilItChangesAndASearchLooksInIt(t *testing.T) {
	found := reviewOf(taxPatch("222"))
	u := reviewing(t, found)
	found.Viewed = map[string]string{"tax.txt": "222", "web/z.txt": "333"}
	answer(u.machine, comment.Read, found)
	u.types("v")
	u.asks("mark-viewed", answerTo("fix", `"file":"tax.txt","version":"222"`))
	u.seesNo("Needle")
	u.types("/needle")
	u.sees("1 of 1", "Needle")
	u.presses(fyne.KeyEscape)
	u.seesNo("second")
	u.sees("Needle")
	found.Patch = taxPatch("999")
	answer(u.machine, comment.Read, found)
	u.sees("Mark Viewed", "second")
}

func TestMoreContextAndTheUncommittedPartAreAskedForWhenWanted(t *testing.T) {
	found := reviewOf(taxPatch("222"))
	u := reviewing(t, found)
	answerWith(u.machine, comment.Read, func(request comment.ReviewRequest) (comment.Review, error) {
		if request.Uncommitted {
			return reviewOf(""), nil
		}
		var whole strings.Builder
		for n := range 32 {
			fmt.Fprintln(&whole, fmt.Sprint("line", n+1))
		}
		found := found
		found.Texts = map[string]string{}
		for _, name := range request.Whole {
			found.Texts[name] = whole.String()
		}
		return found, nil
	})
	u.click("29 unchanged lines")
	u.sees("1 1 line1 2 2 line2")
	expect.Lacks(t, "the diff", u.text(), "unchanged")
	u.click("All changes")
	u.click("Uncommitted")
	u.sees("All of its work is committed.")
}

func TestAConflictAndAFailedCheckEachTakeOneButton(t *testing.T) {
	clash := replied("fix")
	clash.Detail = &builder.Detail{
		Standing:  &builder.Standing{Base: "main", Ahead: 1, Behind: 1},
		Conflicts: []builder.Conflict{{With: "main", Files: []string{"a.go"}, Base: true}},
	}
	m := newMachine(shop(clash))
	answer(m, branch.Update, branch.Updated{Ref: fix, Base: "main", Conflicts: []string{"a.go"}})
	u := open(t, m, role.InboxWindow)
	u.sees("conflicts with main in a.go")
	u.click("Resolve Conflicts…")
	u.asks("update", `{"workspace":"/shop","id":"fix"}`)
	u.click("Ask the Agent")
	u.asks("update", answerTo("fix", `"ask":true`))
	u.click("Cancel")

	failing := builder.Builder{ID: "fix", Status: builder.Idle, Attention: &builder.Attention{ID: "x", Kind: builder.FailedChecks}}
	failing.Detail = &builder.Detail{PullRequest: &builder.PullRequest{Number: 41, State: builder.PullOpen, Checks: builder.ChecksFailing}}
	u.show(shop(failing))
	u.sees("#41 checks fail", "Its pull request fails a check")
	u.click("Send to Agent")
	u.asks("send-feedback", `{"workspace":"/shop","id":"fix"}`)
}

func TestFinishOffersToCommitFirst(t *testing.T) {
	b := replied("fix")
	b.Title = "Round up"
	b.Detail = &builder.Detail{Uncommitted: 1, Standing: &builder.Standing{Base: "main"}}
	m := newMachine(shop(b))
	answer(m, finish.Plan, finish.Choices{Ref: fix, Base: "main", Branches: []string{"muster/fix"}, Uncommitted: []string{"tax.txt"}})
	u := open(t, m, role.InboxWindow)
	u.click("Finish…")
	u.sees("Commit first", "First it commits tax.txt.")
	u.submits()
	u.asks("finish", answerTo("fix", `"method":"merge","commit":"Round up"`))
}
