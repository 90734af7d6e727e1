//go:build unix

package watch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func appendLine(path string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString("a line\n")
	return err
}

// fileChanges are the ways in which a watched file changes, in an order in which each is possible.
var fileChanges = []struct {
	name string
	do   func(path string) error
}{
	{"its folder is made", func(path string) error { return os.Mkdir(filepath.Dir(path), 0o700) }},
	{"it is made", func(path string) error { return os.WriteFile(path, nil, 0o600) }},
	{"it grows", appendLine},
	{"it is touched", func(path string) error { safefile.Touch(path); return nil }},
	{"it is replaced", func(path string) error { return safefile.Write(path, []byte("a line\n")) }},
	{"its replacement grows", appendLine},
	{"it is emptied", func(path string) error { return os.Truncate(path, 0) }},
	{"it is removed", os.Remove},
	{"it is made again", func(path string) error { return os.WriteFile(path, nil, 0o600) }},
	{"its folder is removed", func(path string) error { return os.RemoveAll(filepath.Dir(path)) }},
}

// On a Mac, this is what tries the kernel's queue.
func TestThisSystemsWatchWakesForEveryChange(t *testing.T) {
	for _, name := range []string{"file", "*"} {
		dir := filepath.Join(t.TempDir(), "folder")
		for _, change := range fileChanges {
			bell := NewBell()
			w := newWatch(bell.Ring, func(string) { bell.Ring() })
			w.Set([]string{filepath.Join(dir, name)})
			must(t, change.do(filepath.Join(dir, "file")))
			select {
			case <-bell:
			case <-time.After(time.Minute):
				t.Fatalf("a watch on %s slept when %s", name, change.name)
			}
			w.Close()
		}
	}
}

// toldQueue is macOS's queue by its rules: a watch is on the file that was opened, whatever has its path later,
// and hears only of that file, or of the names in that folder. The test says when the kernel speaks.
type toldQueue struct {
	mu      sync.Mutex // guards watches
	watches map[*os.File]func()
}

func (q *toldQueue) Watch(path string, changed func()) (func(), error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.watches[file] = changed
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.watches, file)
		_ = file.Close()
	}, nil
}

func (*toldQueue) Close() {}

// during does a change, then tells each watch whose own file or folder was changed by it.
func (q *toldQueue) during(t *testing.T, change func() error) {
	t.Helper()
	// Two changes within one tick of Linux's clock have one time, which APFS's do not.
	long := time.Unix(1, 0)
	watches, before := maps.Clone(q.watches), map[*os.File]os.FileInfo{}
	for file := range watches {
		if info, _ := file.Stat(); info.IsDir() {
			must(t, os.Chtimes(file.Name(), long, long))
		}
		before[file], _ = file.Stat()
	}
	must(t, change())
	var told []func()
	for file, changed := range watches {
		now, err := file.Stat()
		must(t, err)
		if now.Size() != before[file].Size() || now.Mode() != before[file].Mode() || !now.ModTime().Equal(before[file].ModTime()) {
			told = append(told, changed)
		}
	}
	for _, changed := range told {
		changed()
	}
}

func (q *toldQueue) open() (paths []string) {
	for file := range q.watches {
		paths = append(paths, file.Name())
	}
	slices.Sort(paths)
	return paths
}

func TestAMacsWatchWakesForEveryChange(t *testing.T) {
	for _, name := range []string{"file", "*"} {
		dir, woke := filepath.Join(t.TempDir(), "folder"), false
		queue := &toldQueue{watches: map[*os.File]func(){}}
		w := newNodeWatch(queue, func() { woke = true }, func(string) { woke = true })
		for _, change := range fileChanges {
			w.Set([]string{filepath.Join(dir, name)})
			if w.Set([]string{filepath.Join(dir, name)}) {
				t.Fatalf("before %s, the same files count as new, so readings would never end", change.name)
			}
			woke = false
			queue.during(t, func() error { return change.do(filepath.Join(dir, "file")) })
			if !woke {
				t.Fatalf("a watch on %s slept when %s", name, change.name)
			}
		}
		w.Close()
		if open := queue.open(); len(open) > 0 {
			t.Fatalf("it left %q open", open)
		}
	}
}

func TestAMacsWatchOpensAndHearsOnlyWhatIsWanted(t *testing.T) {
	home, woke := t.TempDir(), false
	wanted, other := filepath.Join(home, "wanted"), filepath.Join(home, "other")
	must(t, os.Mkdir(filepath.Join(home, "Desktop"), 0o700))
	must(t, os.Mkdir(filepath.Join(home, "workspace"), 0o700))
	must(t, os.WriteFile(wanted, nil, 0o600))
	must(t, os.WriteFile(other, nil, 0o600))
	queue := &toldQueue{watches: map[*os.File]func(){}}
	w := newNodeWatch(queue, func() { woke = true }, func(string) { woke = true })
	defer w.Close()
	w.Set([]string{wanted, filepath.Join(home, "workspace"), filepath.Join(home, ".codex", "history.jsonl")})
	if open := queue.open(); !slices.Equal(open, []string{home, wanted}) {
		t.Fatalf("it opened %q", open)
	}
	for what, change := range map[string]func() error{
		"another file":       func() error { return safefile.Write(other, []byte("text")) },
		"a change of mode":   func() error { return os.Chmod(wanted, 0o400) },
		"a file in a folder": func() error { return os.WriteFile(filepath.Join(home, "workspace", "new"), nil, 0o600) },
	} {
		queue.during(t, change)
		if woke {
			t.Fatalf("it woke for %s", what)
		}
	}
}

func TestAMacsWatchNamesTheFileAndTakesMore(t *testing.T) {
	dir := t.TempDir()
	var named []string
	queue := &toldQueue{watches: map[*os.File]func(){}}
	w := newNodeWatch(queue, func() { t.Error("it woke for no file") }, func(path string) { named = append(named, filepath.Base(path)) })
	defer w.Close()
	w.Set([]string{filepath.Join(dir, "first")})
	w.Add([]string{filepath.Join(dir, "second")})
	for _, name := range []string{"second", "other", "first"} {
		queue.during(t, func() error { return os.WriteFile(filepath.Join(dir, name), nil, 0o600) })
	}
	queue.during(t, func() error { return appendLine(filepath.Join(dir, "second")) })
	if !slices.Equal(named, []string{"second", "first", "second"}) {
		t.Fatalf("it named %q", named)
	}
}
