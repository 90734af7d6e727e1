package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/platform"
)

// secretMark stands on both sides of a variable's name in a stored argument. No real argument can hold it.
const secretMark = "\x00"

// Withheld stands for an argument's value that did not leave its machine.
const Withheld = "…"

var (
	assignment = pattern.Lazy(`^-{0,2}([A-Za-z_][\w.-]*)=(?s:(.*))$`)
	scriptFlag = pattern.Lazy(`^-[a-z]*c$`)
	header     = pattern.Lazy(`^[\w-]+:\s*([\w+=-]{16,})$`)
	longFlag   = pattern.Lazy(`^--[a-z][a-zA-Z0-9-]{0,40}$`)
	oneMark    = pattern.Lazy(`^\x00\w+\x00$`)
	plainName  = pattern.Lazy(`^[A-Z_][A-Z0-9_]{0,63}$`)
)

// cutter replaces the secrets in a builder's command with the names of variables.
type cutter struct {
	// held has the secrets that variables hold. It gains those for which a name is made up.
	held Secrets
	// taken reports whether a name stands for another value already, in the environment or for another builder.
	taken func(name, value string) bool
}

func mark(name string) string { return secretMark + name + secretMark }

func (c cutter) cut(words []string) []string {
	stored := slices.Clone(words)
	// What is found late in the command may also stand early, so a second pass follows.
	for range 2 {
		known := replacing(slices.Collect(maps.Values(c.held)), func(value string) string { return mark(c.held.nameOf(value)) })
		for i := range stored {
			stored[i] = betweenMarks(stored[i], known.Replace)
			if !strings.Contains(stored[i], secretMark) {
				stored[i] = c.replace(stored[i], secretsOfWord(stored, i), i)
			}
			stored[i] = betweenMarks(stored[i], func(text string) string { return c.replace(text, findSecrets(text), i) })
		}
	}
	return stored
}

func betweenMarks(word string, change func(string) string) string {
	parts := strings.Split(word, secretMark)
	for n := 0; n < len(parts); n += 2 {
		parts[n] = change(parts[n])
	}
	return strings.Join(parts, secretMark)
}

func (c cutter) replace(text string, spans []span, position int) string {
	return replaceSpans(text, spans, func(found span) string { return mark(c.nameFor(found.in(text), found.name, position)) })
}

func (c cutter) nameFor(value, wanted string, position int) string {
	if name := c.held.nameOf(value); name != "" {
		return name
	}
	if !plainName().MatchString(wanted) || !secretName().MatchString(wanted) {
		wanted = fmt.Sprintf("MUSTER_SECRET_%d", position)
	}
	name := wanted
	for n := 2; c.held[name] != "" || c.taken(name, value); n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	c.held[name] = value
	return name
}

// secretsOfWord finds what only a word's place in the command shows to be a secret.
func secretsOfWord(words []string, i int) []span {
	word, before := words[i], ""
	if i > 0 {
		before = words[i-1]
	}
	if found, is := wholeValue(word, before); is {
		return []span{found}
	}
	if parts := header().FindStringSubmatch(word); parts != nil && (before == "-H" || before == "--header") && looksRandom(parts[1]) {
		return []span{{start: len(word) - len(parts[1]), end: len(word)}}
	}
	if user, password, _ := strings.Cut(word, ":"); (before == "-u" || before == "--user") && looksRandom(password) && password[0] != '/' {
		return []span{{start: len(user) + 1, end: len(word)}}
	}
	if !isFlag(before) && !isFlag(word) {
		return nil
	}
	// As in `mysql -pVALUE`, where the program says what the flag means.
	earlier := strings.Join(words[:i], " ") + " "
	for _, found := range findSecrets(earlier + word) {
		if found.start >= len(earlier) && found.name == "" && !strings.Contains(word, " ") {
			return []span{{start: found.start - len(earlier), end: found.end - len(earlier)}}
		}
	}
	return nil
}

