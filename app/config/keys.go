package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"
)

// maxWarnings bounds those of one file, which may be the wrong file altogether.
const maxWarnings = 10

// Nearest returns the known key that a typed one is most like, and whether it is near enough to be a slip of the hand.
func Nearest(typed string, known []string) (nearest string, slip bool) {
	const longestKey = 64 // the distance takes time by the product of the lengths
	typed = strings.ToLower(typed[:min(len(typed), longestKey)])
	// As a share of the length, or the shortest key would be near to everything.
	share := func(key string) int { return 100 * levenshtein.ComputeDistance(typed, key) / max(len(typed), len(key)) }
	nearest = slices.MinFunc(known, func(a, b string) int { return share(a) - share(b) })
	return nearest, levenshtein.ComputeDistance(typed, nearest) <= min(2, len(nearest)/2)
}

func ignored(path, key, nearest string) string {
	return fmt.Sprintf("%s: unknown key %.80s is ignored; the nearest known key is %s", path,
		strings.Join(strings.Fields(key), " "), nearest)
}

// Slips warns of the keys of another tool's file that are nearly a known one. The rest may be that tool's own, from a later release.
func Slips(path string, typed, known []string) (warnings []string) {
	for _, key := range typed {
		if slices.Contains(known, strings.ToLower(key)) || len(warnings) == maxWarnings {
			continue
		}
		if nearest, slip := Nearest(key, known); slip {
			warnings = append(warnings, ignored(path, key, nearest))
		}
	}
	return warnings
}

// TOMLSlips is Slips for TOML. known has the keys of each table, and those above the first under "".
func TOMLSlips(path, text string, known map[string][]string) (warnings []string) {
	meta, _ := decodeText(path, text, new(struct{})) // its reader has told of any fault
	for _, key := range meta.Keys() {
		if keys := known[strings.ToLower(key[:len(key)-1].String())]; keys != nil && len(warnings) < maxWarnings {
			warnings = append(warnings, Slips(path, key[len(key)-1:], keys)...)
		}
	}
	return warnings
}

// unknownKeys words a warning for each key of one of Muster's own files that was not decoded.
func unknownKeys(path string, undecoded []toml.Key, file reflect.Type) (warnings []string) {
	for _, key := range undecoded {
		if warning := unknownKey(path, key, file); !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
			if len(warnings) == maxWarnings {
				break
			}
		}
	}
	return warnings
}

func unknownKey(path string, key toml.Key, file reflect.Type) string {
	last := strings.ToLower(key[len(key)-1])
	if len(key) > 1 && slices.Contains(keysOf(file), last) {
		return fmt.Sprintf("%s: %s is ignored where it stands; move it above the first [table]", path, key)
	}
	for field := range file.Fields() {
		if len(key) == 1 && field.Type.Kind() == reflect.Struct && slices.Contains(keysOf(field.Type), last) {
			return fmt.Sprintf("%s: %s is ignored where it stands; move it below [%s]", path, key, field.Tag.Get("toml"))
		}
	}
	// The first part that is not known is the one to correct.
	table, depth := file, 0
	for ; depth < len(key)-1; depth++ {
		inner := within(table, strings.ToLower(key[depth]))
		if inner == nil {
			break
		}
		table = inner
	}
	nearest, _ := Nearest(key[depth], keysOf(table))
	return ignored(path, key[:depth+1].String(), nearest)
}

// within returns the table that a key of another leads to, or nil.
func within(table reflect.Type, key string) reflect.Type {
	if table.Kind() == reflect.Map {
		return table.Elem()
	}
	for field := range table.Fields() {
		if kind := field.Type.Kind(); field.Tag.Get("toml") == key && (kind == reflect.Struct || kind == reflect.Map) {
			return field.Type
		}
	}
	return nil
}

// keysOf returns those of a map's members for a map.
func keysOf(table reflect.Type) (keys []string) {
	if table.Kind() == reflect.Map {
		table = table.Elem()
	}
	for field := range table.Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}
