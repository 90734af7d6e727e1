// Package safefile writes and locks the files that recovery depends on.
package safefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/muster-app/muster/platform"
)

// Write replaces a file whole, privately and durably: after a power cut it
// holds the old content or the new.
func Write(path string, content []byte) error {
	if err := replace(path, content); err != nil {
		return Explain(fmt.Errorf("write %s: %w", path, unwrapPath(err)))
	}
	return nil
}

func replace(path string, content []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	if err == nil {
		err = temporary.Sync()
	}
	if closeErr := temporary.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Ensure writes a file, and its folder, unless it already has this content.
func Ensure(path string, content []byte) error {
	if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, content) {
		return nil
	}
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return Write(path, content)
}

// WriteJSON is Write for a value.
func WriteJSON[T any](path string, value T) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Write(path, append(content, '\n'))
}

// ReadJSON reads what WriteJSON wrote.
func ReadJSON[T any](path string) (T, error) {
	var value T
	content, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(content, &value); err != nil {
		return value, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return value, nil
}

// Touch makes a file look written to whoever watches it, also on a full disk.
// A lost wake-up delays a view and loses nothing, so it has no error.
func Touch(path string) {
	if os.Chtimes(path, time.Time{}, time.Now()) != nil {
		_ = os.WriteFile(path, nil, 0o600)
	}
}

// MakeDir creates a folder, and its parents, for the user alone.
func MakeDir(path string) error { return Explain(os.MkdirAll(path, 0o700)) }

// SyncDir makes a rename within a folder durable.
func SyncDir(path string) error { return platform.SyncDir(path) }

// Exists is false only when the path is known to be absent.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// Within reports whether path is dir or lies below it. Both must be clean.
func Within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Explain adds the next step to an error that the disk caused.
func Explain(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("%w; the disk is full, so free some space and try again", err)
	case errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w; make the disk writable and try again", err)
	}
	return err
}

// unwrapPath drops the temporary file's name, which means nothing to the user.
func unwrapPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Create makes a file of the user's, with the usual mode. If the name is taken, the error satisfies os.IsExist.
func Create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
