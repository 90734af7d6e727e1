package git

import (
	"bufio"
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

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// Rewind takes a worktree from the state that it is in to another on the shelf. It touches no file that the first state does not
// know, which is what keeps it from ignored ones. If it is cut off, another rewind from wherever it got to completes it.
type Rewind struct {
	Shelf
	Top      string
	From, To State
	// MayMove says whether a branch that stands at some commit may be moved away from that.
	MayMove func(branch, tip string) bool
}

// Rewound is what a rewind has had to leave.
type Rewound struct {
	// Left are the files that stay as they are, though the state has them otherwise.
	Left []string
	// Detached is true where the state's branch was not to be moved.
	Detached bool
}

// rewinding is a Rewind under way.
type rewinding struct {
	Rewind
	in     call
	root   *os.Root
	wanted map[string]PathState
	left   []string
}

// Run does the rewind. Once it has begun to change the worktree, it cannot be cancelled.
func (r Rewind) Run(ctx context.Context) (result Rewound, err error) {
	if err := r.Return(ctx, r.To); err != nil {
		return result, err
	}
	all, err := differences(ctx, r.joined(), r.From, r.To)
	if err != nil {
		return result, err
	}
	root, err := os.OpenRoot(r.Top)
	if err != nil {
		return result, err
	}
	defer func() { _ = root.Close() }()
	ctx = context.WithoutCancel(ctx)
	w := &rewinding{Rewind: r, in: call{dir: r.Top}.hookless().with("submodule.recurse=false"), root: root, wanted: r.To.byPath()}
	doomed, due := w.sort(all)
	if err := w.setIndex(ctx); err != nil {
		return result, err
	}
	if result.Detached, err = w.setHead(ctx); err != nil {
		return result, err
	}
	if err := w.setFiles(ctx, doomed, due); err != nil {
		return result, safefile.Explain(err)
	}
	slices.Sort(w.left)
	result.Left = slices.Compact(w.left)
	return result, w.finish(ctx)
}

// sort returns the files that are to go, and those that are to be written.
func (w *rewinding) sort(all map[string]difference) (doomed, due []string) {
	present := w.From.byPath()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		one := all[name]
		info, missing := w.root.Lstat(name)
		unknown := missing == nil && !info.IsDir() && throughFolders(w.root, name) && one.before == Version{}
		switch {
		case present[name].LeftOut, w.wanted[name].LeftOut, one.before.Mode == submoduleMode, one.after.Mode == submoduleMode:
			w.left = append(w.left, name)
		case one.after == Version{} && one.before != Version{}:
			doomed = append(doomed, name)
		case one.after == Version{}, one.before == one.after && present[name].Perm == w.wanted[name].Perm:
		case unknown:
			w.left = append(w.left, name)
		default:
			due = append(due, name)
		}
	}
	return doomed, due
}

func (w *rewinding) setIndex(ctx context.Context) error {
	head := treeOf(ctx, w.in, w.To)
	if err := w.in.run(ctx, "read-tree", "--reset", head); err != nil {
		return err
	}
	var gone, staged []string
	for _, one := range w.To.Paths {
		if one.Index == [4]Version{one.InHead} {
			continue
		}
		gone = append(gone, removalLine(head, one.Path))
		for stage, version := range one.Index {
			if version != (Version{}) {
				staged = append(staged, indexLine(version, stage, one.Path))
			}
		}
	}
	return w.in.setEntries(ctx, slices.Concat(gone, staged))
}

func (w *rewinding) setHead(ctx context.Context) (detached bool, err error) {
	// Whatever was under way belongs to the state that is left.
	if CheckAtRest(w.Top) != nil {
		for _, command := range []string{"rebase", "am", "cherry-pick", "merge"} {
			_ = w.in.run(ctx, command, "--quit") // all but one have nothing to quit
		}
	}
	const why = "muster rewind"
	branch := w.To.Branch
	tip := Tip(ctx, w.Top, branch)
	free := branch != "" && (branch == w.From.Branch || !w.isCheckedOut(branch))
	if !free || tip != w.To.Head && tip != "" && (w.To.Head == "" || !w.MayMove(branch, tip)) {
		return branch != "", w.in.run(ctx, "update-ref", "-m", why, "--no-deref", "HEAD", w.To.Head)
	}
	if tip != w.To.Head {
		if err := w.in.run(ctx, "update-ref", "-m", why, heads+branch, w.To.Head, tip); err != nil {
			return false, err
		}
	}
	return false, w.in.run(ctx, "symbolic-ref", "-m", why, "HEAD", heads+branch)
}

func (w *rewinding) isCheckedOut(branch string) bool {
	return slices.ContainsFunc(append(Linked(w.Repository), w.Repository), func(top string) bool { return Branch(top) == branch })
}

