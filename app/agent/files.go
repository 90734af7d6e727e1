package agent

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
)

// Files reads the agents' own folders, and never writes there. It remembers
// what it has read, so that many builders cost one reading; use it for one
// snapshot, from one goroutine, and close it.
type Files struct {
	listings, Trees map[string][]string
	databases       map[string]*sql.DB
	// Tables is for an agent to keep what it has read of an index of its own, by that file.
	Tables map[string]map[string]string
}

// NewFiles returns a Files that has read nothing yet.
func NewFiles() *Files {
	return &Files{
		listings:  map[string][]string{},
		Trees:     map[string][]string{},
		databases: map[string]*sql.DB{},
		Tables:    map[string]map[string]string{},
	}
}

// Close closes the databases that were read.
func (f *Files) Close() {
	for _, db := range f.databases {
		_ = db.Close()
	}
}

// List returns a folder's names in order, and none if it cannot be read.
func (f *Files) List(dir string) []string {
	names, known := f.listings[dir]
	if !known {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		f.listings[dir] = names
	}
	return names
}

// Below returns the paths that lie depth folders below dir.
func (f *Files) Below(dir string, depth int) []string {
	paths, known := f.Trees[dir]
	if !known {
		for _, name := range f.List(dir) {
			if depth == 0 {
				paths = append(paths, filepath.Join(dir, name))
			} else {
				paths = append(paths, f.Below(filepath.Join(dir, name), depth-1)...)
			}
		}
		f.Trees[dir] = paths
	}
	return paths
}

// Database opens an agent's database for reading, once.
func (f *Files) Database(path string) (*sql.DB, error) {
	if db, open := f.databases[path]; open {
		return db, nil
	}
	db, err := safefile.OpenDatabaseReadOnly(path)
	if err == nil {
		f.databases[path] = db
	}
	return db, err
}

// WrittenAt returns when a transcript was last written. An empty one is none.
func WrittenAt(path string) (time.Time, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.Size() == 0:
		return time.Time{}, ErrNoConversation
	case err != nil:
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

// IfWritten returns a transcript as a list of one, or none if it is missing or empty.
func IfWritten(path string) []string {
	if _, err := WrittenAt(path); err != nil {
		return nil
	}
	return []string{path}
}

// ReadFrom returns what a file has after an offset, or the last bytes of that if it is longer than limit.
// It also returns where the text starts, and when the file was written. One that cannot be read has nothing.
func ReadFrom(path string, offset, limit int64) (text string, start int64, written time.Time) {
	info, err := os.Stat(path)
	if err != nil || info.Size() <= offset {
		return "", offset, time.Time{}
	}
	file, err := os.Open(path)
	if err != nil {
		return "", offset, time.Time{}
	}
	defer file.Close()
	start = max(offset, info.Size()-limit)
	tail := make([]byte, info.Size()-start)
	n, _ := file.ReadAt(tail, start) // what was read counts
	return string(tail[:n]), start, info.ModTime()
}
