package agent

import (
	"slices"
	"strings"
)

// grammar is enough of an agent's command line to tell the flags that must
// survive a restart from the words that must not be said twice. A flag that is
// not listed takes the next word, unless that is a flag or a subcommand. Only the
// conversation can show later that the word was the prompt: see WithoutPrompt.
type grammar struct {
	switches     []string // take no value
	values       []string // take one
	lists        []string // take every word up to the next flag
	prompt       []string // take the opening prompt
	withPrompt   []string // belong to the opening prompt
	newID        []string // take a new conversation's id
	resume       []string // take an existing conversation's id
	resumeWord   string   // a subcommand that does the same
	unrepeatable []string // pick "the latest" conversation, fork one, or make a worktree
	headless     []string // flags that run no interactive agent
	subcommands  []string // and subcommands that run none
	folder       []string // take the folder to work in
	takesFolder  bool     // a bare word is a folder, not a prompt
}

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
	g := agent.Traits().grammar
	var parsed Arguments
	var bare []string
	for len(words) > 0 {
		switch word := words[0]; {
		case word == "--":
			parsed.Prompt, words = strings.Join(words[1:], " "), nil
		case !isFlag(word):
			bare, words = append(bare, word), words[1:]
		default:
			length := g.flagLength(words)
			parsed.addFlag(g, words[:length])
			words = words[length:]
		}
	}
	parsed.addBareWords(g, bare)
	if parsed.Resume && !looksLikeID(parsed.Conversation) {
		parsed.Unrepeatable = append(parsed.Unrepeatable, strings.TrimSpace("resume "+parsed.Conversation))
		parsed.Conversation, parsed.Resume = "", false
	}
	return parsed
}

// looksLikeID tells an id from "latest", an index or a conversation's name.
func looksLikeID(word string) bool {
	return validID(word) && (len(word) == uuidLength || strings.HasPrefix(word, "ses_"))
}

// flagLength counts the words of the flag that words begins with.
func (g grammar) flagLength(words []string) int {
	if strings.Contains(words[0], "=") || slices.Contains(g.switches, words[0]) {
		return 1
	}
	if len(words) > 1 && !g.takesValue(words[0]) && g.isCommand(words[1]) {
		return 1
	}
	length := 1
	for length < len(words) && !isFlag(words[length]) && (length == 1 || slices.Contains(g.lists, words[0])) {
		length++
	}
	return length
}

// takesValue reports whether a flag is known to take the next word.
func (g grammar) takesValue(flag string) bool {
	return slices.Contains(slices.Concat(g.values, g.lists, g.prompt, g.newID, g.resume, g.folder, g.unrepeatable, g.headless), flag)
}

func (g grammar) isCommand(word string) bool {
	return slices.Contains(g.subcommands, word) || slices.Contains(g.unrepeatable, word) || word != "" && word == g.resumeWord
}

// WithoutPrompt takes out of stored flags a word that an unlisted flag seemed to take, and that was said as a prompt.
// It asks said only of such a word.
func WithoutPrompt(agent Agent, flags []string, said func(word string) bool) []string {
	g := agent.Traits().grammar
	for i := 1; i < len(flags); i++ {
		if isFlag(flags[i-1]) && !isFlag(flags[i]) && !g.takesValue(flags[i-1]) && said(flags[i]) {
			return slices.Delete(slices.Clone(flags), i, i+1)
		}
	}
	return flags
}

func (a *Arguments) addFlag(g grammar, words []string) {
	name, value, _ := strings.Cut(words[0], "=")
	if len(words) > 1 {
		value = words[1]
	}
	switch {
	case slices.Contains(g.headless, name):
		a.Headless = true
	case slices.Contains(g.unrepeatable, name):
		a.Unrepeatable = append(a.Unrepeatable, name)
	case slices.Contains(g.prompt, name):
		a.Prompt = value
	case slices.Contains(g.withPrompt, name):
		a.OpeningFlags = append(a.OpeningFlags, words...)
	case slices.Contains(g.folder, name):
		a.Folder = []string{name, value}
	case slices.Contains(g.newID, name):
		a.Conversation = value
	case slices.Contains(g.resume, name):
		a.Conversation, a.Resume = value, true
	default:
		a.Flags = append(a.Flags, words...)
	}
}

func (a *Arguments) addBareWords(g grammar, bare []string) {
	if len(bare) == 0 {
		return
	}
	switch {
	case slices.Contains(g.subcommands, bare[0]):
		a.Headless = true
	case slices.Contains(g.unrepeatable, bare[0]):
		a.Unrepeatable = append(a.Unrepeatable, bare[0])
	case g.takesFolder:
		a.Folder = bare
	case bare[0] == g.resumeWord && g.resumeWord != "":
		a.Resume = true
		if len(bare) > 1 {
			a.Conversation, a.Prompt = bare[1], strings.TrimSpace(strings.Join(bare[2:], " ")+" "+a.Prompt)
		}
	default:
		a.Prompt = strings.TrimSpace(strings.Join(bare, " ") + " " + a.Prompt)
	}
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func hasFlag(words []string, flag string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == flag || strings.HasPrefix(word, flag+"=") })
}
