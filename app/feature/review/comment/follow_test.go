package comment

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/lifecycle"
)

func commentOn(t rapid.TB, lines []string, first, last int) kept {
	one, err := Request{File: "f", Line: first, EndLine: last}.place(&worktree{texts: map[string]string{"f": strings.Join(lines, "\n")}})
	if err != nil {
		t.Fatal(err)
	}
	return one
}

func TestACommentFollowsItsLines(t *testing.T) {
	for _, c := range []struct {
		what, before string
		line         int
		after, want  string
	}{
		{"lines above", "a b c", 2, "x y a b c", "f:4"},
		{"a common line", "f a } g b } h", 6, "e } f a } g b } h", "f:8"},
		{"moved away", "a b c d e f g", 1, "b c d e f g a", "f:7"},
		{"rewritten", "a b c", 2, "x a B1 B2 c", "f:3-4 changed"},
		{"rewritten, with a like line elsewhere", "x } y a } c", 5, "x } y a ) c", "f:5 changed"},
		{"deleted", "a b c", 2, "a c", "f:2 changed"},
		{"at the top", "a b c", 1, "A b c", "f:1 changed"},
		{"all gone", "a b c", 3, "", "f:1 changed"},
	} {
		found := commentOn(t, strings.Fields(c.before), c.line, c.line).in(strings.Fields(c.after))
		got := found.Place()
		if found.Changed {
			got += " changed"
		}
		expect.Equal(t, c.what, got, c.want)
	}
}

func TestACommentKeepsItsLinesWhateverIsAddedAroundThem(t *testing.T) {
	_ = flag.Set("rapid.seed", "1") // a flag on the command line still wins
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for i := range rapid.IntRange(1, 30).Draw(t, "length") {
			lines = append(lines, fmt.Sprint("line ", i))
		}
		first := rapid.IntRange(1, len(lines)).Draw(t, "first")
		last := rapid.IntRange(first, len(lines)).Draw(t, "last")
		one := commentOn(t, lines, first, last)
		for range rapid.IntRange(0, 10).Draw(t, "edits") {
			if at := rapid.IntRange(0, len(lines)).Draw(t, "at"); at < first {
				lines = slices.Insert(lines, at, "new")
				first++
				last++
			} else if at >= last {
				lines = slices.Insert(lines, at, "new")
			}
		}
		if found := one.in(lines); found.Line != first || found.EndLine != last || found.Changed {
			t.Fatalf("it is at %s (changed: %t), want %d-%d", found.Place(), found.Changed, first, last)
		}
	})
}

func TestCommentsThatDoNotFitOneMessageAreLeftForTheNext(t *testing.T) {
	long := Comment{File: "f", Line: 1, Quote: []string{"x"}, Text: strings.Repeat("y", longestText)}
	text, count := message(slices.Repeat([]Comment{long}, 10))
	expect.Equal(t, "the count", count, 6)
	expect.Equal(t, "whether it can be sent", lifecycle.CheckMessage(text), nil)
}
