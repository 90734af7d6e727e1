package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// textFields are the fields, in any of the data folder's JSON files, that hold what a user, an agent or a program said.
var textFields = strings.Fields(`title issueTitle task note goal opening summary command errors error lastError fault`)

// filesWithText returns the files beside the database that may have a secret. Worktrees, patches and held messages are work, and stay.
func (s *Store) filesWithText() (paths []string) {
	for _, pattern := range []string{
		"notes/adopted/*", "notes/codev/*", "notes/handoffs/*", "notes/handoff-queue/*", "notes/remotes/*", "machines/*",
		"history/*/*/*run.json*", "history/*/*/*details.json*", "builders/*/*thread.md*", "builders/*/.record.json.*",
		"logs/*", "state.db.damaged-*",
	} {
		matches, _ := fs.Glob(os.DirFS(s.paths.Data), pattern) // the patterns are well formed
		for _, name := range matches {
			paths = append(paths, filepath.Join(s.paths.Data, name))
		}
	}
	return paths
}

func (c *cleaning) files(paths []string) (faults error) {
	for _, path := range paths {
		if err := c.file(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			faults = errors.Join(faults, err)
		}
	}
	return faults
}

func (c *cleaning) file(path string) error {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	if filepath.Ext(path) != ".json" || json.Unmarshal(content, &fields) != nil {
		return c.mask(path, content)
	}
	changed := false
	if filepath.Base(filepath.Dir(path)) == "adopted" {
		changed = c.noteWithRecord(fields)
	}
	if !redactFields(fields, c.found.Redactor()) && !changed {
		return nil
	}
	// A run that is under way has one writer, which is its runner.
	var runner platform.Process
	if json.Unmarshal(fields["runner"], &runner) == nil {
		if alive, _ := runner.Alive(); alive {
			c.unfinished = true
			return nil
		}
	}
	return safefile.WriteJSON(path, fields)
}

// mask overwrites a file's secrets where they stand, since a running tray may have it open to append to.
func (c *cleaning) mask(path string, content []byte) error {
	masked := []byte(c.found.Mask(string(content)))
	if bytes.Equal(masked, content) {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(masked)
	return errors.Join(err, file.Sync(), file.Close())
}

func (c *cleaning) noteWithRecord(fields map[string]json.RawMessage) (changed bool) {
	var record Record
	if json.Unmarshal(fields["record"], &record) != nil || !record.valid() {
		return false
	}
	cleaned := c.record(record)
	fields["record"], _ = json.Marshal(cleaned)
	return !reflect.DeepEqual(cleaned, record)
}

func redactFields(fields map[string]json.RawMessage, redact func(string) string) (changed bool) {
	for name, value := range fields {
		if cleaned := redactValue(value, slices.Contains(textFields, name), redact); cleaned != nil {
			fields[name] = cleaned
			changed = true
		}
	}
	return changed
}

// redactValue returns a JSON value without its secrets, or nil if it has none.
func redactValue(value json.RawMessage, isText bool, redact func(string) string) (cleaned json.RawMessage) {
	var text string
	var list []json.RawMessage
	var fields map[string]json.RawMessage
	switch {
	case json.Unmarshal(value, &text) == nil:
		if isText && redact(text) != text {
			cleaned, _ = json.Marshal(redact(text))
		}
	case json.Unmarshal(value, &list) == nil:
		changed := false
		for i, item := range list {
			item = redactValue(item, isText, redact)
			if item != nil {
				list[i], changed = item, true
			}
		}
		if changed {
			cleaned, _ = json.Marshal(list)
		}
	case json.Unmarshal(value, &fields) == nil && redactFields(fields, redact):
		cleaned, _ = json.Marshal(fields)
	}
	return cleaned
}
