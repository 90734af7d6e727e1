package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// Packed is a packed commit that has been checked: it may be somebody else's.
type Packed struct {
	Commit, Head      string
	files             []packedFile
	deleted, intended []string
	filtered          map[string]bool
}

type packedFile struct {
	mode, blob, path string
	size             int64
}

// OpenPacked reads a packed commit of a repository, and refuses one that would reach outside a worktree.
func OpenPacked(ctx context.Context, repository, commit string) (p Packed, err error) {
	p.Commit = commit
	if p.Head, err = commitOf(ctx, repository, commit+"^"); err != nil {
		return p, errors.New("it is no packed work")
	}
	// git checks the paths of the index, as it does those of any commit that it checks out.
	trial, remove, err := scratch(repository)
	if err != nil {
		return p, err
	}
	defer remove()
	for _, tree := range []string{p.Head, commit + ":" + packedIndex, commit + ":" + packedFiles} {
		if err := trial.hookless().with("core.protectHFS=true").run(ctx, "read-tree", tree); err != nil {
			return p, err
		}
	}
	for name, list := range map[string]*[]string{packedDeleted: &p.deleted, packedIntended: &p.intended} {
		content, err := trial.readFile(ctx, commit, name, MaxDiff)
		if err != nil {
			return p, err
		}
		*list = strings.FieldsFunc(string(content), func(r rune) bool { return r == 0 })
	}
	filtered, err := trial.readFile(ctx, commit, packedFiltered, MaxDiff)
	if errors.Is(err, ErrTooLarge) {
		return p, err
	}
	p.filtered = setOf(splitNUL(string(filtered)))
	if p.files, err = listPacked(ctx, repository, commit); err != nil {
		return p, err
	}
	paths := slices.Concat(p.deleted, p.intended)
	for _, file := range p.files {
		paths = append(paths, file.path)
	}
	if i := slices.IndexFunc(paths, outside); i >= 0 {
		return p, fmt.Errorf("it names the path %q, which is not within a worktree", paths[i])
	}
	return p, nil
}

func outside(name string) bool {
	return !filepath.IsLocal(name) || path.Clean(name) != name || name == "." ||
		slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

func listPacked(ctx context.Context, repository, commit string) ([]packedFile, error) {
	listing, err := git(ctx, repository, "ls-tree", "-r", "-z", "-l", "--full-tree", commit+":"+packedFiles)
	if err != nil {
		return nil, err
	}
	return packedIn(listing)
}

func packedIn(listing string) (files []packedFile, _ error) {
	var bytes int64
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, name, found := strings.Cut(entry, "\t")
		file := packedFile{path: name}
		kind := ""
		if !found {
			continue
		}
		if _, err := fmt.Sscan(about, &file.mode, &kind, &file.blob, &file.size); err != nil || file.size < 0 {
			return nil, fmt.Errorf("%q is neither a file nor a link", name)
		}
		files = append(files, file)
		bytes += min(file.size, MaxPackedBytes+1)
		if len(files) > MaxPackedFiles || bytes > MaxPackedBytes {
			return nil, fmt.Errorf("it has over %d files or %d MiB of uncommitted work", MaxPackedFiles, MaxPackedBytes>>20)
		}
	}
	return files, nil
}

// Summary words the packed work for an agent that is new to it: the commits since its base, and what is uncommitted.
func (p Packed) Summary(ctx context.Context, repository, base string) string {
	args := []string{"rev-list", "--max-count=30", "--no-commit-header", "--format=- %<(120,trunc)%s", "--ignore-missing", p.Head}
	if base != "" {
		args = append(args, "--not", heads+base, "--glob="+remotes+"*/"+base)
	}
	log, _ := git(ctx, repository, args...)
	text := "Its commits, newest first:\n"
	for line := range strings.Lines(cmp.Or(log, "none yet")) {
		text += builder.OneLine(line) + "\n"
	}
	changed := slices.Clone(p.deleted)
	for _, file := range p.files {
		changed = append(changed, file.path)
	}
	return text + "Uncommitted: " + builder.Shorten(cmp.Or(builder.FewOf(changed), "nothing"), 2000)
}

