package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/e2e/rig"
)

// grower adds turns of 4 KB to a real agent's transcript, in that agent's own form.
type grower struct {
	b    *testing.B
	name string
	path string
	id   string
	made int64
	// ending is Markdown that each turn ends in.
	ending string
}

// newGrower gives a real agent one turn as the builder "a", and stops it. It also returns the key of that builder's record.
func newGrower(b *testing.B, m *rig.Machine, name string) (g *grower, key string) {
	b.Helper()
	s := newScene(name, m, m.UseRealAgents())
	s.awaitKept()
	m.Muster("stop", "a")
	g = &grower{b: b, name: name, path: m.Shell("ls " + transcriptsOf[name]), id: s.first, made: time.Now().UnixMilli()}
	return g, filepath.Base(m.Shell(`echo "$MUSTER_HOME"/builders/*`))
}

func (g *grower) add(turns int) {
	g.b.Helper()
	text := strings.Repeat("word ", 800) + g.ending
	if g.name == "opencode" {
		g.addRows(turns, text)
		return
	}
	line := map[string]string{
		"claude": `{"parentUuid":"%[1]d","uuid":"%[2]d","type":"assistant","timestamp":%[3]q,"message":{"content":%[4]q}}`,
		"codex": `{"ordinal":%[1]d,"timestamp":%[3]q,"type":"turn_context","payload":{"cwd":"/"}}` + "\n" +
			`{"ordinal":%[2]d,"type":"response_item","payload":{"type":"message","role":"assistant","content":%[4]q}}` + "\n" +
			`{"timestamp":%[3]q,"type":"event_msg","payload":{"type":"task_complete"}}`,
		"copilot": `{"type":"assistant.message","parentId":"%[1]d","id":"%[2]d","timestamp":%[3]q,"data":{"content":%[4]q}}`,
		"gemini":  `{"id":"%[1]d-%[2]d","timestamp":%[3]q,"type":"gemini","content":%[4]q}`,
		"pi":      `{"type":"message","parentId":"%[1]d","id":"%[2]d","timestamp":%[3]q,"message":{"role":"assistant","content":%[4]q}}`,
	}[g.name] + "\n"
	file, err := os.OpenFile(g.path, os.O_WRONLY|os.O_APPEND, 0)
	rig.Must(g.b, err)
	defer file.Close()
	for range turns {
		g.made++
		_, err := fmt.Fprintf(file, line, g.made-1, g.made, time.Now().Format(time.RFC3339), text)
		rig.Must(g.b, err)
	}
}

func (g *grower) addRows(turns int, text string) {
	g.b.Helper()
	db, err := safefile.OpenDatabase(g.path, "")
	rig.Must(g.b, err)
	defer db.Close()
	part, _ := json.Marshal(map[string]string{"type": "text", "text": text})
	_, err = db.Exec(
		`CREATE TEMP TABLE made AS WITH RECURSIVE n(i) AS (SELECT ?1 + 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1 + ?2) SELECT i FROM n;
		INSERT INTO message SELECT 'msg_z' || i, ?3, i, i, '{"role":"assistant","time":{"completed":1}}' FROM made;
		INSERT INTO part SELECT 'prt_z' || i, 'msg_z' || i, ?3, i, i, ?4 FROM made`, g.made, turns, g.id, string(part))
	rig.Must(g.b, err)
	g.made += int64(turns)
}

// BenchmarkKeepTurn times the process that keeps a turn, on a transcript of 200 KB and then of 200 MB. The goal is a ratio of at most 2.
func BenchmarkKeepTurn(b *testing.B) {
	for _, name := range rig.RealAgents {
		b.Run(name, func(b *testing.B) {
			rig.NeedAgent(b, name)
			m := rig.NewMachine(b)
			g, key := newGrower(b, m, name)
			keep := func() float64 { return timed(m.Command("muster", hosted.KeepRole, m.MusterHome, m.MusterHome, key)) }
			measure := func(turnsBefore int) float64 {
				g.add(turnsBefore)
				keep()
				var times []float64
				for range 15 {
					g.add(1)
					times = append(times, keep())
				}
				return median(times)
			}
			small, large := measure(25), measure(50_000)
			copied := number(b, m.Shell(`du -sm "$MUSTER_HOME/conversations" | cut -f1`))
			report(b, map[string]float64{"ms-200KB": small, "ms-200MB": large, "ratio": large / small, "MB-kept": float64(copied)})
		})
	}
}
