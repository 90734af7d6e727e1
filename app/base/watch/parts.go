package watch

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
)

// Parts is Alarms for a reading of many parts. It says which one is outdated, and one's triggers can be
// replaced at a cost that does not follow the others'. The zero Part stands for them all.
type Parts[Part comparable] struct {
	ctx   context.Context // the life of the goroutines that wait for exits
	wake  func(Part)
	files watch
	waits map[Part]*waits
	// given has each part's files.
	given map[Part][]string

	mu sync.Mutex // guards concerned and folders
	// concerned has the parts of each file. One that Update has left with none is still watched until the next Set.
	concerned map[string][]Part
	// folders has all that those lie below.
	folders map[string]bool
}

// NewParts returns alarms with no triggers.
func NewParts[Part comparable](ctx context.Context, wake func(Part)) *Parts[Part] {
	p := &Parts[Part]{
		ctx: ctx, wake: wake, waits: map[Part]*waits{}, given: map[Part][]string{},
		concerned: map[string][]Part{}, folders: map[string]bool{},
	}
	p.files = newWatch(p.wakeAll, p.wakeFor)
	return p
}

func (p *Parts[Part]) wakeAll() {
	var all Part
	p.wake(all)
}

func (p *Parts[Part]) wakeFor(path string) {
	p.mu.Lock()
	parts := slices.Concat(p.concerned[path], p.concerned[filepath.Join(filepath.Dir(path), "*")])
	isFolder := p.folders[path]
	p.mu.Unlock()
	// Only Set watches anew where a folder has come or gone.
	if isFolder {
		p.wakeAll()
	}
	for _, part := range parts {
		p.wake(part)
	}
}

// Fault is why some of the triggers' files are looked at now and then, and not watched. It is usually nil.
func (p *Parts[Part]) Fault() error { return p.files.Fault() }

// Set replaces the triggers of all parts.
func (p *Parts[Part]) Set(wanted map[Part]Triggers) {
	for part := range p.waits {
		if _, stays := wanted[part]; !stays {
			p.Forget(part)
		}
	}
	var files []string
	p.mu.Lock()
	clear(p.concerned)
	clear(p.folders)
	for part, triggers := range wanted {
		p.setWaits(part, triggers)
		p.noteFiles(part, triggers.Files)
		files = append(files, triggers.Files...)
	}
	p.mu.Unlock()
	// A file may have changed between the reading and its first watch.
	if p.files.Set(files) {
		p.wakeAll()
	}
}

// Update replaces one part's triggers.
func (p *Parts[Part]) Update(part Part, wanted Triggers) {
	earlier := p.given[part]
	p.setWaits(part, wanted)
	if slices.Equal(earlier, wanted.Files) {
		return
	}
	p.mu.Lock()
	for _, file := range earlier {
		p.concerned[file] = slices.DeleteFunc(p.concerned[file], func(other Part) bool { return other == part })
	}
	p.noteFiles(part, wanted.Files)
	p.mu.Unlock()
	if added := slices.DeleteFunc(slices.Clone(wanted.Files), func(file string) bool {
		return slices.Contains(earlier, file)
	}); len(added) > 0 {
		p.files.Add(added)
		p.wake(part) // as in Set
	}
}

// noteFiles is called with mu held.
func (p *Parts[Part]) noteFiles(part Part, files []string) {
	for _, file := range files {
		p.concerned[file] = append(p.concerned[file], part)
		for dir := filepath.Dir(file); !p.folders[dir]; dir = filepath.Dir(dir) {
			p.folders[dir] = true
		}
	}
}

// Forget ends the waits of a part that is gone.
func (p *Parts[Part]) Forget(part Part) {
	p.Update(part, Triggers{})
	delete(p.waits, part)
	delete(p.given, part)
}

func (p *Parts[Part]) setWaits(part Part, wanted Triggers) {
	if p.waits[part] == nil {
		p.waits[part] = &waits{ctx: p.ctx, wake: func() { p.wake(part) }}
	}
	p.waits[part].set(wanted)
	p.given[part] = wanted.Files
}

// Close ends every wait.
func (p *Parts[Part]) Close() {
	p.Set(nil)
	p.files.Close()
}