// wholeValue finds the value of NAME=VALUE, --name=VALUE or --name VALUE, where that has a secret's name.
func wholeValue(word, before string) (span, bool) {
	name, value := "", word
	if strings.HasPrefix(before, "--") && !strings.Contains(before, "=") && !isFlag(word) && secretName().MatchString(asVariable(before)) {
		name = before
	} else if parts := assignment().FindStringSubmatch(word); parts != nil {
		name = parts[1]
		value = parts[2]
	}
	hasParts := scriptFlag().MatchString(before) || strings.ContainsAny(value, `{"';`) && len(findSecrets(word)) > 0
	last := asVariable(name[strings.LastIndex(name, ".")+1:])
	if hasParts || !hasSecretName(last, value) || namesVariable().MatchString(asVariable(name)+"="+value) ||
		strings.HasPrefix(value, "${") {
		return span{}, false
	}
	return span{start: len(word) - len(value), end: len(word), name: last}, true
}

// words returns every word of a stored command, with those that a declaration adds.
func (s Spec) words() []string {
	words := slices.Concat(s.Program, s.Flags)
	if s.Declared != nil {
		words = slices.Concat(words, s.Declared.Start, s.Declared.Resume, s.Declared.Prompt)
	}
	return words
}

// Needs returns the variables from which a stored command takes its secrets.
func (s Spec) Needs() (names []string) {
	for _, word := range s.words() {
		for n, part := range strings.Split(word, secretMark) {
			if n%2 == 1 && !slices.Contains(names, part) {
				names = append(names, part)
			}
		}
	}
	return names
}

// Where shows the part of a stored command that a variable fills, so that the user knows which value to give it.
func (s Spec) Where(name string) string { return where(s.words(), name) }

func where(words []string, name string) string {
	const context = 40
	before, _, _ := strings.Cut(strings.Join(words, " "), mark(name))
	shown := []rune(shown(before))
	if len(shown) > context {
		shown = append([]rune(Withheld), shown[len(shown)-context:]...)
	}
	return string(shown) + "${" + name + "}"
}

func shown(word string) string {
	for strings.Contains(word, secretMark) {
		word = strings.Replace(strings.Replace(word, secretMark, "${", 1), secretMark, "}", 1)
	}
	return word
}

// Outline returns a stored command as it may leave the machine: its program and the names of its flags, and no value.
func (s Spec) Outline() []string {
	words := slices.Concat(s.Program, s.Flags)
	onlyValues := false
	for i, word := range words {
		flag, _, hasValue := strings.Cut(word, "=")
		switch {
		case i == 0, oneMark().MatchString(word):
			words[i] = shown(word)
		case word == "--":
			onlyValues = true
		case onlyValues:
			words[i] = Withheld
		case longFlag().MatchString(flag) && hasValue:
			words[i] = flag + "=" + Withheld
		case longFlag().MatchString(word), len(word) == 2 && word[0] == '-':
		default:
			words[i] = Withheld
		}
	}
	return words
}

// IsWhole reports whether a command from elsewhere has all its values, so that it could be run as it is.
func IsWhole(words []string) bool {
	line := strings.Join(words, " ")
	return !strings.Contains(line, Withheld) && !strings.Contains(line, Redacted) && !strings.Contains(line, "${")
}

// FillSecrets puts the secrets that were cut from a command line back in.
func FillSecrets(words []string, env platform.Environment) ([]string, error) {
	filled := make([]string, len(words))
	for i, word := range words {
		parts := strings.Split(word, secretMark)
		for n := 1; n < len(parts); n += 2 {
			name := parts[n]
			parts[n] = env[name]
			if parts[n] == "" {
				const advice = "its command holds a secret, which Muster does not store (%s); " +
					"export %s in your shell's start-up file and try again"
				return nil, fmt.Errorf(advice, where(words, name), name)
			}
		}
		filled[i] = strings.Join(parts, "")
	}
	return filled, nil
}
