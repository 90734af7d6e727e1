package git

import (
	"context"
	"path"
	"slices"
	"strings"
)

// Mark is a file's git status. A folder has the highest of those below it.
type Mark int

// The marks, lowest first.
const (
	Clean Mark = iota
	Ignored
	Added
	Untracked
	Deleted
	Modified
	Conflicted
)

// Letter is the mark as a tree shows it.
func (m Mark) Letter() string { return [...]string{"", "", "A", "?", "D", "M", "U"}[m] }

// Marks are the statuses below one folder, by paths relative to it.
type Marks struct {
	// OwnDir is empty outside a repository.
	OwnDir string
	risen  map[string]Mark
	// whole are the folders that git names instead of their files.
	whole map[string]Mark
	// gone are the names of what has been deleted, by folder.
	gone map[string][]string
}

// Of returns a path's mark. The folder's own path is ".".
func (m Marks) Of(name string) Mark {
	for at := name; m.risen[name] == Clean && at != "."; at = path.Dir(at) {
		if mark := m.whole[path.Dir(at)]; mark != Clean {
			return mark
		}
	}
	return m.risen[name]
}

// GoneFrom returns the names in a folder that have been deleted, or that hold something that has.
func (m Marks) GoneFrom(dir string) []string { return m.gone[dir] }

// ReadMarks asks git for the statuses below a folder. The folder may be anybody's, so no hook of its runs.
func ReadMarks(ctx context.Context, dir string) Marks {
	c := call{dir: dir}.hookless()
	where, err := c.text(ctx, "rev-parse", "--absolute-git-dir", "--show-prefix")
	if err != nil {
		return Marks{}
	}
	gitDir, prefix, _ := strings.Cut(where, "\n")
	status, _ := c.text(ctx, statusOf("--untracked-files=normal", "--ignored=matching", "--", ".")...)
	return marksOf(gitDir, prefix, status)
}

func marksOf(gitDir, prefix, status string) Marks {
	m := Marks{OwnDir: gitDir, risen: map[string]Mark{}, whole: map[string]Mark{}, gone: map[string][]string{}}
	for changed := range changesIn(status) {
		if name := path.Clean(strings.TrimPrefix(changed.path, prefix)); !path.IsAbs(name) {
			m.add(name, markOf(changed.index, changed.folder), strings.HasSuffix(changed.path, "/"))
		}
	}
	for dir, names := range m.gone {
		m.gone[dir] = slices.Compact(slices.Sorted(slices.Values(names)))
	}
	return m
}

func (m Marks) add(name string, mark Mark, whole bool) {
	m.risen[name] = max(m.risen[name], mark)
	if whole {
		m.whole[name] = mark
	}
	// One ignored file does not make its folder ignored.
	for ; name != "." && mark != Ignored; name = path.Dir(name) {
		dir := path.Dir(name)
		m.risen[dir] = max(m.risen[dir], mark)
		if mark == Deleted {
			m.gone[dir] = append(m.gone[dir], path.Base(name))
		}
	}
}

func markOf(index, folder byte) Mark {
	if isConflict(index, folder) {
		return Conflicted
	}
	if folder == ' ' {
		folder = index
	}
	if mark, known := map[byte]Mark{'!': Ignored, 'A': Added, '?': Untracked, 'D': Deleted}[folder]; known {
		return mark
	}
	return Modified
}
