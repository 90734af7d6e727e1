package config

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"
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

// unknownKey words a warning that names the nearest key that Muster knows.
func unknownKey(path string, key toml.Key) string {
	table := reflect.TypeFor[Config]()
	if len(key) == 3 && strings.EqualFold(key[0], "agents") {
		table = reflect.TypeFor[Agent]()
	}
	var known []string
	for field := range table.Fields() {
		known = append(known, field.Tag.Get("toml"))
	}
	typed := strings.ToLower(key[len(key)-1])
	nearest := slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(typed, a) - levenshtein.ComputeDistance(typed, b)
	})
	return fmt.Sprintf("%s: unknown key %s is ignored; the nearest known key is %s", path, key, nearest)
}
