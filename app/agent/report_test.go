package agent

import (
	"testing"

	"github.com/muster-app/muster/app/builder"
)

func TestAReportGivesTheConversationAndItsTurn(t *testing.T) {
	part := id[:29] // as much as Codex shows in its title
	for _, c := range []struct {
		name, agent, report string
		from                Progress
		conversation        string
		midTurn, blank, up  bool
	}{
		{name: "silence proves nothing", agent: "claude", from: Progress{Conversation: "a"}, conversation: "a"},
		{name: "no message yet", agent: "claude", report: "idle a\n", conversation: "a", blank: true, up: true},
		{name: "cut in a turn", agent: "claude", report: "idle a\nworking a\n", conversation: "a", midTurn: true, up: true},
		{name: "cleared", agent: "claude", report: "working a\nidle a\nidle b\n", conversation: "b", blank: true, up: true},
		{name: "a torn line", agent: "claude", report: "working abc\nidle a", conversation: "abc", midTurn: true, up: true},
		{
			name: "an id that is a path or a flag", agent: "claude", report: "working a\nworking ../b\nworking --c\n",
			conversation: "a", midTurn: true, up: true,
		},
		{
			name: "idle only because it was told to end", agent: "opencode", report: "working a\nending\nidle a\n", conversation: "a",
			midTurn: true, up: true,
		},
		{
			name:         "on its way to a conversation",
			agent:        "opencode",
			report:       "loaded 7\ntitle OpenCode\n",
			from:         Progress{Conversation: "a", Used: true},
			conversation: "a",
		},
		{name: "at home", agent: "opencode", report: "loaded 7\ntitle OpenCode\n", blank: true, up: true},
		{
			name: "a title keeps the whole id", agent: "codex", report: "title ActionRequired" + part + "\n",
			from: Progress{Conversation: id}, conversation: id, midTurn: true, up: true,
		},
		{
			name: "the prompt is not forgotten with the first id", agent: "codex", report: "title Ready" + part + "\n",
			from: Progress{Used: true}, conversation: part, up: true,
		},
		{
			name:    "still starting",
			agent:   "codex",
			report:  "title Ready\ntitle Starting" + part + "\n",
			from:    Progress{State: builder.Working},
			midTurn: true,
		},
		{name: "a title that is no report", agent: "gemini", report: "title Workingshop\ntitle vim\n", midTurn: true, up: true},
	} {
		got := c.from.Fold(c.report, builtIn[c.agent].Traits())
		if got.Conversation != c.conversation || got.MidTurn() != c.midTurn || got.Blank() != c.blank || got.Up != c.up {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestDialogsAreToldFromProse(t *testing.T) {
	for screen, want := range map[string]bool{
		"Run this?\n ❯ 1. Yes\n   2. No\n\n\n":                true,
		"│ ● 1. Trust folder (x) │\n│ 2. Other │\n╰───╯":      true,
		"┃ Allow once  Reject     ⇆ select  enter confirm\n┃": true,
		"Overwrite? (y/n) ":               true,
		"Add the file? (Y)es/(N)o [Yes]:": true,
		"[sudo] password for me:":         true,
		"Done. Do you want to proceed with the tests?\n───\n❯ \n───":  false,
		"Thinking… (esc to cancel, 3s)\n> Type your message":          false,
		"● 1. Read the file\n  2. Fix it\n❯":                          false,
		"Overwrite? (y/n) y\nDone.":                                   false,
		"❯ 1. Yes\n1\n2\n3\n4\n5\n6\n7\nanswered long ago, and gone.": false,
	} {
		if got := FindDialog(screen); (got != "") != want {
			t.Errorf("%q: found %q", screen, got)
		}
	}
}
