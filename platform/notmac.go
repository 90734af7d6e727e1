//go:build !darwin

package platform

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// What follows is what only macOS has, or needs.

// OpenNodeQueue is unsupported: here a watch on a folder names the file that has changed.
func OpenNodeQueue() (NodeQueue, error) { return nil, errors.ErrUnsupported }

// RealPath returns the one name of an absolute path: that with its symlinks resolved.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

// ReadNoticePermission has nothing to ask: notifications need no permission here.
func ReadNoticePermission(context.Context) (NoticePermission, error) { return NoticesShown, nil }

// AskToNotify has nothing to ask either.
func AskToNotify(context.Context) error { return nil }

// AutostartBlocked is false: here AutostartEnabled knows of every switch.
func AutostartBlocked() bool { return false }

// OnReopen has nothing to hear of: here a second start is a second process.
func OnReopen(string, func()) error { return nil }

// Clone is false. On Linux, io.Copy between two files is copy_file_range, which shares their blocks wherever the filesystem can.
func Clone(*os.File, *os.Root, string) bool { return false }
