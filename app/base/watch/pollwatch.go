package watch

import (
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// LookEvery is how often files are looked at where the system will not watch them.
const LookEvery = 2 * time.Second

// pollWatch is the watch for files that the system will not watch. With none, it costs nothing.
type pollWatch struct {
	changed func()
	seed    maphash.Seed

	mu    sync.Mutex // guards all below
	files []string
	stamp uint64
	timer *time.Timer
}

func newPollWatch(changed func()) *pollWatch {
	return &pollWatch{changed: changed, seed: maphash.MakeSeed()}
}

// Set implements watch.
func (w *pollWatch) Set(files []string) (grew bool) {
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Equal(files, w.files) {
		return false
	}
	w.files, w.stamp = files, w.stampOf(files)
	if w.timer == nil && len(files) > 0 {
		w.timer = time.AfterFunc(LookEvery, w.look)
	}
	// The new stamp hides a change since the last look.
	return len(files) > 0
}

// Add implements watch.
func (w *pollWatch) Add(files []string) {
	w.mu.Lock()
	all := slices.Concat(w.files, files)
	w.mu.Unlock()
	if w.Set(all) {
		w.changed()
	}
}

func (w *pollWatch) look() {
	w.mu.Lock()
	earlier := w.stamp
	w.stamp = w.stampOf(w.files)
	w.timer = nil
	changed := w.stamp != earlier
	if len(w.files) > 0 {
		w.timer = time.AfterFunc(LookEvery, w.look)
	}
	w.mu.Unlock()
	if changed {
		w.changed()
	}
}

func (w *pollWatch) stampOf(files []string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(w.seed)
	for _, file := range files {
		paths := []string{file}
		if filepath.Base(file) == "*" {
			entries, _ := os.ReadDir(filepath.Dir(file)) // one that is not there has none
			for _, entry := range entries {
				paths = append(paths, filepath.Join(filepath.Dir(file), entry.Name()))
			}
		}
		for _, path := range paths {
			if info, err := os.Lstat(path); err == nil {
				fmt.Fprintln(&hash, path, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return hash.Sum64()
}

// Fault implements watch. It has none of its own.
func (*pollWatch) Fault() error { return nil }

// Close implements watch.
func (w *pollWatch) Close() { w.Set(nil) }
