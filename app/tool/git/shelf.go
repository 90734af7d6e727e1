package git

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// LargestKept is the largest uncommitted file that a state has. Beyond MaxPackedFiles or MaxPackedBytes, the rest is left out too.
const LargestKept = 10 << 20

// Shelf is a folder of git's objects outside a repository, which holds states of one of its worktrees. It has all of a state
// but the history of the repository's main branch, so nothing that is done to any other branch can take a state away.
// Uncommitted files are loose objects there, byte for byte. Commits and what is staged are in packs.
type Shelf struct{ Dir, Repository string }

// trunks are the branches that a shelf relies on, where a remote has one and where none does.
var trunks = [][]string{
	{remotes + "*/HEAD", remotes + "*/main", remotes + "*/master", remotes + "*/trunk", remotes + "*/develop"},
	{heads + "main", heads + "master", heads + "trunk"},
}

// alone runs git on the shelf's objects only, so that it writes one there though the repository has it too.
func (s Shelf) alone() call {
	in := call{dir: s.Repository, selfContained: true, env: platform.Environment{"GIT_OBJECT_DIRECTORY": s.Dir}}
	return in.with("core.fsync=objects,pack-metadata")
}

// joined runs git on the shelf's objects and the repository's.
func (s Shelf) joined() call {
	in := s.alone()
	common, _ := CommonDir(s.Repository) // git says so if it is none
	in.env["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = quotePath(filepath.Join(common, "objects"))
	return in
}

// Record puts a worktree's state on the shelf, given the last one that is there. It writes nothing in the repository.
func (s Shelf) Record(ctx context.Context, top string, last State) (State, error) {
	state, lines, err := readStatus(ctx, top)
	if err != nil {
		return state, err
	}
	state.Branch = Branch(top)
	gitDir, _ := OwnDir(top)
	merging, _ := os.ReadFile(filepath.Join(gitDir, mergeHead))
	if fields := strings.Fields(string(merging)); len(fields) == 1 {
		state.Merging = fields[0]
	}
	if err := safefile.MakeDir(filepath.Join(s.Dir, "pack")); err != nil {
		return state, err
	}
	if state.Paths, err = s.recordFiles(ctx, top, lines); err != nil {
		return state, err
	}
	had := setOf(last.needs())
	wanted := slices.DeleteFunc(state.needs(), func(object string) bool { return had[object] })
	_, err = s.pack(ctx, wanted, distinct(last.Head))
	return state, err
}

const mergeHead = "MERGE_HEAD"

// recordFiles stores the files of a status.
func (s Shelf) recordFiles(ctx context.Context, top string, lines []statusLine) ([]PathState, error) {
	links, remove, err := tempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	paths := mergedLines(lines)
	var sources []string
	var stored []*PathState
	var bytes int64
	for i := range paths {
		one := &paths[i].PathState
		source := filepath.Join(top, string(one.Path))
		info, err := os.Lstat(source)
		switch {
		case err != nil, paths[i].absent():
			continue
		case info.IsDir():
			one.LeftOut = safefile.Exists(filepath.Join(source, ".git"))
			continue
		case info.Mode().Type() == fs.ModeSymlink:
			one.File.Mode = linkMode
			source, err = linkAsFile(source, filepath.Join(links, strconv.Itoa(i)))
		case info.Size() > LargestKept, bytes > MaxPackedBytes, len(sources) >= MaxPackedFiles, !isReadable(source, info):
			one.LeftOut = true
			continue
		default:
			one.File.Mode = fileMode(info)
			one.Perm = info.Mode().Perm()
		}
		if err != nil {
			return nil, err
		}
		bytes += info.Size()
		sources = append(sources, quotePath(source))
		stored = append(stored, one)
	}
	err = s.hash(ctx, sources, stored)
	states := make([]PathState, len(paths))
	for i, line := range paths {
		states[i] = line.PathState
	}
	return states, err
}

// absent is true where the folder has no file, or only an ignored one or one behind a link.
func (l statusLine) absent() bool { return l.kind == '1' && (l.letters == "D." || l.letters[1] == 'D') }

// mergedLines sorts a status by path. One that has left the index is listed again if it is still in the folder.
func mergedLines(lines []statusLine) []statusLine {
	byPath := map[Name]statusLine{}
	for _, line := range lines {
		line.Path = Name(strings.TrimSuffix(string(line.Path), "/"))
		if earlier, twice := byPath[line.Path]; twice {
			line.PathState = earlier.PathState
		}
		byPath[line.Path] = line
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b statusLine) int { return cmp.Compare(a.Path, b.Path) })
}

func fileMode(info fs.FileInfo) string {
	if info.Mode()&0o100 != 0 {
		return programMode
	}
	return "100644"
}

