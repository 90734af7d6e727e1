package lifecycle

import (
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/builder"
)

// Quoted sets another's text apart within a message. Nothing in it can end the quotation, since each of its lines is marked.
func Quoted(text string) string {
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n")
	return "> " + strings.ReplaceAll(builder.Printable(breaks.Replace(strings.TrimRight(text, "\r\n"))), "\n", "\n> ")
}

var mention = pattern.Lazy(`\\*@`)

// Inert keeps what a message quotes from having an agent attach a file, which a reviewer or a log could otherwise name.
func Inert(agentName, message string) string {
	if known, builtIn := agent.BuiltIn(agentName); !builtIn || !known.Traits().AttachesMentions {
		return message
	}
	var inert strings.Builder
	for line := range strings.Lines(message) {
		if strings.HasPrefix(line, "> ") {
			line = mention().ReplaceAllStringFunc(line, func(found string) string { return `\` + strings.TrimLeft(found, `\`) })
		}
		inert.WriteString(line)
	}
	return inert.String()
}

// Fitted joins the parts of a message, as many as one message holds, and says how many it has left out.
func Fitted(parts []string) string {
	const room = MaxText - 200
	length := 0
	for i, part := range parts {
		length += len(part) + 2
		if length > room {
			return strings.Join(parts[:i], "\n\n") + "\n\nLeft out for length: " + builder.Count(len(parts)-i, "further part") + "."
		}
	}
	return strings.Join(parts, "\n\n")
}
