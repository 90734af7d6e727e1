package transcript

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
)

// Copy is the folder in which Muster keeps one builder's conversations. Each of the agent's files is there under its
// own name, and an index says where they came from. The empty Copy holds nothing. Its user holds a lock while it writes.
type Copy string

// index has, by conversation, the places of its files in the agent's folder.
type index map[string][]string

func (c Copy) indexFile() string { return filepath.Join(string(c), "index.json") }

func (c Copy) readIndex() index {
	if c == "" {
		return nil
	}
	places, _ := safefile.ReadJSON[index](c.indexFile()) // a damaged one is written anew at the next turn
	return places
}

// Conversations returns the ids of all that it holds.
func (c Copy) Conversations() (ids []string) {
	for id := range c.readIndex() {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	return ids
}

// Latest returns the conversation that was written to last, or "".
func (c Copy) Latest() (latest string) {
	var at time.Time
	for _, id := range c.Conversations() {
		for _, path := range c.Paths(id) {
			if info, err := os.Stat(path); err == nil && info.ModTime().After(at) {
				latest, at = id, info.ModTime()
			}
		}
	}
	return latest
}

// Origins returns where the files of a conversation last stood in the agent's folder.
func (c Copy) Origins(id string) []string {
	return slices.DeleteFunc(c.readIndex()[id], func(origin string) bool {
		info, err := os.Stat(c.Of(origin))
		return err != nil || info.Size() == 0
	})
}

// InOwnFolder is the name of every transcript of an agent that gives each conversation a folder.
const InOwnFolder = "events.jsonl"

// Of returns the copy of one of the agent's files. One that only its folder tells from others is named after that.
func (c Copy) Of(origin string) string {
	name := filepath.Base(origin)
	if name == InOwnFolder {
		name = filepath.Base(filepath.Dir(origin)) + filepath.Ext(name)
	}
	return filepath.Join(string(c), name)
}

// Paths returns the copies of a conversation's files.
func (c Copy) Paths(id string) []string {
	paths := c.Origins(id)
	for i, origin := range paths {
		paths[i] = c.Of(origin)
	}
	return paths
}

// Note records where a conversation's file stands now. Its other files stay noted.
func (c Copy) Note(id, origin string) error {
	places := c.readIndex()
	if slices.Contains(places[id], origin) {
		return nil
	}
	if places == nil {
		places = index{}
	}
	others := slices.DeleteFunc(places[id], func(other string) bool { return filepath.Base(other) == filepath.Base(origin) })
	places[id] = append(others, origin)
	if err := safefile.MakeDir(string(c)); err != nil {
		return err
	}
	return safefile.WriteJSON(c.indexFile(), places)
}

// Append adds whole lines to the copy of a file, durably. A line that a power cut left unfinished goes first.
func (c Copy) Append(origin string, lines io.Reader) error {
	if err := safefile.MakeDir(string(c)); err != nil {
		return err
	}
	kept, err := openLines(c.Of(origin))
	if err != nil {
		return err
	}
	kept.close()
	if err := writeFrom(c.Of(origin), kept.size, lines); err != nil || kept.file != nil {
		return safefile.Explain(err)
	}
	return safefile.SyncDir(string(c))
}

// writeFrom replaces what a file has after an offset, durably.
func writeFrom(path string, offset int64, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	err = file.Truncate(offset)
	if err == nil {
		_, err = io.Copy(file, content)
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// MoveTo gives the copy to another builder.
func (c Copy) MoveTo(other Copy) error {
	if err := os.Rename(string(c), string(other)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
