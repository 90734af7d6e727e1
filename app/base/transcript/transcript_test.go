package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// said is a line of the tests' own format.
type said struct{ Of, Text string }

func lines(of string, texts ...string) (content string) {
	for _, text := range texts {
		line, _ := json.Marshal(said{of, text})
		content += string(line) + "\n"
	}
	return content
}

var judge = Judge{
	Words: func(path string) (words []string) {
		_ = EachLine(path, math.MaxInt64, func(line []byte) {
			var one said
			if json.Unmarshal(line, &one) == nil && one.Text != "" {
				words = append(words, one.Text)
			}
		})
		return words
	},
	Foreign: func(line []byte) bool { return bytes.Contains(line, []byte(`"Of":"other"`)) },
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func TestATranscriptIsPutBackWithAllThatEitherSideHas(t *testing.T) {
	whole := lines("own", "a", "b", "c")
	for name, c := range map[string]struct{ stands, fault, want string }{
		"untouched":                 {whole, "", whole},
		"with a later turn":         {whole + lines("own", "d"), "", whole + lines("own", "d")},
		"with half a later line":    {whole + `{"Of":`, "", whole + `{"Of":`},
		"rewritten by its agent":    {lines("new form", "a", "b", "c", "d"), "", lines("new form", "a", "b", "c", "d")},
		"emptied":                   {"", "empty", whole},
		"cut at a line":             {lines("own", "a"), "cut short", whole},
		"cut in a line":             {whole[:len(whole)-5], "cut short", whole},
		"zeroed at its end":         {lines("own", "a") + strings.Repeat("\x00", 99), "cut short", whole},
		"no JSON":                   {strings.Repeat("rubbish\n", 99), "replaced", whole},
		"another conversation":      {lines("other", "a", "b", "c", "x"), "replaced", whole},
		"emptied and written on to": {lines("own", "d"), "replaced", whole + lines("own", "d")},
		"cut and written on to":     {lines("own", "a", "d"), "replaced", whole + lines("own", "d")},
	} {
		t.Run(name, func(t *testing.T) {
			kept, origin := Copy(t.TempDir()), filepath.Join(t.TempDir(), "chat.jsonl")
			write(t, origin, whole)
			must(t, kept.Follow(origin, judge))
			write(t, origin, c.stands)
			repair, err := kept.PutBack(origin, judge)
			must(t, err)
			if repair.Fault != c.fault || read(origin) != c.want {
				t.Fatalf("it was %q, and is now %q", repair.Fault, read(origin))
			}
			if c.fault != "" && read(repair.Aside) != c.stands {
				t.Fatalf("what stood there is now %q", read(repair.Aside))
			}
		})
	}
}

func TestDamageInTheMiddleIsFoundBeforeAResume(t *testing.T) {
	kept, origin := Copy(t.TempDir()), filepath.Join(t.TempDir(), "chat.jsonl")
	filler := strings.Repeat("x", 2*window)
	whole := lines("own", filler+"1", "middle", filler+"2")
	write(t, origin, whole)
	must(t, kept.Follow(origin, judge))
	write(t, origin, strings.Replace(whole, "middle", "\x00\x00\x00\x00\x00\x00", 1))
	repair, err := kept.PutBack(origin, judge)
	if err != nil || repair.Fault != "replaced" || read(origin) != whole {
		t.Fatalf("got %+v, %v", repair, err)
	}
}

func TestNoSequenceOfTurnsAndDamageLosesAKeptMessage(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		kept, origin := Copy(t.TempDir()), filepath.Join(t.TempDir(), "chat.jsonl")
		var want []string
		for step := range 12 {
			stands := read(origin)
			// A cut leaves whole lines, as an agent that writes on does.
			cut := stands[:strings.LastIndexByte(stands[:random.IntN(len(stands)+1)], '\n')+1]
			turn := fmt.Sprint("turn ", step)
			write(t, origin, []string{stands, stands, "", cut}[random.IntN(4)]+lines("own", turn))
			must(t, kept.Follow(origin, judge))
			want = append(want, turn)
		}
		must(t, os.Remove(origin))
		repair, err := kept.PutBack(origin, judge)
		if got := judge.Words(origin); err != nil || repair.Fault != "missing" || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %q, %+v, %v", seed, got, repair, err)
		}
	}
}

func TestBackwardYieldsEveryLineHoweverLong(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lines")
	want := []string{"first\n", strings.Repeat("x", 9*firstChunk) + "\n", "\n", strings.Repeat("y", firstChunk-1) + "\n", "unfinished"}
	write(t, path, strings.Join(want, ""))
	var got []string
	for line := range Backward(path) {
		got = slices.Insert(got, 0, string(line))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %d lines: %.20q", len(got), got)
	}
}
