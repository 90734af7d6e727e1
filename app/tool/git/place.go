package git

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
)

// place is where a worktree is, and its home, where git believes it to be. They differ in the trash.
// A worktree moves there unchanged, so its relative pointers hold only as seen from home.
type place struct{ at, home string }

func inPlace(top string) place { return place{at: top, home: top} }

// gitDir returns git's folder for the worktree, or for the submodule or nested worktree at a path below it.
func (p place) gitDir(below string) (string, error) {
	dotGit := filepath.Join(p.at, below, ".git")
	info, err := os.Stat(dotGit)
	if err != nil || info.IsDir() {
		return dotGit, err
	}
	gitDir, err := readPointerFrom(filepath.Join(p.home, below), dotGit, "gitdir:")
	return Moved(gitDir, p.home, p.at), err
}

// entry returns git's folder for the linked worktree at a path below, only if that folder says that it serves it.
func (p place) entry(below string) (string, bool) {
	gitDir, err := p.gitDir(below)
	if err != nil {
		return "", false
	}
	serves, err := readPointer(filepath.Join(gitDir, "gitdir"), "")
	if err != nil {
		return gitDir, false
	}
	return gitDir, samePlace(filepath.Dir(serves), filepath.Join(p.home, below)) ||
		samePlace(filepath.Dir(serves), filepath.Join(p.at, below))
}

func samePlace(a, b string) bool { return a == b || sameFile(a, b) }

// entries returns, by the path below, git's folders for the worktree and for every worktree nested in it, of whatever repository.
func (p place) entries() map[string]string {
	entries := map[string]string{}
	_, tops := measure(p.at)
	for _, below := range tops {
		if gitDir, linked := p.entry(below); linked && !safefile.Within(gitDir, p.at) {
			entries[below] = gitDir
		}
	}
	return entries
}

// Moved returns a path as it is once the folder from has moved. A path outside that folder stays as it is.
func Moved(path, from, to string) string {
	below, err := filepath.Rel(from, path)
	if err != nil || !filepath.IsLocal(below) {
		return path
	}
	return filepath.Join(to, below)
}

// Size adds up the files below a folder, as far as they can be read.
func Size(dir string) int64 {
	bytes, _ := measure(dir)
	return bytes
}

// measure is Size, and also names the folders that have a .git, relative to dir.
func measure(dir string) (bytes int64, tops []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // the rest is still counted
		}
		if entry.Name() == ".git" {
			below, _ := filepath.Rel(dir, filepath.Dir(path))
			tops = append(tops, below)
		}
		if entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes, tops
}
