package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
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
		if err := removeEntry(gitDir); err != nil {
			return err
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

// removeEntry deletes git's folder for a worktree, so that a kill leaves no half of it that git minds:
// without the first two files, git passes over the rest and prunes it.
func removeEntry(gitDir string) error {
	for _, name := range []string{"locked", "gitdir", ""} {
		if err := os.RemoveAll(filepath.Join(gitDir, name)); err != nil {
			return safefile.Explain(err)
		}
	}
	return nil
}
