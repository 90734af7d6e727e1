package commands

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/e2e/rig"
)

// A server reads only the builders that have reported, and a command reads them all.
func TestTheServersSnapshotIsThatOfAFullReadAfterAnyReports(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	ids := []string{"a", "b", "c", "d"}
	for _, id := range ids {
		m.SpawnClaude(id)
	}
	m.Serve()
	var folded atomic.Pointer[[]builder.Builder]
	folded.Store(new([]builder.Builder))
	go func() {
		_ = m.Door().Watch(t.Context(), func(snapshot builder.Snapshot) { folded.Store(&snapshot.Builders) }) // it ends with the test
	}()
	spell := func(builders []builder.Builder) string {
		text, _ := json.Marshal(builders)
		return string(text)
	}
	random := rand.New(rand.NewPCG(1, 1))
	lines := []string{"work", "work", "over", "over", "gate", "/clear"}
	var full string
	defer func() {
		if t.Failed() {
			t.Logf("the server has\n%s\nin place of\n%s", spell(*folded.Load()), full)
		}
	}()
	for step := range 40 {
		for n := range 1 + random.IntN(3) {
			id := ids[random.IntN(len(ids))]
			line := lines[random.IntN(len(lines))]
			typed := m.Typed(id)
			m.TypeLine(id, line)
			rig.Await(t, fmt.Sprint("line ", n, " is read"), func() bool { return m.Typed(id) != typed })
		}
		rig.Await(t, fmt.Sprint("both agree after step ", step), func() bool {
			full = spell(rig.Decode[builder.Snapshot](m, m.Muster("list", "--json")).Builders)
			return spell(*folded.Load()) == full
		})
	}
}
