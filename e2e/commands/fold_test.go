package commands

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/e2e/rig"
)

// A server reads only what a change concerns, and a command reads everything.
func TestTheServersSnapshotIsThatOfAFullReadAfterAnyChanges(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	for _, id := range []string{"a", "b", "c", "d"} {
		m.SpawnClaude(id)
	}
	m.Serve()
	var folded atomic.Pointer[builder.Snapshot]
	folded.Store(&builder.Snapshot{})
	go func() {
		_ = m.Door().Watch(t.Context(), func(snapshot builder.Snapshot) { folded.Store(&snapshot) }) // it ends with the test
	}()
	spell := func(snapshot builder.Snapshot) string {
		text, _ := json.Marshal(snapshot.Builders)
		return string(text)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var full builder.Snapshot
	var done []string
	defer func() {
		if t.Failed() {
			t.Logf("after %q the server has\n%s\nin place of\n%s", done, spell(*folded.Load()), spell(full))
		}
	}()
	for step := range 40 {
		rig.Await(t, fmt.Sprint("both agree before step ", step), func() bool {
			full = rig.Decode[builder.Snapshot](m, m.Muster("list", "--json"))
			return spell(*folded.Load()) == spell(full)
		})
		// Up to three at once, each of another builder.
		for _, i := range random.Perm(len(full.Builders))[:1+random.IntN(3)] {
			b := full.Builders[i]
			changes := []string{"work", "work", "over", "over", "gate", "/clear", "send", "rename", "stop", "sleep", "crash", "dismiss"}
			if !b.Status.Running() {
				changes = []string{"start", "start", "start", "rename", "replace"}
			}
			what := changes[random.IntN(len(changes))]
			done = append(done, b.ID+" "+what)
			change(m, b, what, fmt.Sprint("n", len(done)))
		}
	}
}

// change does something to a builder. Some of it may be refused, which is a change like any other.
func change(m *rig.Machine, b builder.Builder, what, newName string) {
	m.T.Helper()
	switch {
	case slices.Contains([]string{"stop", "sleep", "dismiss"}, what):
		m.TryMuster(what, b.ID)
	case what == "start":
		m.Muster("start", b.ID, "--fresh")
	case what == "send":
		m.TryMuster("send", b.ID, "hello")
	case what == "rename":
		m.Muster("rename", b.ID, "--title", newName)
	case what == "crash":
		m.Signal("KILL", b.PID)
		m.AwaitStatus(b.ID, "stopped")
	case what == "replace":
		m.Muster("cleanup", b.ID)
		m.SpawnClaude(newName)
	default:
		typed := m.Typed(b.ID)
		m.TypeLine(b.ID, what)
		rig.Await(m.T, what+" is read", func() bool { return m.Typed(b.ID) != typed })
	}
}
