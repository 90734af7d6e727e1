package builder

import (
	"testing"
	"time"
)

func TestAgoSaysWhenItsWordsChange(t *testing.T) {
	then := time.Unix(1_000_000, 0)
	for age, want := range map[time.Duration]string{
		-time.Hour: "just now", 59 * time.Second: "just now", time.Minute: "1m ago", 150 * time.Minute: "2h ago", 47 * time.Hour: "1d ago",
	} {
		words, changes := Ago(then, then.Add(age))
		before, _ := Ago(then, changes.Add(-time.Nanosecond))
		after, _ := Ago(then, changes)
		if words != want || before != want || after == want {
			t.Errorf("%v: %q, then %q, then %q", age, words, before, after)
		}
	}
}

func TestTextIsMadeFitForARow(t *testing.T) {
	for got, want := range map[string]string{
		OneLine(" a\n\x1b[31mb\t c "):   "a [31mb c",
		Shorten("日本語のタイトル", 4):          "日本語…",
		Shorten("four", 4):              "four",
		Slug("Fix: the LOGIN (again)!"): "fix-the-login-again",
		Slug("?!"):                      "",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
