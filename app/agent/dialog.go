package agent

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/pattern"
)

// dialogDepth is how many lines from the bottom of the screen an open dialog reaches.
const dialogDepth = 7

var (
	// dialogLine matches a highlighted choice, or the keys that a dialog lists beneath it.
	dialogLine = pattern.Lazy(
		`(?i)^[❯›●>]\s*\d+[.)]\s+(yes|no|allow|approve|accept|deny|trust|proceed|continue|sign in|log ?in|use|update|skip)\b` +
			`|^❯ (yes|no),|enter (to )?(confirm|select)\b|press enter to continue|esc (to )?(cancel|back)$|open in another app`)
	// numberedChoice matches a highlighted choice, whatever its words.
	numberedChoice = pattern.Lazy(`^[❯›●]\s*\d+\.\s+\S`)
	// lastLineQuestion matches a plain program that waits for an answer.
	lastLineQuestion = pattern.Lazy(
		`(?i)[(\[]y(es)?\)?\s*/\s*\(?no?\b|\(y\)es/\(n\)o|pass(word|phrase)[^:]*:$|^(do you ` +
			`want|allow|approve|proceed|continue|are you sure)\b.*\?$`,
	)
)

// FindDialog returns the line that shows a screen to be waiting at a dialog, or
// "". Agents report their permission gates, but not trust or sign-in dialogs,
// and a plain command reports nothing.
func FindDialog(screen string) string {
	for depth, line := range LastLines(screen, dialogDepth) {
		if dialogLine().MatchString(line) || depth == 0 && lastLineQuestion().MatchString(line) {
			return line
		}
	}
	return ""
}

// findChoice returns a list's highlighted choice, or "". It is for a screen that is known to show no prompt,
// since an earlier message can look the same.
func findChoice(screen string) string {
	lines := LastLines(screen, dialogDepth)
	if i := slices.IndexFunc(lines, numberedChoice().MatchString); i >= 0 {
		return lines[i]
	}
	return ""
}

// LastLines returns up to n of a screen's lines that have text, from the bottom up, without their frames.
func LastLines(screen string, n int) []string {
	var lines []string
	for _, line := range slices.Backward(strings.Split(screen, "\n")) {
		line = strings.TrimFunc(line, func(r rune) bool { return r == ' ' || r == '\u00a0' || '─' <= r && r <= '▟' })
		if line != "" && len(lines) < n {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return lines
}
