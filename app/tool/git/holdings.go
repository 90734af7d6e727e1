package git

import (
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// maxNamed is how many paths of each kind are kept by name.
const maxNamed = 20

// Paths counts things of one kind, and names the first few.
type Paths struct {
	Count int      `json:"count"`
	First []string `json:"first,omitempty"`
}

func (p *Paths) add(path string) {
	p.Count++
	if len(p.First) < maxNamed {
		p.First = append(p.First, path)
	}
}

// Holdings is what a worktree holds that is not proved to exist elsewhere.
type Holdings struct {
	Uncommitted Paths `json:"uncommitted"`
	Untracked   Paths `json:"untracked"`
	Ignored     Paths `json:"ignored"`
	// Unpushed counts the commits that are on no remote and no other branch.
	Unpushed int `json:"unpushed"`
	// Detached is true where no branch holds those commits.
	Detached bool `json:"detached,omitempty"`
	// Stray are the commits that only this worktree's reflog or its own refs lead to, by id and subject.
	Stray Paths `json:"stray,omitzero"`
	// SubmoduleCommits counts commits and stashes that only this worktree's submodules have.
	SubmoduleCommits int `json:"submoduleCommits,omitempty"`
	// Nested are the repositories and worktrees inside it, other than its submodules.
	Nested Paths `json:"nested,omitzero"`
	// Other words the rest, such as a rebase that is under way.
	Other []string `json:"other,omitempty"`
	Bytes int64    `json:"bytes"`
	// Unreadable is why git could not say.
	Unreadable string `json:"unreadable,omitempty"`
}

// Empty reports whether the worktree is known to hold nothing of its own.
func (h Holdings) Empty() bool { return len(h.parts()) == 0 }

// Summary words the holdings in one line.
func (h Holdings) Summary() string {
	if h.Empty() {
		return "nothing uncommitted, untracked or unpushed"
	}
	return strings.Join(h.parts(), ", ")
}

func (h Holdings) parts() (parts []string) {
	for _, kind := range []struct {
		count int
		name  string
	}{
		{h.Uncommitted.Count, "uncommitted change"}, {h.Untracked.Count, "untracked file"}, {h.Unpushed, "unpushed commit"},
		{h.Stray.Count, "stray commit"}, {h.SubmoduleCommits, "unpushed submodule commit"},
		{h.Nested.Count, "nested checkout"}, {h.Ignored.Count, "ignored path"},
	} {
		if kind.count > 0 {
			parts = append(parts, builder.Count(kind.count, kind.name))
		}
	}
	for _, other := range h.Other {
		parts = append(parts, builder.OneLine(other))
	}
	if h.Unreadable != "" {
		parts = append(parts, "files that git cannot account for ("+builder.OneLine(h.Unreadable)+")")
	}
	return parts
}
