package viewtest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/base/styled"
	"github.com/muster-app/muster/app/builder"
	answers "github.com/muster-app/muster/app/feature/answer"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/role"
)

// asking is a builder that has asked to run a command for some minutes. Its attention's id is that command.
func asking(id, command string, minutes time.Duration) builder.Builder {
	attention := &builder.Attention{ID: command, Kind: builder.AsksPermission, Text: "Run " + command,
		Since: time.Now().Add(-minutes * time.Minute)}
	attention.Question = builder.Question{Command: command, TakesText: true, Choices: []builder.Choice{
		{Key: "1", Label: "Yes", Means: builder.Allow}, {Key: "2", Label: "No", Means: builder.Deny},
	}}
	return builder.Builder{ID: id, Status: builder.Waiting, Attention: attention}
}

func replied(id string) builder.Builder {
	return builder.Builder{ID: id, Status: builder.Idle, Unread: true, LastReply: "All done"}
}

func answerTo(id, rest string) string {
	return fmt.Sprintf(`{"workspace":"/shop","id":%q,%s}`, id, rest)
}

// looksAt selects the first entry by the arrows, so that its question takes a key at once.
func (u *user) looksAt(text string) {
	u.t.Helper()
	u.sees(text)
	u.presses(fyne.KeyDown, fyne.KeyUp)
}

func TestEachDigitAnswersTheQuestionThatIsShownAndMovesOn(t *testing.T) {
	snapshot := shop(replied("done"), asking("young", "make b", 1), asking("old", "make a", 9))
	snapshot.Incoming = []builder.Incoming{{Ref: fix, Key: "k", From: "alice", Note: "mind the gap"}}
	u := open(t, newMachine(snapshot), role.InboxWindow)
	u.looksAt("Inbox 4")
	expect.Contains(t, u.text(), "9m asks old shop $ make a 1m asks young", "It asks to run")
	u.types("1")
	u.asks("answer", answerTo("old", `"choice":"1","to":"make a"`))
	u.types("72")
	u.asks("answer", answerTo("young", `"choice":"2","to":"make b"`))
	u.sees("Pick Up…", "mind the gap")
	u.presses(fyne.KeyDown, fyne.KeyDelete)
	u.asks("mark-read", `{"workspace":"/shop","id":"done"}`)
	u.show(shop())
	u.sees("Nothing needs you")
}

func TestAKeyDoesNotAnswerAQuestionThatHasOnlyJustTakenAnothersPlace(t *testing.T) {
	u := open(t, newMachine(shop(asking("fix", "make", 2), replied("done"))), role.InboxWindow)
	u.looksAt("$ make")
	u.show(shop(asking("fix", "rm -r work", 0), replied("done")))
	u.sees("rm -r work")
	u.types("1")
	u.presses(fyne.KeyDown, fyne.KeyUp)
	u.types("2")
	u.asks("answer", answerTo("fix", `"choice":"2","to":"rm -r work"`))
}

func TestAQuestionThatIsCutShortIsAnsweredOnlyOnceAllOfItIsShown(t *testing.T) {
	whole := *asking("fix", "make; rm -r work", 2).Attention
	cut := asking("fix", "make; rm -r work", 2)
	cut.Attention.Command = "make…"
	cut.Attention.Text = "Run make…"
	cut.Attention.Abridged = true
	m := newMachine(shop(cut, replied("done")))
	arrives := make(chan struct{})
	answerWith(m, answers.Question, func(builder.Ref) (builder.Attention, error) {
		<-arrives
		return whole, nil
	})
	u := open(t, m, role.InboxWindow)
	u.looksAt("make…")
	u.types("1")
	close(arrives)
	u.sees("rm -r work")
	u.types("2")
	u.asks("answer", answerTo("fix", `"choice":"2","to":"make; rm -r work"`))
}

func TestAnAnswerThatIsRefusedComesBackUntilALaterOneSucceeds(t *testing.T) {
	m := newMachine(shop(asking("fix", "make a", 2), asking("other", "make b", 1)))
	answerWith(m, answers.Answer, func(request answers.Request) (outcome answers.Outcome, err error) {
		if request.ID == "fix" {
			err = errors.New("fix did not take the key")
		}
		return outcome, err
	})
	u := open(t, m, role.InboxWindow)
	u.looksAt("Inbox 2")
	u.types("1")
	u.sees("fix did not take the key", "$ make a")
	u.types("1")
	u.seesNo("did not take the key")
}