// Unpack makes a clean worktree at the packed HEAD what the packed one was.
func (p Packed) Unpack(ctx context.Context, top string) error {
	in := call{dir: top}.hookless()
	if err := in.run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", p.Commit+":"+packedIndex); err != nil {
		return err
	}
	// Read again, the index forgets the sizes that it checked out, and git compares what is there now.
	if err := p.lay(ctx, top, nil); err != nil {
		return err
	}
	if err := in.run(ctx, "read-tree", p.Commit+":"+packedIndex); err != nil {
		return err
	}
	_ = in.run(ctx, "update-index", "-q", "--refresh") // it only saves the next status some time
	if len(p.intended) == 0 {
		return nil
	}
	return in.withPaths(p.intended).run(ctx, "add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
}

// PackAsItIs returns a worktree's changes, or nil if they cannot be packed.
func PackAsItIs(ctx context.Context, top string) *Packed {
	contents, err := ListContents(ctx, top)
	if err != nil {
		return nil
	}
	commit, err := contents.Pack(ctx, nil)
	if err != nil {
		return nil
	}
	packed, err := OpenPacked(ctx, top, commit)
	if err != nil {
		return nil
	}
	return &packed
}

// IsAllOf reports whether a worktree is still just as Unpack left it, with no further file.
func (p Packed) IsAllOf(ctx context.Context, top string) bool {
	ignored, err := ListIgnored(ctx, top)
	if err != nil || len(ignored) > 0 {
		return false
	}
	now := PackAsItIs(ctx, top)
	if now == nil || now.Head != p.Head {
		return false
	}
	theirs, theirErr := p.Trees(ctx, top)
	ours, ourErr := now.Trees(ctx, top)
	return theirErr == nil && ourErr == nil && slices.EqualFunc(theirs, ours, maps.Equal)
}

// LayOver brings the packed changes, unstaged, into a clean worktree at another commit, except where that has changed the same path.
func (p Packed) LayOver(ctx context.Context, top string) error {
	changed, err := git(ctx, top, "diff-tree", "-r", "-z", "--name-only", p.Head, "HEAD")
	if err != nil {
		return err
	}
	skip := map[string]bool{}
	for name := range strings.SplitSeq(changed, "\x00") {
		skip[name] = true
	}
	return p.lay(ctx, top, skip)
}

func (p Packed) lay(ctx context.Context, top string, skip map[string]bool) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range p.deleted {
		if !skip[name] && throughFolders(root, name) {
			_ = root.Remove(name) // it may be a folder now, or gone
		}
	}
	files := slices.DeleteFunc(slices.Clone(p.files), func(file packedFile) bool { return skip[file.path] })
	var blobs strings.Builder
	for _, file := range files {
		blobs.WriteString(file.blob + "\n")
	}
	output, stop := call{dir: top, input: strings.NewReader(blobs.String())}.piped(ctx, "cat-file", "--batch")
	defer stop()
	contents := bufio.NewReader(output)
	for _, file := range files {
		// Each is a line, the content, and a line break.
		if _, err = contents.ReadString('\n'); err == nil {
			err = file.write(root, io.LimitReader(contents, file.size))
		}
		if err == nil {
			_, err = contents.Discard(1)
		}
		if err != nil {
			return safefile.Explain(fmt.Errorf("write %s: %w", builder.OneLine(file.path), err))
		}
	}
	// Only now are all the attributes in place that choose the filters.
	for _, file := range files {
		if p.filtered[file.path] && file.mode != linkMode {
			if err := file.writeThroughFilter(ctx, root, top); err != nil {
				return safefile.Explain(fmt.Errorf("write %s: %w", builder.OneLine(file.path), err))
			}
		}
	}
	return nil
}

func (f packedFile) writeThroughFilter(ctx context.Context, root *os.Root, top string) error {
	content, stop := call{dir: top}.hookless().piped(ctx, "cat-file", "--filters", "--path="+f.path, f.blob)
	defer stop()
	return f.write(root, content)
}

// throughFolders reports whether no link lies on the way to a path. One could lead to the worktree's own .git.
func throughFolders(root *os.Root, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, err := root.Readlink(dir); err == nil {
			return false
		}
	}
	return true
}

func (f packedFile) write(root *os.Root, content io.Reader) error {
	if !throughFolders(root, f.path) {
		return errors.New("a link is in the way")
	}
	if err := root.MkdirAll(path.Dir(f.path), 0o777); err != nil {
		return err
	}
	if err := root.RemoveAll(f.path); err != nil {
		return err
	}
	if f.mode == linkMode {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), f.path)
	}
	mode := fs.FileMode(0o666)
	if f.mode == programMode {
		mode = 0o777
	}
	file, err := root.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
