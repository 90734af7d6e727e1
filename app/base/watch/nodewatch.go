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
	queue platform.NodeQueue
	named func(path string)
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

func newNodeWatch(queue platform.NodeQueue, changed func(), named func(path string)) *nodeWatch {
	return &nodeWatch{queue: queue, named: named, looking: newPollWatch(changed), folders: map[string]*folderNode{}}
}

// Set implements watch.
func (w *nodeWatch) Set(files []string) (grew bool) {
	paths, dirs := watchable(files)
	w.mu.Lock()
	defer w.mu.Unlock()
	for dir, folder := range w.folders {
		if !dirs[dir] {
			folder.want(nil)
			folder.forget()
			delete(w.folders, dir)
		}
	}
	for dir, names := range byFolder(paths) {
		folder := w.folder(dir)
		if folder.release != nil && maps.Equal(folder.wanted, names) {
			continue
		}
		added := folder.want(names)
		// What this look finds, the kernel's word will not find again.
		found := w.lookAtFolder(folder)
		grew = grew || added || len(found) > 0
	}
	if w.fault != nil {
		grew = w.looking.Set(slices.Collect(maps.Keys(paths))) || grew
	}
	return grew
}

// Add implements watch.
func (w *nodeWatch) Add(files []string) {
	paths, _ := watchable(files)
	var found, all []string
	w.mu.Lock()
	for dir, names := range byFolder(paths) {
		folder := w.folder(dir)
		maps.Copy(names, folder.wanted)
		folder.want(names)
		found = append(found, w.lookAtFolder(folder)...)
	}
	if w.fault != nil {
		for dir, folder := range w.folders {
			for name := range folder.wanted {
				all = append(all, filepath.Join(dir, name))
			}
		}
	}
	w.mu.Unlock()
	w.looking.Add(all)
	w.tell(found)
}

func byFolder(paths map[string]bool) map[string]map[string]bool {
	names := map[string]map[string]bool{}
	for path := range paths {
		dir := filepath.Dir(path)
		if names[dir] == nil {
			names[dir] = map[string]bool{}
		}
		names[dir][filepath.Base(path)] = true
	}
	return names
}

func (w *nodeWatch) folder(dir string) *folderNode {
	if w.folders[dir] == nil {
		w.folders[dir] = &folderNode{path: dir, entries: map[string]*node{}}
	}
	return w.folders[dir]
}

func (w *nodeWatch) tell(changed []string) {
	for _, path := range changed {
		w.named(path)
	}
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
	var changed []string
	w.mu.Lock()
	switch folder := w.folders[dir]; {
	case folder == nil:
	case name == "":
		changed = w.lookAtFolder(folder)
	case folder.entries[name] != nil && w.lookAtEntry(folder, name):
		changed = []string{filepath.Join(dir, name)}
	}
	w.mu.Unlock()
	w.tell(changed)
}

// lookAtFolder returns the paths that have changed. A folder's own is among them if it is another than was seen before.
func (w *nodeWatch) lookAtFolder(folder *folderNode) (changed []string) {
	info, _ := os.Stat(folder.path)
	if !sameNode(folder.info, info) {
		if folder.info != nil {
			changed = append(changed, folder.path)
		}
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
		if w.lookAtEntry(folder, name) {
			changed = append(changed, filepath.Join(folder.path, name))
		}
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