// setFiles begins with the files that say what is ignored, since one that the state ignores must stay too.
func (w *rewinding) setFiles(ctx context.Context, doomed, due []string) error {
	other := func(name string) bool { return path.Base(name) != ".gitignore" }
	if err := w.remove(slices.DeleteFunc(slices.Clone(doomed), other)); err != nil {
		return err
	}
	if _, err := w.write(ctx, slices.DeleteFunc(slices.Clone(due), other)); err != nil {
		return err
	}
	// One that the state has in its index is not ignored, whatever its name.
	untracked := slices.DeleteFunc(slices.Clone(doomed), func(name string) bool { return w.wanted[name].Index != [4]Version{} })
	ignored, err := ignoredAmong(ctx, w.Top, untracked)
	if err != nil {
		return err
	}
	spared := setOf(ignored)
	if err := w.remove(slices.DeleteFunc(doomed, func(name string) bool { return spared[name] })); err != nil {
		return err
	}
	blocked, err := w.write(ctx, due)
	w.left = append(w.left, blocked...)
	return err
}

// remove also takes away the folders that are empty afterwards, as git does.
func (w *rewinding) remove(names []string) error {
	for _, name := range names {
		if !throughFolders(w.root, name) {
			continue
		}
		if err := w.root.Remove(name); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		for dir := path.Dir(name); dir != "." && w.root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}

// write returns the files that something is in the way of.
func (w *rewinding) write(ctx context.Context, names []string) (blocked []string, err error) {
	var committed []string
	var raw []PathState
	for _, name := range names {
		switch own, uncommitted := w.wanted[name]; {
		case !w.clear(name):
			blocked = append(blocked, name)
		case uncommitted:
			raw = append(raw, own)
		default:
			committed = append(committed, name)
		}
	}
	if len(committed) > 0 {
		err = w.in.withPaths(committed).run(ctx, "checkout-index", "--index", "--ignore-skip-worktree-bits", "-z", "--stdin")
	}
	return blocked, errors.Join(err, w.writeRaw(ctx, raw))
}

// clear takes away the file at a path, or folders there that hold none, and reports whether one can then be written.
func (w *rewinding) clear(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := w.root.Lstat(dir); err == nil && !info.IsDir() {
			return false
		}
	}
	info, missing := w.root.Lstat(name)
	if missing != nil {
		return true
	}
	holds := info.IsDir() && fs.WalkDir(w.root.FS(), name, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			return fs.ErrExist
		}
		return err
	}) != nil
	return !holds && w.root.RemoveAll(name) == nil
}

func (w *rewinding) writeRaw(ctx context.Context, files []PathState) error {
	if len(files) == 0 {
		return nil
	}
	var objects []string
	for _, one := range files {
		objects = append(objects, one.File.Object)
	}
	output, stop := w.joined().fed(objects).piped(ctx, "cat-file", "--batch=%(objectsize)")
	defer stop()
	contents := bufio.NewReader(output)
	for _, one := range files {
		// Each is a line with its size, the content, and a line break.
		file := packedFile{mode: one.File.Mode, path: string(one.Path)}
		if _, err := fmt.Fscanln(contents, &file.size); err != nil {
			return fmt.Errorf("the checkpoint has lost %s", file.path)
		}
		err := file.write(w.root, io.LimitReader(contents, file.size))
		if err == nil && file.mode != linkMode {
			err = w.root.Chmod(file.path, one.Perm)
		}
		if err == nil {
			_, err = contents.Discard(1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setIntended marks the paths that are only meant to be added. git wants a file for each, and the worktree need not have one.
func (w *rewinding) setIntended(ctx context.Context) error {
	intended := slices.DeleteFunc(slices.Clone(w.To.Paths), func(one PathState) bool { return !one.Intended })
	if len(intended) == 0 {
		return nil
	}
	blanks, remove, err := tempDir()
	if err != nil {
		return err
	}
	defer remove()
	var names []string
	for _, one := range intended {
		names = append(names, string(one.Path))
		file := filepath.Join(blanks, string(one.Path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
			return safefile.Explain(err)
		}
	}
	gitDir, err := OwnDir(w.Top)
	if err != nil {
		return err
	}
	in := call{dir: blanks, env: platform.Environment{"GIT_DIR": gitDir, "GIT_WORK_TREE": blanks}}.hookless().with("core.fsmonitor=false")
	return in.withPaths(names).run(ctx, "add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
}

// finish sets what needs the files to be there.
func (w *rewinding) finish(ctx context.Context) error {
	if err := w.setIntended(ctx); err != nil {
		return err
	}
	_ = w.in.run(ctx, "update-index", "-q", "--refresh") // it only saves the next status some time
	if w.To.Merging == "" {
		return nil
	}
	gitDir, err := OwnDir(w.Top)
	if err != nil {
		return err
	}
	return safefile.Explain(os.WriteFile(filepath.Join(gitDir, mergeHead), []byte(w.To.Merging+"\n"), 0o644))
}

// Replant makes a worktree that has gone again, on its branch or, if that has gone too, at a state's commit.
func (s Shelf) Replant(ctx context.Context, top string, state State) (warnings []string, err error) {
	if err := s.Return(ctx, state); err != nil {
		return nil, err
	}
	for gitDir, serves := range linkedEntries(s.Repository) {
		if serves == top {
			if err := removeEntry(gitDir); err != nil {
				return nil, err
			}
		}
	}
	add := addition{repository: s.Repository, top: top, from: s.Repository, start: state.Head, options: []string{"--detach"}}
	if state.Branch != "" && Tip(ctx, s.Repository, state.Branch) != "" {
		add.start = state.Branch
		add.options = nil
	}
	if err := safefile.MakeDir(filepath.Dir(top)); err != nil {
		return nil, err
	}
	return add.run(ctx)
}
