package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/safefile"
)

// bringFiles copies and links the settings' files into a worktree. It overwrites
// nothing, and neither reads outside the workspace nor writes outside the worktree.
func (s Settings) bringFiles(ctx context.Context, top string) (warnings []string, err error) {
	from, err := os.OpenRoot(s.Workspace)
	if err != nil {
		return nil, err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer func() { _ = to.Close() }()

	for i, given := range slices.Concat(s.Copy, s.Link) {
		pattern := path.Clean(strings.ReplaceAll(given, `\`, "/"))
		matches, err := fs.Glob(from.FS(), pattern)
		if err != nil || !filepath.IsLocal(pattern) {
			warnings = append(warnings, fmt.Sprintf("%q was not copied: it is not a pattern within the workspace, such as .env or config/*.local", given))
			continue
		}
		for _, name := range matches {
			if i < len(s.Copy) {
				err = copyTree(ctx, from, to, name)
			} else {
				err = link(to, filepath.Join(s.Workspace, name), name)
			}
			if err != nil {
				warnings = append(warnings, fmt.Sprintf("%s was not copied: %v", name, safefile.Explain(err)))
			}
		}
	}
	return warnings, ctx.Err()
}

func copyTree(ctx context.Context, from, to *os.Root, top string) error {
	if target, err := from.Readlink(top); err == nil {
		return link(to, target, top)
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
			return link(to, target, name)
		case entry.Type().IsRegular() && entry.Name() != ".git":
			return copyFile(from, to, name)
		}
		return nil
	})
}

func link(to *os.Root, target, name string) error {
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
	if err = cmp.Or(err, to.MkdirAll(path.Dir(name), 0o755)); err != nil {
		return err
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
