// Package pattern matches names and texts.
package pattern

import (
	"path"
	"regexp"
	"slices"
	"sync"
)

// Lazy compiles an expression on first use, which most commands never reach.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// MatchesAny reports whether a name fits one of some shell patterns.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}
