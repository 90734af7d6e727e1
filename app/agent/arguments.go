package agent

import (
	"slices"
	"strings"
)

// Grammar is enough of an agent's command line to tell the flags that must
// survive a restart from the words that must not be said twice. A flag that is
// not listed takes the next word, unless that is a flag or a subcommand. Only the
// conversation can show later that the word was the prompt: see WithoutPrompt.
type Grammar struct {
	Switches     []string // take no value
	Values       []string // take one
	Lists        []string // take every word up to the next flag
	Prompt       []string // take the opening prompt
	WithPrompt   []string // belong to the opening prompt
	NewID        []string // take a new conversation's id
	Resume       []string // take an existing conversation's id
	ResumeWord   string   // a subcommand that does the same
	Unrepeatable []string // pick "the latest" conversation, fork one, or make a worktree
	Headless     []string // flags that run no interactive agent
	Subcommands  []string // and subcommands that run none
	Folder       []string // take the folder to work in
	TakesFolder  bool     // a bare word is a folder, not a prompt
	OnlyCommands bool     // a bare word is a subcommand, whichever it is
}

// UUIDLength is that of most conversations' ids.
const UUIDLength = 36

// Arguments is an agent's command line, taken apart.
type Arguments struct {
	// Flags are given at every start, OpeningFlags at the first only.
	Flags, OpeningFlags []string
	// Folder is the words that name a folder to work in; the last one is that folder.
	Folder       []string
	Prompt       string
	Conversation string
	Resume       bool
	// Unrepeatable are the words that would mean something else at the next start.
	Unrepeatable []string
	Headless     bool
}

// ParseArguments takes apart the words that follow an agent's program.
func ParseArguments(agent Agent, words []string) Arguments {
	g := agent.Traits().Grammar
	var parsed Arguments
	var bare []string
	for len(words) > 0 {
		switch word := words[0]; {
		case word == "--":
			parsed.Prompt = strings.Join(words[1:], " ")
			words = nil
		case !isFlag(word):
			bare = append(bare, word)
			words = words[1:]
		default:
			length := g.flagLength(words)
			parsed.addFlag(g, words[:length])
			words = words[length:]
		}
	}
	parsed.addBareWords(g, bare)
	if parsed.Resume && !looksLikeID(parsed.Conversation) {
		parsed.Unrepeatable = append(parsed.Unrepeatable, strings.TrimSpace("resume "+parsed.Conversation))
		parsed.Conversation = ""
		parsed.Resume = false
	}
	return parsed
}

// looksLikeID tells an id from "latest", an index or a conversation's name.
func looksLikeID(word string) bool {
	return ValidID(word) && (len(word) == UUIDLength || strings.HasPrefix(word, "ses_"))
}

// flagLength counts the words of the flag that words begins with.
func (g Grammar) flagLength(words []string) int {
	if strings.Contains(words[0], "=") || slices.Contains(g.Switches, words[0]) {
		return 1
	}
	if len(words) > 1 && !g.takesValue(words[0]) && g.isCommand(words[1]) {
		return 1
	}
	length := 1
	for length < len(words) && !isFlag(words[length]) && (length == 1 || slices.Contains(g.Lists, words[0])) {
		length++
	}
	return length
}

// takesValue reports whether a flag is known to take the next word.
func (g Grammar) takesValue(flag string) bool {
	return slices.Contains(slices.Concat(g.Values, g.Lists, g.Prompt, g.NewID, g.Resume, g.Folder, g.Unrepeatable, g.Headless), flag)
}

func (g Grammar) isCommand(word string) bool {
	return slices.Contains(g.Subcommands, word) || slices.Contains(g.Unrepeatable, word) || word != "" && word == g.ResumeWord
}

// WithoutPrompt takes out of stored flags a word that an unlisted flag seemed to take, and that was said as a prompt.
// It asks said only of such a word.
func WithoutPrompt(agent Agent, flags []string, said func(word string) bool) []string {
	g := agent.Traits().Grammar
	for i := 1; i < len(flags); i++ {
		if isFlag(flags[i-1]) && !isFlag(flags[i]) && !g.takesValue(flags[i-1]) && said(flags[i]) {
			return slices.Delete(slices.Clone(flags), i, i+1)
		}
	}
	return flags
}

func (a *Arguments) addFlag(g Grammar, words []string) {
	name, value, _ := strings.Cut(words[0], "=")
	if len(words) > 1 {
		value = words[1]
	}
	switch {
	case slices.Contains(g.Headless, name):
		a.Headless = true
	case slices.Contains(g.Unrepeatable, name):
		a.Unrepeatable = append(a.Unrepeatable, name)
	case slices.Contains(g.Prompt, name):
		a.Prompt = value
	case slices.Contains(g.WithPrompt, name):
		a.OpeningFlags = append(a.OpeningFlags, words...)
	case slices.Contains(g.Folder, name):
		a.Folder = []string{name, value}
	case slices.Contains(g.NewID, name):
		a.Conversation = value
	case slices.Contains(g.Resume, name):
		a.Conversation = value
		a.Resume = true
	default:
		a.Flags = append(a.Flags, words...)
	}
}

func (a *Arguments) addBareWords(g Grammar, bare []string) {
	if len(bare) == 0 {
		return
	}
	switch {
	case g.OnlyCommands, slices.Contains(g.Subcommands, bare[0]):
		a.Headless = true
	case slices.Contains(g.Unrepeatable, bare[0]):
		a.Unrepeatable = append(a.Unrepeatable, bare[0])
	case g.TakesFolder:
		a.Folder = bare
	case bare[0] == g.ResumeWord && g.ResumeWord != "":
		a.Resume = true
		if len(bare) > 1 {
			a.Conversation = bare[1]
			a.Prompt = strings.TrimSpace(strings.Join(bare[2:], " ") + " " + a.Prompt)
		}
	default:
		a.Prompt = strings.TrimSpace(strings.Join(bare, " ") + " " + a.Prompt)
	}
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// HasFlag reports whether some words hold a flag.
func HasFlag(words []string, flag string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == flag || strings.HasPrefix(word, flag+"=") })
}

// FlagValues returns the values that some words give a flag, under any of its names.
func FlagValues(words []string, names ...string) (values []string) {
	for i, word := range words {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			values = append(values, value)
		case i+1 < len(words):
			values = append(values, words[i+1])
		}
	}
	return values
}
