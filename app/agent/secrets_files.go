package agent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/muster-app/muster/app/base/pattern"
)

var (
	// setting matches a line that gives a name a value, as in .env, INI, YAML, TOML and .npmrc.
	setting = pattern.Lazy(`^\s*(?:#\s*)?(?:export\s+|set\s+|-\s+)?["']?[\w./@-]+(?::_\w+)?["']?\s*(?:=|:\s)\s*(.+)$`)
	// innerValue matches a value inside JSON, inside XML, or after a word of .netrc's.
	innerValue = pattern.Lazy(`[:=]\s*"((?:[^"\\]|\\.)+)"|>([^<>]+)</|\bpassword\s+(\S+)`)
	// commonValues are in many such files and in many sentences, and are nobody's secret.
	commonValues = strings.Fields(`development production staging testing default enabled disabled localhost 127.0.0.1 0.0.0.0
		warning verbose`)
)

// ValuesIn returns the values in a small file, such as .env or a key's, whatever their names.
func ValuesIn(content string) (values []string) {
	content = strings.TrimSpace(strings.TrimPrefix(content, "\ufeff"))
	if !strings.Contains(content, "\n") {
		values = append(values, content)
	}
	for _, found := range findSecrets(content) {
		values = append(values, found.in(content))
	}
	for line := range strings.Lines(content) {
		values = append(values, valuesOfLine(strings.TrimSpace(line))...)
	}
	return slices.DeleteFunc(values, func(value string) bool {
		isText := strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		return len(value) < minSecretLength || !isText || slices.Contains(commonValues, strings.ToLower(value))
	})
}

func valuesOfLine(line string) (values []string) {
	if parts := setting().FindStringSubmatch(line); parts != nil {
		value, _, _ := strings.Cut(parts[1], " #")
		values = append(values, parts[1], strings.Trim(value, " \t\"',;"))
	} else if !strings.ContainsAny(line, " \t=") && !strings.HasSuffix(line, ":") {
		// A key by itself, or a line of .pgpass.
		values = append(values, strings.Trim(line, `"',`), line[strings.LastIndex(line, ":")+1:])
	}
	for _, parts := range innerValue().FindAllStringSubmatch(line, -1) {
		values = append(values, parts[1]+parts[2]+parts[3])
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`"'=,;<>()[]{}`, r)
	}) {
		if looksRandom(word) && !strings.Contains(line, word+"=") {
			values = append(values, word)
		}
	}
	return values
}
