//go:build !darwin

package platform

import (
	"errors"
	"path/filepath"
)

// What follows is what only macOS has, or needs.

// OpenNodeQueue is unsupported: here a watch on a folder names the file that has changed.
func OpenNodeQueue() (NodeQueue, error) { return nil, errors.ErrUnsupported }

// RealPath returns the one name of an absolute path: that with its symlinks resolved.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }
