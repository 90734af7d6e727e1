package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/store/search"
)

// Notes are what a source remembers of builders that Muster does not host: one small file each.
type Notes[T any] struct {
	store *Store
	dir   string
}

// NotesOf returns a source's notes.
func NotesOf[T any](store *Store, source string) Notes[T] {
	return Notes[T]{store: store, dir: filepath.Join(store.paths.Data, "notes", source)}
}

// ReviewNotes holds each builder's review comments, under its handle.
const ReviewNotes = "review"

// ToldNotes holds what each builder's architect has last heard of it.
const ToldNotes = "told"

// ResetNotes holds whether each builder is to continue once its usage limit is reset.
const ResetNotes = "reset"

// Forget drops what is kept under the handle of a builder that will not come back.
func (s *Store) Forget(ctx context.Context, handle string) error {
	// A full disk must not stop a purge, and what stays only takes room.
	for _, kind := range []string{ReviewNotes, ToldNotes, ResetNotes} {
		_ = NotesOf[struct{}](s, kind).Delete(handle)
	}
	_ = s.releasePorts(ctx, handle)
	return errors.Join(checkpoint.Book{Paths: s.paths, Key: handle}.Erase(ctx), search.Forget(ctx, s.paths, handle))
}

// All returns the notes by key. One that is damaged is named among the faults, and hides no other.
func (n Notes[T]) All() (notes map[string]T, faults []string) {
	notes = map[string]T{}
	for _, key := range n.Keys() {
		if note, err := n.Get(key); err == nil {
			notes[key] = note
		} else if !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, err.Error()+"; remove it")
		}
	}
	return notes, faults
}

// Keys returns the keys of all notes, damaged or not.
func (n Notes[T]) Keys() (keys []string) {
	for _, path := range pathsIn(n.dir) {
		if key, isNote := strings.CutSuffix(filepath.Base(path), ".json"); isNote {
			keys = append(keys, key)
		}
	}
	return keys
}

// Pattern stands for every note's file, for a watch.
func (n Notes[T]) Pattern() string { return filepath.Join(n.dir, "*") }

// Get returns one note.
func (n Notes[T]) Get(key string) (T, error) { return safefile.ReadJSON[T](n.file(key)) }

// Put stores a note durably.
func (n Notes[T]) Put(key string, note T) error {
	defer n.touch()
	if err := safefile.MakeDir(n.dir); err != nil {
		return err
	}
	return safefile.WriteJSON(n.file(key), note)
}

// Delete forgets a note, if there is one.
func (n Notes[T]) Delete(key string) error {
	if err := os.Remove(n.file(key)); err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	n.touch()
	return nil
}

// touch leaves out what architects have been told, which changes with every turn and is in no snapshot.
func (n Notes[T]) touch() {
	if filepath.Base(n.dir) != ToldNotes {
		n.store.TouchNotes()
	}
}

func (n Notes[T]) file(key string) string { return filepath.Join(n.dir, key+".json") }