func TestTypingRepliesAndADraftOutlastsAFailureAndItsWindow(t *testing.T) {
	snapshot := shop(asking("fix", "make", 2), replied("done"))
	u := open(t, newMachine(snapshot), role.InboxWindow)
	u.looksAt("Or refuse, and say what to do instead")
	u.types("use 2 cores")
	u.presses(fyne.KeyReturn)
	u.asks("answer", answerTo("fix", `"text":"use 2 cores","to":"make"`))

	refuse(u.machine, lifecycle.Send, "its agent has just ended")
	u.sees("Reply to done")
	u.types("thanks")
	// The builder leaves the list while the user writes to it.
	u.show(shop(asking("new", "make c", 0), builder.Builder{ID: "done", Status: builder.Idle}))
	u.sees("make c")
	u.types("!")
	u.presses(fyne.KeyReturn)
	u.asks("send", answerTo("done", `"text":"thanks!"`))
	u.sees("its agent has just ended")

	u.window.Close()
	next := open(t, newMachine(snapshot), role.TrashWindow)
	next.window.Close()
	next.machine = newMachine(snapshot)
	next.desk.Machine = next.machine
	next.desk.Data = u.desk.Data
	next.openWindow(role.Answering(builder.Ref{Workspace: "/shop", ID: "done"}))
	next.sees("thanks!")
}

func TestThePaneShowsTheNoteTheConversationTheScreenAndTheChanges(t *testing.T) {
	b := replied("fix")
	b.Handoff = &builder.Handoff{State: builder.HandoffReceived, From: "alice", Note: "mind the gap"}
	m := newMachine(shop(b))
	answerWith(m, inspect.Steps, func(request inspect.StepsRequest) (inspect.Recent, error) {
		steps := []inspect.Step{
			{Role: "tool", ID: "1", Tool: "Bash", Text: "make", Output: "it compiles"},
			{Role: "assistant", Text: "| a | b |\n| - | - |\n| 1 | 2 |"},
		}
		for len(steps) < inspect.UsualSteps {
			steps = append([]inspect.Step{{Role: "user", Text: "more"}}, steps...)
		}
		if request.Most > inspect.UsualSteps {
			return inspect.Recent{Steps: append([]inspect.Step{{Role: "user", Text: "the very first"}}, steps...)}, nil
		}
		return inspect.Recent{Steps: steps, More: true}, nil
	})
	answer(m, inspect.Look, inspect.Picture{Rows: styled.Parse("\x1b[31mall red")})
	patch := func(line string) comment.Review {
		return reviewOf("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+" + line + "\n")
	}
	answer(m, comment.Read, patch("fixed"))
	u := open(t, m, role.InboxWindow)
	u.sees("@alice handed it off to you mind the gap", "Bash make a b 1 2")
	expect.Lacks(t, "a folded call", u.text(), "it compiles")
	u.click("make")
	u.presses(fyne.KeyEnd)
	u.sees("it compiles")
	u.presses(fyne.KeyHome)
	u.click("Show earlier")
	u.await("the first words are there", func() bool {
		u.presses(fyne.KeyHome)
		return strings.Contains(u.text(), "the very first")
	})
	_, early := u.take("screen")
	expect.Equal(t, "the screen is read before it is shown", early, false)

	u.click("Screen")
	u.sees("all red")
	u.click("Changes")
	u.sees("1 file, +1 −0, against main", "fixed")
	answer(m, comment.Read, patch("fixed again"))
	u.show(shop(b))
	u.sees("fixed again")
}

func TestTheRailAndTheSearchLeadToEveryViewBuilderAndAction(t *testing.T) {
	u := open(t, newMachine(shop(builder.Builder{ID: "fix", Status: builder.Working}, asking("other", "make", 1))), role.TrashWindow)
	u.click("History")
	expect.Equal(t, "the view", u.window.Title(), "Muster: History")
	u.types("?")
	u.sees("In this view", "Open the menu of the run", "Ctrl+K")
	u.presses(fyne.KeyEscape)
	u.sees("Inbox")
	u.await("the snapshot has come", func() bool { return strings.Contains(u.text(), "1 Inbox") })
	search := func(words string) {
		u.ctrl(fyne.KeyK)
		u.types(words)
		u.presses(fyne.KeyReturn)
	}
	search("stop fix")
	u.asks("stop", fixRequest)
	search("other")
	u.sees("It asks to run")
	expect.Equal(t, "the view", u.window.Title(), "Muster: Inbox")
	search("fix")
	u.sees("Reply to fix")
	expect.Equal(t, "the view", u.window.Title(), "Muster")
}

// W12.
func TestAGateShowsItsSpec(t *testing.T) {
	snapshot := shop(builder.Builder{ID: "fix", Status: builder.Waiting, Gate: "spec-approval"})
	whole := *snapshot.Builders[0].Attention
	whole.Abridged = false
	whole.Plan = "# Export as CSV"
	m := newMachine(snapshot)
	answer(m, answers.Question, whole)
	u := open(t, m, role.InboxWindow)
	u.sees("It waits at the gate spec-approval", "Export as CSV", "commits the approval and pushes it")
	u.click("Approve spec-approval…")
	u.sees("Approve spec-approval of fix? Export as CSV")
	u.click("Approve")
	u.asks("approve", answerTo("fix", `"gate":"spec-approval"`))
}
