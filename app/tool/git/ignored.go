package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IgnoredMatching returns the files below a folder that git ignores, and that also match some lines as of a .gitignore.
func IgnoredMatching(ctx context.Context, dir string, lines []string) ([]string, error) {
	temporary, remove, err := tempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	file := filepath.Join(temporary, "patterns")
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		return nil, err
	}
	listing, err := git(ctx, dir, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+file)
	// A name that ends in a slash is another repository.
	names := slices.DeleteFunc(splitNUL(listing), func(name string) bool { return strings.HasSuffix(name, "/") })
	if err != nil {
		return nil, err
	}
	return ignoredAmong(ctx, dir, names)
}

// ignoredAmong returns those of some paths that git ignores.
func ignoredAmong(ctx context.Context, dir string, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	// It takes no --literal-pathspecs, and a name may begin with a colon.
	check := call{dir: dir, selfContained: true, input: strings.NewReader("./" + strings.Join(names, "\x00./") + "\x00")}
	listing, err := check.text(ctx, "check-ignore", "-z", "--stdin", "--no-index")
	if exited(err, 1) {
		return nil, nil
	}
	return splitNUL(strings.ReplaceAll("\x00"+listing, "\x00./", "\x00")[1:]), err
}
