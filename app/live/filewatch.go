package live

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/platform"
)

// watch calls a function when one of a set of files changes. It watches
// their folders, so a file may be replaced by a rename, or not exist yet.
type watch interface {
	// Set replaces the files, and reports whether any is new. The name "*" stands for every file in its folder.
	Set(files []string) (grew bool)
	Close()
}

// newWatch returns this system's watch, on no files.
func newWatch(changed func()) (watch, error) {
	queue, err := platform.OpenNodeQueue()
	if errors.Is(err, errors.ErrUnsupported) {
		return newFileWatch(changed)
	}
	if err != nil {
		return nil, err
	}
	return newNodeWatch(queue, changed), nil
}

// watchable returns the paths to watch for some files, and their folders.
func watchable(files []string) (paths, dirs map[string]bool) {
	paths, dirs = map[string]bool{}, map[string]bool{}
	for _, path := range files {
		if !filepath.IsAbs(path) {
			continue
		}
		// A folder that is not there yet is awaited in the nearest one that is.
		for !dirs[filepath.Dir(path)] && !safefile.Exists(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
		paths[path], dirs[filepath.Dir(path)] = true, true
	}
	return paths, dirs
}

// fileWatch is the watch of Linux and Windows.
type fileWatch struct {
	watcher *fsnotify.Watcher

	mu    sync.Mutex // guards paths
	paths map[string]bool
}

// newFileWatch returns a watch on no files.
func newFileWatch(changed func()) (*fileWatch, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files (%w); raise fs.inotify.max_user_instances", err)
	}
	w := &fileWatch{watcher: watcher}
	go func() {
		for {
			select {
			case event, open := <-watcher.Events:
				if !open {
					return
				}
				if w.concerns(event) {
					changed()
				}
			case _, open := <-watcher.Errors:
				if !open {
					return
				}
				changed() // events were lost
			}
		}
	}()
	return w, nil
}

func (w *fileWatch) concerns(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	// SQLite sets a journal's owner even when it only reads, so a reading would wake the next.
	return event.Op != fsnotify.Chmod && (w.paths[event.Name] || w.paths[filepath.Join(filepath.Dir(event.Name), "*")])
}

// Set implements watch.
func (w *fileWatch) Set(files []string) (grew bool) {
	paths, dirs := watchable(files)
	w.mu.Lock()
	for path := range paths {
		grew = grew || !w.paths[path]
	}
	w.paths = paths
	w.mu.Unlock()

	watched := w.watcher.WatchList()
	for _, dir := range watched {
		if !dirs[dir] {
			_ = w.watcher.Remove(dir) // it may have been deleted
		}
	}
	slices.Sort(watched)
	for dir := range dirs {
		if _, known := slices.BinarySearch(watched, dir); known {
			continue
		}
		if err := w.watcher.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			slog.Warn("cannot watch a folder", "folder", dir, "error", err)
		}
	}
	return grew
}

// Close implements watch.
func (w *fileWatch) Close() { _ = w.watcher.Close() }
