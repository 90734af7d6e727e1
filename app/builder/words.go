package builder

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// Count words a number of things: "1 builder", "3 builders".
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// Ago words how long ago something was, and says when the words will next change.
func Ago(then, now time.Time) (words string, changes time.Time) {
	if then.IsZero() {
		return "never", time.Time{}
	}
	age := now.Sub(then)
	unit := time.Minute
	letter := "m"
	switch {
	case age < time.Minute:
		return "just now", then.Add(time.Minute)
	case age >= 24*time.Hour:
		unit = 24 * time.Hour
		letter = "d"
	case age >= time.Hour:
		unit, letter = time.Hour, "h"
	}
	return fmt.Sprintf("%d%s ago", age/unit, letter), then.Add(age.Truncate(unit) + unit)
}

// FewOf names the first few of some paths.
func FewOf(paths []string) string {
	const few = 5
	names := OneLine(strings.Join(paths[:min(few, len(paths))], ", "))
	if len(paths) > few {
		names += fmt.Sprintf(" and %d more", len(paths)-few)
	}
	return names
}

// HasWords reports whether a query has words, and each is in one of some texts, in any case.
func HasWords(query string, texts ...string) bool {
	words := strings.Fields(strings.ToLower(query))
	all := strings.ToLower(strings.Join(texts, " "))
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}

// Size words a number of bytes.
func Size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

// OneLine makes text safe for a row, a menu or a terminal: no line breaks and no control characters.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// Printable drops what would steer a terminal, or act as a key in one. Lines and tabs stay.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Shorten cuts text to at most limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	count, cut := 0, 0
	for offset := range text {
		count++
		if count == limit {
			cut = offset
		} else if count > limit {
			return strings.TrimRight(text[:cut], " ") + "…"
		}
	}
	return text
}

// Sooner returns the earlier of two deadlines, where the zero time means none.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
