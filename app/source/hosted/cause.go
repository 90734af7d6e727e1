package hosted

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/builder"
)

// causeWithin is how many lines before its end a program may have said why it failed.
const causeWithin = 200

const longestCause = 1000

var (
	// statesCause fits the line in which Node, Python, Ruby, Go, Rust or a shell names a fault.
	statesCause = pattern.Lazy(`(?i)(error|exception|fatal|panic)(\s*\[\w+\])?:|panicked at|in use|not found|no such file|` +
		`permission denied|missing script`)
	// followsCause fits what only passes a fault on: a stack, a line of source, or the words of a package manager or of make.
	followsCause = pattern.Lazy(`^(at |File "|from \S+:\d+|throw |raise |Emitted 'error'|make(\[\d+\])?: \*\*\*|` +
		`npm (ERR!|error) (Lifecycle|Error: command failed)|error: script )|ELIFECYCLE`)
)

// lastWords returns what a job's screen says of its failure. An agent's may show a conversation, in which any error may stand.
func (j job) lastWords(screen string) string {
	if strings.HasPrefix(j.key, devPrefix) {
		return causeOn(screen)
	}
	return endOf(screen)
}

// causeOn returns why a server has failed. What comes last on its screen is often only a stack and a version.
func causeOn(screen string) string {
	for _, line := range agent.LastLines(screen, causeWithin) {
		if statesCause().MatchString(line) && !followsCause().MatchString(line) {
			return builder.Shorten(line, longestCause)
		}
	}
	return endOf(screen)
}

// endOf returns a screen's last few lines as one.
func endOf(screen string) string {
	lines := slices.DeleteFunc(agent.LastLines(screen, 5), func(line string) bool { return strings.HasPrefix(line, "Pane is dead") })
	slices.Reverse(lines)
	last := []rune(strings.Join(lines, " "))
	return string(last[max(0, len(last)-longestCause):])
}
