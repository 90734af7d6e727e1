package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// watch calls a function when one of a set of files changes. It watches
// their folders, so a file may be replaced by a rename, or not exist yet.
type watch interface {
	// Set replaces the files, and reports whether any is new. The name "*" stands for every file in its folder.
	Set(files []string) (grew bool)
	// Add watches some more, until the next Set.
	Add(files []string)
	// Fault is why some of the files are looked at now and then, and not watched.
	Fault() error
	Close()
}

// newWatch returns this system's watch, on no files.
func newWatch(changed func(), named func(path string)) watch {
	queue, err := platform.OpenNodeQueue()
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return &fileWatch{changed: changed, named: named, looking: newPollWatch(changed), paths: map[string]bool{}, dirs: map[string]bool{}}
	case err != nil:
		return newPollWatch(changed)
	}
	return newNodeWatch(queue, changed, named)
}

// CheckWatching fails if the system would not watch some folders now.
func CheckWatching(dirs ...string) error {
	w := newWatch(func() {}, func(string) {})
	defer w.Close()
	var files []string
	for _, dir := range dirs {
		files = append(files, filepath.Join(dir, "*"))
	}
	w.Set(files)
	return w.Fault()
}

// watchable returns the paths to watch for some files, and their folders.
func watchable(files []string) (paths, dirs map[string]bool) {
	paths = map[string]bool{}
	dirs = map[string]bool{}
	for _, path := range files {
		if !filepath.IsAbs(path) {
			continue
		}
		// A folder that is not there yet is awaited in the nearest one that is.
		for !dirs[filepath.Dir(path)] && !safefile.Exists(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
		paths[path] = true
		dirs[filepath.Dir(path)] = true
	}
	return paths, dirs
}

// fileWatch is the watch of Linux and Windows. What the system will not watch is looked at, and asked for again at each Set.
type fileWatch struct {
	changed func()
	named   func(path string)
	// watcher is nil until the system has given one.
	watcher *fsnotify.Watcher
	looking *pollWatch
	fault   error

	mu          sync.Mutex // guards paths and dirs
	paths, dirs map[string]bool
}

func (w *fileWatch) open() error {
	if w.watcher != nil {
		return nil
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	w.watcher = watcher
	go func() {
		for {
			select {
			case event, open := <-watcher.Events:
				if !open {
					return
				}
				if w.concerns(event) {
					w.named(event.Name)
				}
			case _, open := <-watcher.Errors:
				if !open {
					return
				}
				w.changed() // events were lost
			}
		}
	}()
	return nil
}

func (w *fileWatch) concerns(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	// A folder that goes takes its watch along.
	if w.dirs[event.Name] && event.Has(fsnotify.Remove|fsnotify.Rename) {
		return true
	}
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
	w.dirs = maps.Clone(dirs)
	w.mu.Unlock()

	w.fault = nil
	if w.watcher != nil {
		for _, dir := range w.watcher.WatchList() {
			if !dirs[dir] {
				_ = w.watcher.Remove(dir) // it may have been deleted
			}
			delete(dirs, dir)
		}
	}
	return w.looking.Set(within(paths, w.watchFolders(dirs))) || grew
}

// Add implements watch.
func (w *fileWatch) Add(files []string) {
	paths, dirs := watchable(files)
	w.mu.Lock()
	maps.Copy(w.paths, paths)
	maps.Copy(w.dirs, dirs)
	w.mu.Unlock()
	w.looking.Add(within(paths, w.watchFolders(dirs)))
}

func within(paths, dirs map[string]bool) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(paths)), func(path string) bool { return !dirs[filepath.Dir(path)] })
}

// watchFolders has the system watch some folders, and returns those that it will not.
func (w *fileWatch) watchFolders(dirs map[string]bool) (refused map[string]bool) {
	if len(dirs) == 0 {
		return nil
	}
	const advice = "files cannot be watched (%w), so Muster looks at them every %s; raise %s"
	if err := w.open(); err != nil {
		w.fault = fmt.Errorf(advice, err, LookEvery, "fs.inotify.max_user_instances")
		return dirs
	}
	refused = map[string]bool{}
	for dir := range dirs {
		// A folder that is gone or closed to the user has nothing to show.
		if err := w.watcher.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			w.fault = fmt.Errorf(advice, errNoWatch, LookEvery, "fs.inotify.max_user_watches")
			refused[dir] = true
		}
	}
	return refused
}

// errNoWatch stands for the system's own words, which speak of a full disk.
var errNoWatch = errors.New("no watch is left")

// Fault implements watch.
func (w *fileWatch) Fault() error { return w.fault }

// Close implements watch.
func (w *fileWatch) Close() {
	w.looking.Close()
	if w.watcher != nil {
		_ = w.watcher.Close()
	}
}
