package agent

import (
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/builder"
)

func TestASetbackIsDecidedFromTheReportAndTheTranscript(t *testing.T) {
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	before, after := &Ended{Reported: at.Add(-time.Minute)}, &Ended{Reported: at.Add(time.Minute)}
	working, idle := Progress{State: builder.Working, Spoke: true}, Progress{State: builder.Idle, Spoke: true}
	stored := Progress{State: builder.Idle, Setback: builder.Setback{At: at.Add(-time.Hour), Cut: true, Command: "stored"}}
	running, done, failed := LastTurn{At: at, Unfinished: true, Command: "make"}, LastTurn{At: at}, LastTurn{At: at, Failure: "refused"}
	for name, c := range map[string]struct {
		progress Progress
		last     LastTurn
		ended    *Ended
		want     string
	}{
		"at work":                          {working, running, nil, ""},
		"cut off":                          {working, running, after, "cut make"},
		"called off at a shutdown":         {working, LastTurn{At: at, Aborted: true}, before, "cut "},
		"the report lost the turn's end":   {working, done, before, ""},
		"the report lost the turn's start": {idle, running, before, "cut make"},
		"cancelled before any answer":      {idle, running, after, ""},
		"failed":                           {idle, failed, nil, "refused"},
		"at work after a failure":          {working, failed, nil, ""},
		"dismissed":                        {Progress{State: builder.Idle, Dismissed: true}, failed, after, ""},
		"written anew by a resume":         {stored, running, before, "cut stored"},
		"continued by hand":                {stored, done, before, ""},
	} {
		setback := SetbackOf(c.progress, c.last, c.ended)
		got := setback.Failure
		if setback.Cut {
			got = "cut " + setback.Command
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnAgentsTextIsShownWithoutItsSecrets(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2", 9)
	if got := Brief("curl\n-H 'Authorization: Bearer "+key+"'", 40); strings.Contains(got, "a1B2") || !strings.HasPrefix(got, "curl -H") {
		t.Fatalf("got %q", got)
	}
}

func TestAnUnknownWordInAReportChangesNothing(t *testing.T) {
	known := Progress{}.Fold("working a\n", Traits{})
	if got := known.Fold("dreaming b\ntranscript not-json\ntranscript \"relative\"\n", Traits{}); got != known {
		t.Fatalf("got %+v", got)
	}
}

func TestAWordAfterAnUnknownFlagIsDroppedOnlyIfItWasThePrompt(t *testing.T) {
	said := func(word string) bool { return word == "fix it" || word == "opus" }
	for flags, want := range map[string]string{
		"--new-switch|fix it|--model|opus": "--new-switch|--model|opus",
		"--new-option|be brief":            "--new-option|be brief",
	} {
		if got := strings.Join(WithoutPrompt(builtIn["claude"], strings.Split(flags, "|"), said), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if parsed := ParseArguments(builtIn["codex"], []string{"--new-switch", "exec", "fix it"}); !parsed.Headless {
		t.Errorf("a subcommand was taken for a value: %+v", parsed)
	}
}
