package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

// BenchmarkCheckpoint times the whole process that keeps a turn of three files, among 100,000. The goal is at most twice `git status`.
func BenchmarkCheckpoint(b *testing.B) {
	m := rig.NewPlainMachine(b)
	fillRepository(m, 100_000)
	a := m.SpawnClaude("a")
	inside := m.In(a.WorktreePath)
	// git reads every file that is as young as its index.
	time.Sleep(2 * time.Second)
	inside.Run("git", "status")
	keep := m.KeepTurnCommand(a)
	var times, statuses []float64
	for turn := range 11 {
		m.UnkeptTurn(a, "go on", "Done.", fmt.Sprintf("echo %d | tee src/0/0.txt src/500/50000.txt new.txt", turn))
		times = append(times, timed(m.Command(keep...)))
		statuses = append(statuses, timed(inside.Command("git", "status", "--porcelain")))
	}
	if all := m.Checkpoints("a"); len(all) != 12 || len(all[11].Files) != 3 {
		b.Fatalf("the checkpoints are %+v", all)
	}
	report(b,
		map[string]float64{"ms-checkpoint": median(times), "ms-git-status": median(statuses), "ratio": median(times) / median(statuses)})
}

// writeConversation appends turns to a transcript of Claude's. As in real ones, a tenth is what was said, and the rest what tools gave.
func writeConversation(b *testing.B, path string, random *rand.Rand, size int) {
	words := rand.NewZipf(random, 1.1, 2, 200_000)
	text := func(length int) string {
		var all strings.Builder
		for all.Len() < length {
			fmt.Fprintf(&all, "w%x ", words.Uint64())
		}
		return all.String()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	rig.Must(b, err)
	defer file.Close()
	lines := json.NewEncoder(file)
	for row := 0; row*10_000/3 < size; row += 3 {
		result := []rig.Object{{"type": "tool_result", "tool_use_id": "t", "content": text(8600)}}
		for i, content := range []any{text(200), result, text(800)} {
			rig.Must(b, lines.Encode(rig.Object{
				"parentUuid": fmt.Sprint("row", row+i), "uuid": fmt.Sprint("row", row+i+1),
				"type":      []string{"user", "user", "assistant"}[i],
				"timestamp": time.Now(), "message": rig.Object{"content": content},
			}))
		}
	}
}

// BenchmarkSearch times `muster search` through 1 GB of conversations of 50 builders. The goal is ten times the speed of `grep -r`.
func BenchmarkSearch(b *testing.B) {
	m := rig.NewPlainMachine(b)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 50 {
		one := m.SpawnClaude(fmt.Sprint("b", i))
		transcript := m.Shell("ls ~/.claude/projects/*/" + one.ConversationID + ".jsonl")
		writeConversation(b, transcript, random, 20<<20)
		m.Muster("cleanup", one.ID)
		rig.Must(b, os.Remove(transcript))
	}
	figures := map[string]float64{"s-first": timed(m.Command("muster", "search", "w1")) / 1000}
	for name, word := range map[string]string{"rare": "w2f0a1", "common": "w1f"} {
		if found := m.Muster("search", word); !strings.Contains(found, word) {
			b.Fatalf("the search for %s gives %s", word, found)
		}
		var ours, greps []float64
		for range 5 {
			ours = append(ours, timed(m.Command("muster", "search", word)))
			// Into a pipe, since grep stops at the first match where nobody reads. Like the search, it ignores case.
			greps = append(greps, timed(m.Command("sh", "-c", `grep -ri "$0" "$MUSTER_HOME/conversations" | wc -l`, word)))
		}
		figures["ms-"+name] = median(ours)
		figures["ms-grep-"+name] = median(greps)
		figures["ratio-"+name] = median(greps) / median(ours)
	}
	figures["MB-kept"] = float64(number(b, m.Shell(`du -sm "$MUSTER_HOME/conversations" | cut -f1`)))
	figures["MB-index"] = float64(number(b, m.Shell(`du -sm "$MUSTER_HOME/search.db" | cut -f1`)))
	report(b, figures)
}