func isReadable(path string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

// linkAsFile writes a link's target to a file, since git would follow the link itself.
func linkAsFile(link, file string) (string, error) {
	target, err := os.Readlink(link)
	if err != nil {
		return "", err
	}
	return file, safefile.Explain(os.WriteFile(file, []byte(target), 0o600))
}

func (s Shelf) hash(ctx context.Context, sources []string, stored []*PathState) error {
	if len(sources) == 0 {
		return nil
	}
	listing, err := s.alone().fed(sources).text(ctx, "hash-object", "-w", "--no-filters", "--stdin-paths")
	if err != nil {
		return err
	}
	objects := strings.Fields(listing)
	if len(objects) != len(stored) {
		return fmt.Errorf("git hash-object has stored %d of %d files", len(objects), len(stored))
	}
	for i, one := range stored {
		one.File.Object = objects[i]
	}
	return nil
}

// revisions returns the lines that choose some objects with their history, but for that of the trunks and of some commits.
func (s Shelf) revisions(ctx context.Context, objects, without []string) []string {
	for _, names := range trunks {
		tips, _ := git(ctx, s.Repository, append([]string{"for-each-ref", "--format=%(objectname)"}, names...)...)
		if tips != "" {
			without = slices.Concat(without, strings.Fields(tips))
			break
		}
	}
	return slices.Concat(objects, []string{"--not"}, without)
}

// pack adds objects to the shelf, and returns the names of the packs that have them.
func (s Shelf) pack(ctx context.Context, objects, without []string) ([]string, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	in := s.joined().fed(s.revisions(ctx, objects, without))
	names, err := in.text(ctx, "pack-objects", "--quiet", "--revs", "--non-empty", filepath.Join(s.Dir, "pack", "pack"))
	return strings.Fields(names), err
}

// Keep takes all off the shelf that some states do not need.
func (s Shelf) Keep(ctx context.Context, states []State) error {
	needed := map[string]bool{}
	var packed []string
	for _, state := range states {
		packed = append(packed, state.needs()...)
		for _, one := range state.Paths {
			needed[one.File.Object] = true
		}
	}
	loose, _ := fs.Glob(os.DirFS(s.Dir), "??/*")
	packs, _ := fs.Glob(os.DirFS(s.Dir), "pack/*")
	fresh, err := s.pack(ctx, packed, nil)
	for _, name := range loose {
		if !needed[strings.Replace(name, "/", "", 1)] {
			_ = os.Remove(filepath.Join(s.Dir, name)) // one that stays only takes room
		}
	}
	for _, name := range packs {
		if err == nil && !slices.ContainsFunc(fresh, func(pack string) bool { return strings.Contains(name, pack) }) {
			_ = os.Remove(filepath.Join(s.Dir, name)) // likewise
		}
	}
	return err
}

// Return gives the repository the objects of a state that it has lost.
func (s Shelf) Return(ctx context.Context, state State) error {
	objects := state.needs()
	if len(objects) == 0 {
		return nil
	}
	pack, stop := s.joined().fed(s.revisions(ctx, objects, nil)).piped(ctx, "pack-objects", "--quiet", "--revs", "--stdout")
	defer stop()
	if err := (call{dir: s.Repository, selfContained: true, input: pack}).run(ctx, "unpack-objects", "-q"); err != nil {
		return fmt.Errorf("its commits cannot be brought back, as when the main branch has been rewritten since: %w", err)
	}
	return nil
}

// Changed returns the files that differ between two states.
func (s Shelf) Changed(ctx context.Context, from, to State) ([]string, error) {
	all, err := differences(ctx, s.joined(), from, to)
	maps.DeleteFunc(all, func(_ string, one difference) bool { return one.before == one.after })
	return slices.Sorted(maps.Keys(all)), err
}

// Diff returns the patch from one state's folder to another's.
func (s Shelf) Diff(ctx context.Context, from, to State) (patch string, cut bool, err error) {
	trial, remove, err := scratch(s.Repository)
	if err != nil {
		return "", false, err
	}
	defer remove()
	before, err := s.folderOf(ctx, trial, from)
	if err != nil {
		return "", false, err
	}
	after, err := s.folderOf(ctx, trial, to)
	if err != nil {
		return "", false, err
	}
	// A commit may have other line endings than the file had.
	return trial.patch(ctx, "diff-tree", "-p", "-M", "--ignore-cr-at-eol", before, after)
}

// folderOf returns a tree with a state's files, for a trial that from then on reads the shelf too.
func (s Shelf) folderOf(ctx context.Context, trial call, state State) (string, error) {
	trial.env["GIT_ALTERNATE_OBJECT_DIRECTORIES"] += string(os.PathListSeparator) + quotePath(s.Dir)
	head := treeOf(ctx, trial, state)
	if len(state.Paths) == 0 {
		return head, nil
	}
	var gone, present []string
	for _, one := range state.Paths {
		if one.File != (Version{}) {
			present = append(present, indexLine(one.File, 0, one.Path))
		} else if !one.LeftOut {
			gone = append(gone, removalLine(head, one.Path))
		}
	}
	in := trial.hookless().with("core.splitIndex=false", "core.sparseCheckout=false")
	in.selfContained = true
	if err := in.run(ctx, "read-tree", head); err != nil {
		return "", err
	}
	if err := in.setEntries(ctx, slices.Concat(gone, present)); err != nil {
		return "", err
	}
	return in.text(ctx, "write-tree", "--missing-ok")
}

func indexLine(version Version, stage int, path Name) string {
	return fmt.Sprintf("%s %s %d\t%s", version.Mode, version.Object, stage, path)
}

// removalLine takes any object's name, for its length.
func removalLine(object string, path Name) string {
	return indexLine(Version{Mode: "0", Object: strings.Repeat("0", len(object))}, 0, path)
}

func (c call) setEntries(ctx context.Context, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	return c.withPaths(lines).run(ctx, "update-index", "-z", "--index-info")
}
