package claude

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

func TestClaudesSessionFileIsBelievedOnlyOfItsOwnProcess(t *testing.T) {
	started := time.Date(2026, 7, 2, 6, 26, 55, 900_000_000, time.FixedZone("summer", 2*60*60))
	for session, own := range map[claudeSession]bool{
		{ProcStart: "Thu Jul  2 04:26:55 2026"}:     true,
		{ProcStart: "Thu Jul  2 04:26:55 2026    "}: true, // ps pads it
		{ProcStart: "Thu Jul  2 04:26:53 2026"}:     false,
		{ProcStart: "Thu Jul  2 04:26:56 2026"}:     false,
		{ProcStart: "Thu Jul  2 06:26:55 2026"}:     false,
		{ProcStart: "4242"}:                         true,
		{ProcStart: "4243"}:                         false,
		{ProcStart: "soon"}:                         false,
		{Began: started.UnixMilli() + 300}:          true,
		{Began: started.UnixMilli() - 300}:          false,
		{}:                                          false,
	} {
		if session.belongsTo(4242, started) != own {
			t.Errorf("%+v: want %v", session, own)
		}
	}
}

func TestAClaudeIsFollowedByASessionFileWithADate(t *testing.T) {
	self, err := platform.Inspect(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	place, run := macPlace(t), agent.Run{Process: self.Process}
	// On Linux two readings of a start differ a little, so this one keeps clear of the next second.
	date := self.Started().Add(-time.Second / 2).UTC().Format(time.ANSIC)
	expect.File(t, claudeSessionFile(place, run), fmt.Sprintf(`{"sessionId":"abc","status":"busy","procStart":%q}`, date))
	if got := (CLI{}).Follow(agent.NewFiles(), place, run, agent.Progress{}); got.Conversation != "abc" || got.State != builder.Working {
		t.Fatalf("got %+v", got)
	}
}

func TestClaudesStatusWordNeverHidesItsConversation(t *testing.T) {
	self, err := platform.Inspect(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	place, run := macPlace(t), agent.Run{Process: self.Process}
	for word, want := range map[string]builder.Status{"shell": builder.Idle, "of-a-later-release": builder.Working} {
		expect.File(t, claudeSessionFile(place, run), fmt.Sprintf(`{"sessionId":"abc","status":%q,"procStart":"%d"}`, word, self.Start))
		got := (CLI{}).Follow(agent.NewFiles(), place, run, agent.Progress{State: builder.Working, Spoke: true})
		if got.Conversation != "abc" || got.State != want {
			t.Errorf("%s: got %+v", word, got)
		}
	}
}

func TestClaudesProjectIsNamedInUTF16(t *testing.T) {
	if got := claudeSlug("/home/cafe\u0301 😀x"); got != "-home-cafe----x" {
		t.Fatalf("got %s", got)
	}
}

func macPlace(t *testing.T) agent.Place {
	return agent.Place{Dir: "/Users/Ann/Shop", Workspace: "/Users/Ann/Shop", Env: platform.Environment{"HOME": t.TempDir()}}
}
