package tray

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"

	"github.com/muster-app/muster/app/builder"
)

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func outline(entries []entry, indent string) (text string) {
	for _, e := range entries {
		if e.label != "" && !e.hidden {
			text += indent + e.label + "\n" + outline(e.children, indent+"  ")
		}
	}
	return text
}

func TestTheMenuShowsOnlyThoseWhoAreOfferedOrRunning(t *testing.T) {
	stopped := func(workspace, id string, age time.Duration) builder.Builder {
		return builder.Builder{Workspace: workspace, ID: id, Title: "Do\n" + id, Status: builder.Stopped, LastActivity: now.Add(-age)}
	}
	quit, cut, lost := stopped("/shop", "quit", 0), stopped("/shop", "cut", 150*time.Minute), stopped("/docs", "lost", 72*time.Hour)
	quit.Ending, cut.MidTurn, lost.NeedsFresh, lost.Notice = builder.Finished, true, true, "no conversation"
	f := describe(builder.Snapshot{MaxAgeDays: 7, Builders: []builder.Builder{
		quit, cut, stopped("/shop", "old", 200*time.Hour), lost,
		{Workspace: "/docs", ID: "gated", Status: builder.Waiting,
			Attention: &builder.Attention{Kind: builder.AsksPermission, Text: "Run make"}},
		{Workspace: "/docs", ID: "dark", Status: builder.Unknown},
	}}, now)
	const want = `Inbox (1)
  ◆ gated · asks · Run make
Recoverable Builders (2)
  Recover All
  Recover and Continue
  shop
  cut · Do cut · 2h ago
    Recover
    Hand off to…
    Clean Up
  docs
  lost · Do lost · 3d ago · see note
    no conversation
    Start Fresh
    Hand off to…
    Clean Up
◆ gated · waiting
Show 1 Problem…
Quit
`
	if got := outline(f.menu, ""); got != want || !f.attention || !f.until.Equal(now.Add(30*time.Minute)) {
		t.Fatalf("attention %v until %v, with:\n%s", f.attention, f.until, got)
	}
}

func TestManyRunningBuildersFoldAwayAndNeedNoTimer(t *testing.T) {
	var snapshot builder.Snapshot
	for i := range 60 {
		snapshot.Builders = append(snapshot.Builders,
			builder.Builder{Workspace: fmt.Sprint("/w", i/3), ID: fmt.Sprint("b", i), Status: builder.Idle})
	}
	f := describe(snapshot, now)
	if text := outline(f.menu, ""); !strings.HasPrefix(text, "Running Builders (60)\n") || len(f.menu) > 10 || f.attention ||
		!f.until.IsZero() {
		t.Fatalf("attention %v until %v, with:\n%s", f.attention, f.until, text)
	}
}

func TestAFleetOfHundredsLeavesItsListsToTheWindow(t *testing.T) {
	snapshot := builder.Snapshot{MaxAgeDays: 7}
	for i := range 600 {
		b := builder.Builder{Workspace: "/w", ID: fmt.Sprint("b", i), Status: builder.Stopped, LastActivity: now}
		if i%2 == 0 {
			b.Status = builder.Stalled
			b.Attention = builder.AttentionOf(b)
		}
		snapshot.Builders = append(snapshot.Builders, b)
	}
	text := outline(describe(snapshot, now).menu, "")
	expect.Equal(t, "the lines of the inbox", strings.Count(text, "stalled"), maxListed)
	_, rest, _ := strings.Cut(text, "200 More…\n")
	expect.Equal(t, "the rest", rest, "Recoverable Builders (300)\n  Recover All\n  Choose…\nRunning Builders (300)…\nQuit\n")
}

// W8.
func TestTheBadgeCountsTheInboxAndEveryListFitsTheScreen(t *testing.T) {
	snapshot := builder.Snapshot{Incoming: []builder.Incoming{{From: "alice"}}}
	for i := range 60 {
		b := builder.Builder{Workspace: fmt.Sprint("/w", i/30), ID: fmt.Sprint("b", i), Status: builder.Stalled}
		b.Attention = builder.AttentionOf(b)
		snapshot.Builders = append(snapshot.Builders, b)
	}
	f := describe(snapshot, now)
	text := outline(f.menu, "")
	expect.Equal(t, "the count, and whether it is rust", fmt.Sprint(f.needing, f.asking), "61 false")
	expect.Equal(t, "the lines of builders", strings.Count(text, "stalled"), 2*60)
	var longest func([]entry) int
	longest = func(entries []entry) int {
		length := len(entries)
		for _, one := range entries {
			length = max(length, longest(one.children))
		}
		return length
	}
	expect.Equal(t, "the longest list", longest(f.menu), maxRows)
}
