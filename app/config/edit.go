package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
)

// Set gives a key of a TOML text, such as agent or history.limit, a value, which must be TOML itself,
// or with no value takes the key out. All else stays as it was typed,
// which rules out tomledit: it keeps comments, but lays the whole file out anew.
func Set(text, key, value string) string {
	dot := strings.LastIndexByte(key, '.')
	table := key[:max(0, dot)]
	name := key[dot+1:]
	lines := slices.Collect(strings.Lines(text))
	// It may be written with its dot, among the top-level keys.
	if dot < 0 || setAtTop(lines, key, "") != text {
		return setAtTop(lines, key, value)
	}
	for i := 0; i < len(lines); i = statementEnd(lines, i) {
		if header, _, _ := strings.Cut(lines[i], "#"); strings.EqualFold(strings.Join(strings.Fields(header), ""), "["+table+"]") {
			return strings.TrimSuffix(strings.Join(lines[:i+1], ""), "\n") + "\n" + setAtTop(lines[i+1:], name, value)
		}
	}
	if value == "" {
		return text
	}
	return strings.TrimLeft(strings.TrimRight(text, "\n")+"\n\n", "\n") + "[" + table + "]\n" + name + " = " + value + "\n"
}

// setAtTop is Set for the keys that stand before the first table.
func setAtTop(lines []string, key, value string) string {
	afterKeys := 0
	for i := 0; i < len(lines); {
		line := strings.TrimSpace(lines[i])
		if strings.HasPrefix(line, "[") {
			break
		}
		if line == "" || strings.HasPrefix(line, "#") {
			i++
			continue
		}
		end := statementEnd(lines, i)
		if name, _, _ := strings.Cut(line, "="); strings.EqualFold(strings.Trim(name, " \t\"'"), key) {
			return strings.Join(lines[:i], "") + replaceValue(strings.Join(lines[i:end], ""), value) + strings.Join(lines[end:], "")
		}
		i, afterKeys = end, end
	}
	if value == "" {
		return strings.Join(lines, "")
	}
	if afterKeys == 0 {
		afterKeys = afterHeading(lines)
	}
	before := strings.Join(lines[:afterKeys], "")
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += "\n"
	}
	return before + key + " = " + value + "\n" + strings.Join(lines[afterKeys:], "")
}

// afterHeading returns the line after the file's opening comments. Those that touch a table belong to it.
func afterHeading(lines []string) int {
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "[") })
	if at < 0 {
		return len(lines)
	}
	for at > 0 && strings.TrimSpace(lines[at-1]) != "" {
		at--
	}
	return at
}

// statementEnd returns the line after the key and value that begin at a line: a string or a list may span several.
func statementEnd(lines []string, start int) int {
	rest := strings.Join(lines[start:], "")
	depth, end := 0, start
	for offset := 0; offset < len(rest); offset++ {
		switch rest[offset] {
		case '"', '\'', '#':
			if span := quotedOrComment().FindStringIndex(rest[offset:]); span != nil {
				end += strings.Count(rest[offset:offset+span[1]], "\n")
				offset += span[1] - 1
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '\n':
			end++
			if depth <= 0 {
				return end
			}
		}
	}
	return len(lines)
}

// replaceValue keeps a statement's key and its comments. Those from within a list go above it.
func replaceValue(statement, value string) string {
	var above, beside string
	statement = strings.TrimSuffix(statement, "\n")
	for _, span := range quotedOrComment().FindAllStringIndex(statement, -1) {
		switch {
		case statement[span[0]] != '#':
		case span[1] == len(statement) && value != "":
			beside = statement[len(strings.TrimRight(statement[:span[0]], " \t")):]
		default:
			above += statement[span[0]:span[1]] + "\n"
		}
	}
	if value == "" {
		return above
	}
	key, _, _ := strings.Cut(statement, "=")
	return above + strings.TrimRight(key, " \t") + " = " + value + beside + "\n"
}

// Rewrite changes a text file as its owner would: through a symlink, and with its mode, its UTF-8 mark and its line endings.
func Rewrite(path string, change func(text string) (string, error)) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text, err = change(text); err != nil {
		return err
	}
	const mark = "\xef\xbb\xbf"
	raw, _ := os.ReadFile(path)
	if bytes.Contains(raw, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(raw, []byte(mark)) {
		text = mark + text
	}
	before, absent := os.Stat(path)
	if err := safefile.Ensure(path, []byte(text)); err != nil || absent != nil {
		return err
	}
	return os.Chmod(path, before.Mode().Perm())
}
