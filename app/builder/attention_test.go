package builder

import (
	"testing"
	"time"
)

func TestAttentionIsDecidedFromStatusAndSigns(t *testing.T) {
	cut, failed := Signs{Setback: Setback{Cut: true, Restart: true, Command: "make"}}, Signs{Setback: Setback{Failure: "limit until 15:00"}}
	for want, b := range map[string]Builder{
		"permission: Run make":         {Status: Waiting, Signs: Signs{Ask: Ask{Text: "Run make"}}},
		"question: It has a question.": {Status: Waiting, Signs: Signs{Ask: Ask{Kind: AsksQuestion}}},
		"dialog: Trust?": {
			Status: Waiting,
			Signs:  Signs{Ask: Ask{Kind: AtDialog, Text: "Trust?"}, Setback: cut.Setback},
		},
		"gate: It waits at the gate plan.":                        {Status: Waiting, Gate: "plan"},
		"error: limit until 15:00":                                {Status: Idle, Unread: true, Signs: failed},
		"error: It ended.":                                        {Status: Stopped, Signs: Signs{Crash: "It ended."}},
		"interrupted: The restart cut its turn off, during: make": {Status: Stopped, Signs: cut},
		"stalled: It has been silent in the middle of a turn.":    {Status: Stalled},
		"unread: Done":                                            {Status: Idle, Unread: true, LastReply: "Done"},
	} {
		if got := AttentionOf(b); got == nil || string(got.Kind)+": "+got.Text != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
	for name, b := range map[string]Builder{
		"at rest":             {Status: Idle},
		"at work again":       {Status: Working, Signs: failed},
		"stopped by the user": {Status: Stopped, Ending: StoppedByUser, Signs: cut},
		"a teammate's":        {Status: Stopped, HandedOffTo: "bob", Signs: cut},
		"unknown":             {Status: Unknown, Unread: true},
	} {
		if got := AttentionOf(b); got != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnAttentionKeepsItsIDOnlyWhileItsReasonStands(t *testing.T) {
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	stopped := Builder{Status: Stopped, Signs: Signs{Setback: Setback{At: at, Failure: "refused"}}}
	revived, again := stopped, stopped
	revived.Status, revived.Signs.Since = Idle, at.Add(time.Hour)
	again.Signs.Setback.At = at.Add(time.Second)
	if id := AttentionOf(stopped).ID; AttentionOf(revived).ID != id || AttentionOf(again).ID == id {
		t.Fatalf("got %v, %v and %v", AttentionOf(stopped), AttentionOf(revived), AttentionOf(again))
	}
}
