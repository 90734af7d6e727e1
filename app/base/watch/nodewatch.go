package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/muster-app/muster/platform"
)

// nodeWatch is a fileWatch for macOS, where fsnotify will not do. That reports a touched file as it does a change of
// owner. It also opens all that is in a watched folder: in the home folder that includes Desktop and Documents, which
// macOS asks the user about, and it looks no further than the first entry that it may not open.
// This one opens only the folders and files that are wanted, and compares them when the kernel speaks.
type nodeWatch struct {
	queue   platform.NodeQueue
	changed func()
	// looking has all the files once the kernel has refused one, which fault then says.
	looking *pollWatch

	mu      sync.Mutex // guards fault and folders, and all within them
	fault   error
	folders map[string]*folderNode
}

// node is a file or a folder as it was last seen.
type node struct {
	// info is nil if nothing has its path.
	info fs.FileInfo
	// release is nil unless it is on the queue.
	release func()
}

type folderNode struct {
	node
	path    string
	wanted  map[string]bool
	entries map[string]*node
}

func newNodeWatch(queue platform.NodeQueue, changed func()) *nodeWatch {
	return &nodeWatch{queue: queue, changed: changed, looking: newPollWatch(changed), folders: map[string]*folderNode{}}
}

// Set implements watch.
func (w *nodeWatch) Set(files []string) (grew bool) {
	wanted := map[string]map[string]bool{}
	paths, dirs := watchable(files)
	for dir := range dirs {
		wanted[dir] = map[string]bool{}
	}
	for path := range paths {
		wanted[filepath.Dir(path)][filepath.Base(path)] = true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for dir, folder := range w.folders {
		if !dirs[dir] {
			folder.want(nil)
			folder.forget()
			delete(w.folders, dir)
		}
	}
	for dir, names := range wanted {
		folder := w.folders[dir]
		if folder == nil {
			folder = &folderNode{path: dir, entries: map[string]*node{}}
			w.folders[dir] = folder
		}
		if folder.release != nil && maps.Equal(folder.wanted, names) {
			continue
		}
		added := folder.want(names)
		// What this look finds, the kernel's word will not find again.
		found := w.lookAtFolder(folder)
		grew = grew || added || found
	}
	if w.fault != nil {
		grew = w.looking.Set(slices.Collect(maps.Keys(paths))) || grew
	}
	return grew
}

// Fault implements watch.
func (w *nodeWatch) Fault() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.fault
}

// want replaces the names, lets go of the other entries, and reports whether any name is new.
func (f *folderNode) want(names map[string]bool) (added bool) {
	for name := range names {
		added = added || !f.wanted[name]
	}
	f.wanted = names
	for name, entry := range f.entries {
		if !names[name] && !names["*"] {
			entry.forget()
			delete(f.entries, name)
		}
	}
	return added
}

func (n *node) forget() {
	if n.release != nil {
		n.release()
	}
	*n = node{}
}

// look is what the kernel's word of a folder leads to, or with a name, of a file in it.
func (w *nodeWatch) look(dir, name string) {
	changed := false
	w.mu.Lock()
	switch folder := w.folders[dir]; {
	case folder == nil:
	case name == "":
		changed = w.lookAtFolder(folder)
	case folder.entries[name] != nil:
		changed = w.lookAtEntry(folder, name)
	}
	w.mu.Unlock()
	if changed {
		w.changed()
	}
}

func (w *nodeWatch) lookAtFolder(folder *folderNode) (changed bool) {
	info, _ := os.Stat(folder.path)
	changed = !sameNode(folder.info, info)
	if changed {
		folder.forget()
	}
	folder.info = info
	// The watch comes before the listing, so that no name falls between the two.
	if info != nil && folder.release == nil {
		folder.release = w.watch(folder.path, "")
	}
	names := maps.Clone(folder.wanted)
	if names["*"] {
		delete(names, "*")
		listed, _ := os.ReadDir(folder.path)
		for _, entry := range listed {
			names[entry.Name()] = true
		}
		for name := range folder.entries {
			names[name] = true
		}
	}
	for name := range names {
		changed = w.lookAtEntry(folder, name) || changed
	}
	return changed
}

func (w *nodeWatch) lookAtEntry(folder *folderNode, name string) (changed bool) {
	info, _ := os.Lstat(filepath.Join(folder.path, name))
	entry := folder.entries[name]
	if entry == nil {
		entry = &node{}
	}
	if sameNode(entry.info, info) {
		// As on Linux, a folder's own changes are not its parent's.
		changed = info != nil && !info.IsDir() && (info.Size() != entry.info.Size() || !info.ModTime().Equal(entry.info.ModTime()))
	} else {
		changed = true
		entry.forget()
		if info != nil && info.Mode().IsRegular() {
			entry.release = w.watch(folder.path, name)
		}
	}
	entry.info = info
	if info == nil {
		delete(folder.entries, name)
	} else {
		folder.entries[name] = entry
	}
	return changed
}

func (w *nodeWatch) watch(dir, name string) (release func()) {
	path := filepath.Join(dir, name)
	release, err := w.queue.Watch(path, func() { w.look(dir, name) })
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		w.fault = fmt.Errorf("files cannot be watched (%w), so Muster looks at them every %s; raise the limit on open files",
			err, LookEvery)
	}
	return release
}

func sameNode(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b)
}

// Close implements watch.
func (w *nodeWatch) Close() {
	defer w.looking.Close()
	w.Set(nil)
	w.queue.Close()
}
