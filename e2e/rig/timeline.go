package rig

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Checkpoint is one of a builder's, as `muster checkpoints --json` has it.
type Checkpoint struct {
	N       int       `json:"n"`
	At      time.Time `json:"at"`
	Prompt  string    `json:"prompt"`
	Reply   string    `json:"reply"`
	Files   []string  `json:"files"`
	LeftOut []string  `json:"leftOut"`
	Cause   string    `json:"cause"`
	Thinned bool      `json:"thinned"`
}

// Checkpoints lists a builder's.
func (m *Machine) Checkpoints(id string) []Checkpoint {
	m.T.Helper()
	return Decode[struct {
		Checkpoints []Checkpoint `json:"checkpoints"`
	}](m, m.Muster("checkpoints", "--json", id)).Checkpoints
}

// KeepTurnCommand is what an agent's hook starts at the end of a turn, which the stand-ins leave to the test.
func (m *Machine) KeepTurnCommand(b Builder) []string {
	m.T.Helper()
	record := m.Shell(fmt.Sprintf(`grep -lF '"%s"' "$MUSTER_HOME"/builders/*/*.json | head -1`, b.WorktreePath))
	return []string{Binary("muster"), "keep-turn", m.MusterHome, m.MusterHome, filepath.Base(filepath.Dir(record))}
}

// Turn has Claude's stand-in take a turn in which a script runs in its worktree, and keeps that as its hook would.
func (m *Machine) Turn(b Builder, prompt, reply, script string) {
	m.T.Helper()
	m.UnkeptTurn(b, prompt, reply, script)
	m.Run(m.KeepTurnCommand(b)...)
}

// UnkeptTurn is Turn with no keeping.
func (m *Machine) UnkeptTurn(b Builder, prompt, reply, script string) {
	m.T.Helper()
	lines := strings.Count(m.Typed(b.ID), "over\n")
	m.In(b.WorktreePath).Shell(script)
	m.TypeLine(b.ID, "work")
	m.TypeLine(b.ID, "over")
	Await(m.T, "the turn is over", func() bool { return strings.Count(m.Typed(b.ID), "over\n") > lines })
	AddTurn(m.T, m.Shell("ls ~/.claude/projects/*/"+b.ConversationID+".jsonl"), prompt, reply)
}
