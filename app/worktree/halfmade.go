package worktree

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/safefile"
)

// ForgetHalfMade removes git's entry for a worktree at top, if git was killed
// while writing it. Such an entry makes fetch, gc and `worktree add` fail in
// the whole repository. It holds nothing: the checkout begins only after it.
func ForgetHalfMade(repository, top string) error {
	// git names the place without symbolic links.
	if parent, err := filepath.EvalSymlinks(filepath.Dir(top)); err == nil {
		top = filepath.Join(parent, filepath.Base(top))
	}
	for gitDir, serves := range linkedEntries(repository) {
		if serves != top || !halfMade(gitDir) {
			continue
		}
		// Left there, the pointer would name the entry of a later worktree.
		if pointed, linked := linkedGitDir(top, top); linked && filepath.Base(pointed) == filepath.Base(gitDir) {
			if err := os.Remove(filepath.Join(top, ".git")); err != nil {
				return safefile.Explain(err)
			}
		}
		if err := safefile.RemoveAll(gitDir); err != nil {
			return safefile.Explain(err)
		}
	}
	return nil
}

func halfMade(gitDir string) bool {
	head, _ := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	_, noCommon := readPointer(filepath.Join(gitDir, "commondir"), "")
	noHead := strings.Trim(string(head), "0\n") == "" // git begins with a commit of zeros
	return (noHead || noCommon != nil) && !safefile.Exists(filepath.Join(gitDir, "index"))
}
