package config

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxTextSize is the largest file that a person is taken to have typed.
const MaxTextSize = 256 << 10

// ReadText reads a file as editors save it: UTF-8 or UTF-16, with or without a
// byte-order mark, with any line ending.
func ReadText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file; move it away", path)
	}
	if info.Size() > MaxTextSize {
		return "", fmt.Errorf("%s is larger than %d KiB; check that it is the right file", path, MaxTextSize>>10)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return "", fmt.Errorf("read %s: %w", path, err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// maxNesting bounds the brackets and dots of TOML, whose parser takes quadratic time and memory in either.
const maxNesting = 64

// checkNesting refuses text that is nested too deeply. It passes over strings and comments.
func checkNesting(path, text string) error {
	depth := 0
	for n, line := range strings.Split(quotedOrComment().ReplaceAllStringFunc(text, keepLineBreaks), "\n") {
		dots := 0
		for _, r := range line {
			switch r {
			case '[', '{':
				depth++
			case ']', '}':
				depth = max(0, depth-1)
			case '.':
				dots++
			case ',':
				dots = 0
			}
			if depth+dots > maxNesting {
				return fmt.Errorf("%s, line %d: it is nested more than %d deep; correct that line", path, n+1, maxNesting)
			}
		}
	}
	return nil
}

var quotedOrComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"""(\\.|.)*?"""|'''.*?'''|"(\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*`)
})

func keepLineBreaks(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// DecodeTOML decodes a file's text, and passes over keys that value does not have. An error names the file and the line.
func DecodeTOML[T any](path, text string, value *T) error {
	_, err := decodeText(path, text, value)
	return err
}

func decodeText[T any](path, text string, value *T) (meta toml.MetaData, err error) {
	if err := checkNesting(path, text); err != nil {
		return meta, err
	}
	if meta, err = toml.Decode(text, value); err != nil {
		return meta, explainTOML(path, err)
	}
	return meta, nil
}
