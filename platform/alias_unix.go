//go:build unix

package platform

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// ShellDefines returns those of some commands that the user's shell has as an alias or a function. The names must be plain words.
func ShellDefines(ctx context.Context, names ...string) (defined []string) {
	ask := "type "
	if strings.HasSuffix(filepath.Base(UserShell()), "csh") {
		ask = "which "
	}
	env := CurrentEnvironment()
	env["LC_ALL"] = "C"
	output, _ := askShell(ctx, env, ask+strings.Join(names, "; "+ask), nil) // the shell fails for a name that it lacks
	for line := range strings.Lines(string(output)) {
		name, rest, _ := strings.Cut(strings.Join(strings.Fields(line), " "), " ")
		name = strings.TrimSuffix(name, ":")
		says := func(words string) bool { return strings.HasPrefix(rest, words) }
		isOwn := slices.ContainsFunc([]string{"is aliased", "aliased", "is an alias", "is a function", "is a shell function"}, says)
		if isOwn && slices.Contains(names, name) {
			defined = append(defined, name)
		}
	}
	return defined
}
