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

	mu sync.Mutex // guards concerned
	// concerned has every file that is watched. One that Update has left with no part stays so until the next Set.
	concerned map[string][]Part
}

// NewParts returns alarms with no triggers.
func NewParts[Part comparable](ctx context.Context, wake func(Part)) *Parts[Part] {
	p := &Parts[Part]{ctx: ctx, wake: wake, waits: map[Part]*waits{}, given: map[Part][]string{}, concerned: map[string][]Part{}}
	p.files = newWatch(p.wakeAll, p.wakeFor)
	return p
}

func (p *Parts[Part]) wakeAll() {
	var all Part
	p.wake(all)
}

func (p *Parts[Part]) wakeFor(path string) {
	p.mu.Lock()
	named, isNamed := p.concerned[path]
	inFolder, isInFolder := p.concerned[filepath.Join(filepath.Dir(path), "*")]
	parts := slices.Concat(named, inFolder)
	p.mu.Unlock()
	// It is then a folder that was awaited, which only Set goes into.
	if !isNamed && !isInFolder {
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
	concerned := map[string][]Part{}
	for part, triggers := range wanted {
		p.setWaits(part, triggers)
		files = append(files, triggers.Files...)
		for _, file := range triggers.Files {
			concerned[file] = append(concerned[file], part)
		}
	}
	p.mu.Lock()
	p.concerned = concerned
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
	for _, file := range wanted.Files {
		p.concerned[file] = append(p.concerned[file], part)
	}
	p.mu.Unlock()
	if added := slices.DeleteFunc(slices.Clone(wanted.Files), func(file string) bool {
		return slices.Contains(earlier, file)
	}); len(added) > 0 {
		p.files.Add(added)
		p.wake(part) // as in Set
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
