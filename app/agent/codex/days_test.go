package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/base/safefile"
)

func TestOldDaysAreReadOnlyForAConversationThatIsOpen(t *testing.T) {
	home := t.TempDir()
	place := agent.Place{Dir: "/shop", Home: home}
	write := func(path, content string) {
		if err := safefile.Ensure(filepath.Join(home, path), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	// Each is written now, as if it had been resumed.
	begin := func(at time.Time) string {
		id := fmt.Sprintf("%08x-%04x-7000-8000-000000000000", at.UnixMilli()>>16, at.UnixMilli()&0xffff)
		write("sessions/"+at.Format("2006/01/02")+"/rollout-"+id+".jsonl",
			fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":"/shop"}}`+"\n", id))
		return id
	}
	now := time.Now()
	ids := []string{begin(now.AddDate(-2, 0, 0)), begin(now.AddDate(0, -1, 0)), begin(now)}
	recent := func() (found []int) {
		for _, c := range (CLI{}).Recent(agent.NewFiles(), place, now.Add(-time.Minute)) {
			found = append(found, slices.Index(ids, c.ID))
		}
		return found
	}
	expect.Equal(t, "with a Codex that keeps no locks", fmt.Sprint(recent()), "[0 1 2]")
	write(codexLocks+"/.coordination.lock", "")
	expect.Equal(t, "with none open", fmt.Sprint(recent()), "[2]")
	write(codexLocks+"/"+ids[1]+".lock", "")
	expect.Equal(t, "with last month's open", fmt.Sprint(recent()), "[1 2]")

	for _, id := range ids {
		if _, err := (CLI{}).Transcript(agent.NewFiles(), place, id); err != nil {
			t.Errorf("%s: %v", id, err)
		}
	}
	files := agent.NewFiles()
	(CLI{}).find(files, place, ids[2])
	expect.Equal(t, "the days listed for today's", len(files.Trees), 1)
}
