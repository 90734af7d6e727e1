package runs

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
)

// The most that is copied of what a proposal's links lead to.
const (
	maxLinkedBytes = 1 << 30
	maxLinkedFiles = 200_000
)

// links points the symbolic links of a proposal's copy at copies too, so that no write through one reaches the user's files.
type links struct {
	scratch
	// top is the user's worktree.
	top string
	// copied are the targets that have been dealt with, and leftOut those that were too large or could not be read.
	copied  map[string]bool
	leftOut []string
	bytes   int64
	files   int
}

// mendBelow mends every link below a folder that is a copy of another.
func (l *links) mendBelow(ctx context.Context, copied, original string) error {
	return filepath.WalkDir(copied, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return err
		}
		name, _ := filepath.Rel(copied, path)
		target, err := os.Readlink(path)
		switch {
		case err != nil:
			return err
		case filepath.IsAbs(target) && safefile.Within(target, l.dir):
			return nil
		case filepath.IsAbs(target):
			return l.mend(ctx, path, target)
		case filepath.IsLocal(filepath.Join(filepath.Dir(name), target)):
			return nil
		}
		return l.mend(ctx, path, filepath.Join(original, filepath.Dir(name), target))
	})
}

func (l *links) mend(ctx context.Context, link, target string) error {
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	info, absent := os.Stat(target)
	if absent == nil && info.Mode()&fs.ModeDevice != 0 {
		return nil
	}
	if err := os.Remove(link); err != nil {
		return err
	}
	place := filepath.Join(l.outside(), target[len(filepath.VolumeName(target)):])
	wanted := absent == nil
	if name, err := filepath.Rel(l.top, target); err == nil && filepath.IsLocal(name) {
		place = filepath.Join(l.copy, name)
		wanted = wanted && !safefile.Exists(place)
	}
	if place != link {
		if err := os.Symlink(place, link); err != nil {
			return err
		}
	}
	if err := safefile.MakeDir(filepath.Dir(place)); err != nil || !wanted || l.copied[target] {
		return err
	}
	l.copied[target] = true
	if !l.bring(ctx, target, place) {
		l.leftOut = append(l.leftOut, target)
		return safefile.RemoveAll(place)
	}
	return l.mendBelow(ctx, place, target)
}

// bring copies a link's target, and reports whether all of it could be copied.
func (l *links) bring(ctx context.Context, target, place string) bool {
	if safefile.Within(l.dir, target) {
		return false
	}
	bytes := l.bytes
	files := l.files
	err := filepath.WalkDir(target, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
			files++
		}
		if bytes > maxLinkedBytes || files > maxLinkedFiles {
			return fs.ErrInvalid
		}
		return ctx.Err()
	})
	if err != nil {
		return false
	}
	l.bytes, l.files = bytes, files
	return safefile.WithRoots(filepath.Dir(target), filepath.Dir(place), func(from, to *os.Root) error {
		return safefile.CopyTree(ctx, from, to, filepath.Base(target))
	}) == nil
}
