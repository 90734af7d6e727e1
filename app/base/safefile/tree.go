package safefile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/muster-app/muster/platform"
)

// RemoveAll deletes a folder, also where parts of it are read-only.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// Some tools leave read-only folders, as Go does in its module cache.
	_ = filepath.WalkDir(dir, func(below string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(below, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// CopyInto copies files and links, by their names below one folder, to the same names below another.
// It passes over those that are gone, and over folders.
func CopyInto(ctx context.Context, from, to string, names []string) error {
	return WithRoots(from, to, func(from, to *os.Root) error {
		for _, name := range names {
			if info, err := from.Lstat(name); err == nil && !info.IsDir() {
				if err := CopyTree(ctx, from, to, name); err != nil {
					return Explain(err)
				}
			}
		}
		return nil
	})
}

// WithRoots hands work two folders, which it cannot leave by any link.
func WithRoots(from, to string, work func(from, to *os.Root) error) error {
	source, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer func() { _ = target.Close() }()
	return work(source, target)
}

// CopyTree copies a file, a link or a folder with all below it but git's own files. It overwrites nothing.
// Where the filesystem can, the copies share their blocks with the originals.
func CopyTree(ctx context.Context, from, to *os.Root, top string) error {
	if target, err := from.Readlink(top); err == nil {
		return Link(to, target, top)
	}
	// A walk takes no name that is not UTF-8.
	if info, err := from.Lstat(top); err == nil && info.Mode().IsRegular() && path.Base(top) != ".git" {
		if err := ctx.Err(); err != nil {
			return err
		}
		return copyFile(from, to, top)
	}
	return fs.WalkDir(from.FS(), top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case entry.IsDir() && (entry.Name() == ".git" || filepath.Join(from.Name(), name) == to.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return to.MkdirAll(name, 0o755)
		case entry.Type() == fs.ModeSymlink:
			target, err := from.Readlink(name)
			if err != nil {
				return err
			}
			return Link(to, target, name)
		case entry.Type().IsRegular() && entry.Name() != ".git":
			return copyFile(from, to, name)
		}
		return nil
	})
}

// Link makes a symlink, unless the name is taken.
func Link(to *os.Root, target, name string) error {
	err := to.MkdirAll(path.Dir(name), 0o755)
	if err == nil {
		err = to.Symlink(target, name)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func copyFile(from, to *os.Root, name string) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := to.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	if platform.Clone(source, to, name) {
		return nil
	}
	target, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err = errors.Join(err, target.Close()); err != nil {
		_ = to.Remove(name) // half a file would pass for a whole one next time
	}
	return err
}
