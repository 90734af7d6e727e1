package worktree

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
)

// maxNamed is how many paths of each kind are kept by name.
const maxNamed = 20

// Paths counts files of one kind, and names the first few.
type Paths struct {
	Count int      `json:"count"`
	First []string `json:"first,omitempty"`
}

func (p *Paths) add(path string) {
	if p.Count++; len(p.First) < maxNamed {
		p.First = append(p.First, path)
	}
}

// Holdings is what a worktree holds that may exist nowhere else.
type Holdings struct {
	Uncommitted Paths `json:"uncommitted"`
	Untracked   Paths `json:"untracked"`
	Ignored     Paths `json:"ignored"`
	// Unpushed counts the commits that are on no remote and no other branch.
	Unpushed int `json:"unpushed"`
	// Detached is true where no branch holds those commits.
	Detached bool `json:"detached,omitempty"`
	// SubmoduleCommits counts commits that only this worktree's submodules have.
	SubmoduleCommits int   `json:"submoduleCommits,omitempty"`
	Bytes            int64 `json:"bytes"`
	// Unreadable is why git could not say.
	Unreadable string `json:"unreadable,omitempty"`
}

// Inspect reads what the worktree at path holds. It changes nothing.
func Inspect(ctx context.Context, path string) Holdings {
	holdings := Holdings{Bytes: Size(path)}
	if !safefile.Exists(path) {
		return holdings
	}
	if _, err := GitDir(path); err != nil {
		// git would look further up, and describe some other repository.
		holdings.Unreadable = "it is no longer a git worktree"
		return holdings
	}
	if err := holdings.read(ctx, path); err != nil {
		holdings.Unreadable = err.Error()
	}
	return holdings
}

func (h *Holdings) read(ctx context.Context, path string) error {
	status, err := git(ctx, path, statusOf("--untracked-files=all", "--ignored=matching", "--ignore-submodules=none")...)
	if err != nil {
		return err
	}
	for changed := range changesIn(status) {
		cmp.Or(map[byte]*Paths{'?': &h.Untracked, '!': &h.Ignored}[changed.index], &h.Uncommitted).add(changed.path)
	}
	branch := Branch(path)
	count, err := git(ctx, path, "rev-list", "--count", "HEAD", "--not", "--remotes", "--exclude="+branch, "--branches")
	if err != nil {
		return err
	}
	h.Unpushed, _ = strconv.Atoi(count)
	h.Detached = branch == ""
	if !safefile.Exists(filepath.Join(path, ".gitmodules")) {
		return nil
	}
	counts, err := git(ctx, path, "submodule", "--quiet", "foreach", "--recursive", "git rev-list --count HEAD --branches --not --remotes")
	for count := range strings.FieldsSeq(counts) {
		commits, _ := strconv.Atoi(count)
		h.SubmoduleCommits += commits
	}
	return err
}

// Empty reports whether the worktree is known to hold nothing of its own.
func (h Holdings) Empty() bool {
	return h.Uncommitted.Count+h.Untracked.Count+h.Ignored.Count+h.Unpushed+h.SubmoduleCommits == 0 && h.Unreadable == ""
}

// Summary words the holdings in one line.
func (h Holdings) Summary() string {
	if h.Empty() {
		return "nothing uncommitted, untracked or unpushed"
	}
	var parts []string
	for _, kind := range []struct {
		count int
		name  string
	}{
		{h.Uncommitted.Count, "uncommitted change"}, {h.Untracked.Count, "untracked file"}, {h.Unpushed, "unpushed commit"},
		{h.SubmoduleCommits, "unpushed submodule commit"}, {h.Ignored.Count, "ignored path"},
	} {
		if kind.count > 0 {
			parts = append(parts, builder.Count(kind.count, kind.name))
		}
	}
	if h.Unreadable != "" {
		parts = append(parts, "files that git cannot account for ("+builder.OneLine(h.Unreadable)+")")
	}
	return strings.Join(parts, ", ")
}

// Size adds up the files below a folder, as far as they can be read.
func Size(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}
