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
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// The most that a worktree's uncommitted work may be, to travel.
const (
	MaxPackedFiles = 20_000
	MaxPackedBytes = 256 << 20
)

// A packed commit has the worktree's HEAD for its parent, and these in its tree.
const (
	// packedIndex is the index, and packedFiles the raw bytes of each file that differs from HEAD or from the index.
	packedIndex, packedFiles = "index", "files"
	// These list, with NULs, the paths that the folder lacks, and those that are only meant to be added.
	packedDeleted, packedIntended = "deleted", "intended"
	// packedFiltered lists, in the same way, the files that are stored as their filter gave them. It may be absent.
	packedFiltered = "filtered"
)

// Contents is what a worktree would carry with it. Ignored files are not among it.
type Contents struct {
	// Commits counts those that the repository's shared remote lacks.
	Commits   int      `json:"commits"`
	Staged    []string `json:"staged"`
	Unstaged  []string `json:"unstaged"`
	Untracked []string `json:"untracked"`
	Bytes     int64    `json:"bytes"`

	Head string `json:"-"`
	top  string
	// unpushed are the revisions that select those commits.
	unpushed []string
	// present are the changed paths that are in the folder.
	present           map[string]fs.FileMode
	deleted, intended []string
	// filtered are those of the present files that travel only as a commit would store them.
	filtered []string
}

// Lines names the contents, a line for each.
func (c Contents) Lines() []string {
	lines := []string{builder.Count(c.Commits, "unpushed commit")}
	for i, paths := range [][]string{c.Staged, c.Unstaged, c.Untracked} {
		for _, path := range paths {
			lines = append(lines, []string{"staged:    ", "unstaged:  ", "untracked: "}[i]+builder.OneLine(path))
		}
	}
	return lines
}

// ListContents reads what a worktree would carry, or why it cannot. It changes nothing.
func ListContents(ctx context.Context, top string) (c Contents, err error) {
	c = Contents{top: top, Staged: []string{}, Unstaged: []string{}, Untracked: []string{}, present: map[string]fs.FileMode{}}
	if err := CheckAtRest(top); err != nil {
		return c, err
	}
	if err := checkSubmodules(ctx, top); err != nil {
		return c, err
	}
	if c.Head, err = commitOf(ctx, top, "HEAD"); err != nil {
		return c, err
	}
	// What another remote has, perhaps a more private one, travels all the same.
	c.unpushed = []string{c.Head, "--not", "--remotes", "--"}
	if shared, err := SharedBy(ctx, top); err == nil {
		c.unpushed[2] += "=" + shared.Name
	}
	count, countErr := git(ctx, top, c.overUnpushed("rev-list", "--count")...)
	status, err := git(ctx, top, statusOf("--untracked-files=all", "--ignore-submodules=none")...)
	c.Commits, _ = strconv.Atoi(count)
	if err != nil || countErr != nil {
		return c, cmp.Or(err, countErr)
	}
	for changed := range changesIn(status) {
		if err := c.add(changed.index, changed.folder, changed.path); err != nil {
			return c, err
		}
		if len(c.present) > MaxPackedFiles || c.Bytes > MaxPackedBytes {
			return c, fmt.Errorf("its uncommitted work is over %d files or %d MiB, at %s; commit or ignore the bulk",
				MaxPackedFiles, MaxPackedBytes>>20, builder.OneLine(changed.path))
		}
	}
	c.addConverted(ctx)
	return c, c.findFiltered(ctx)
}

func (c Contents) overUnpushed(args ...string) []string { return slices.Concat(args, c.unpushed) }

// addConverted adds the files of the unpushed commits that git stored with other line endings than
// they have: a checkout would not give their bytes back. Other files follow the recipient's settings.
func (c *Contents) addConverted(ctx context.Context) {
	const most = 2000
	names, _ := git(ctx, c.top, c.overUnpushed("log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature")...)
	paths := slices.Compact(slices.Sorted(strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 })))
	if len(paths) == 0 || len(paths) > most {
		return
	}
	literal := call{dir: c.top}.literal()
	endings, _ := literal.text(ctx, append([]string{"ls-files", "-z", "--eol", "--"}, paths...)...)
	for entry := range strings.SplitSeq(endings, "\x00") {
		path, converted := lineEndingsDiffer(entry)
		info, err := os.Lstat(filepath.Join(c.top, path))
		if err == nil && info.Mode().IsRegular() && converted && c.Bytes+info.Size() <= MaxPackedBytes && len(c.present) < MaxPackedFiles {
			c.present[path], c.Bytes = info.Mode(), c.Bytes+info.Size()
		}
	}
}

// findFiltered finds the files whose own bytes must stay here, since their filter may encrypt them or strip secrets.
// Only git-lfs's is known to hide nothing.
func (c *Contents) findFiltered(ctx context.Context) error {
	if len(c.present) == 0 {
		return nil
	}
	filters, err := filtersOf(ctx, call{dir: c.top}, slices.Collect(maps.Keys(c.present)))
	for _, path := range slices.Sorted(maps.Keys(filters)) {
		if filters[path] != "lfs" && c.present[path].IsRegular() {
			c.filtered = append(c.filtered, path)
		}
	}
	return err
}

// lineEndingsDiffer reads an entry of `git ls-files --eol`, such as "i/lf w/crlf attr/", a tab and a path.
func lineEndingsDiffer(entry string) (path string, differ bool) {
	about, path, _ := strings.Cut(entry, "\t")
	kinds := strings.Fields(about)
	return path, len(kinds) > 1 && strings.TrimPrefix(kinds[0], "i/") != strings.TrimPrefix(kinds[1], "w/")
}

func (c *Contents) add(index, folder byte, path string) error {
	full := filepath.Join(c.top, path)
	switch {
	case isConflict(index, folder):
		return fmt.Errorf("%s has a conflict; resolve it first", path)
	case safefile.Exists(filepath.Join(full, ".git")) && !isSymlink(full):
		return fmt.Errorf(
			"%s is a nested repository, or a submodule with changes, and cannot travel; commit and push it, move it away or ignore it",
			strings.TrimSuffix(path, "/"),
		)
	case index == '?' && scaffolding(c.top, path):
		return nil
	case index == '?':
		c.Untracked = append(c.Untracked, path)
	case index != ' ':
		c.Staged = append(c.Staged, path)
	}
	if folder != ' ' && folder != '?' {
		c.Unstaged = append(c.Unstaged, path)
	}
	switch folder {
	case 'A':
		c.intended = append(c.intended, path)
	case 'D':
		c.deleted = append(c.deleted, path)
		return nil
	}
	// A path that has left the index is listed again as untracked, unless it is ignored now.
	if index == 'D' {
		return nil
	}
	info, err := os.Lstat(full)
	if err == nil && (info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink) {
		c.present[path], c.Bytes = info.Mode(), c.Bytes+info.Size()
	}
	return err
}

func isConflict(index, folder byte) bool {
	return index == 'U' || folder == 'U' || index == folder && (index == 'A' || index == 'D')
}

func isSymlink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// checkSubmodules refuses one whose commit nobody else could fetch.
// A commit that a pushed one already points to is the project's own choice.
func checkSubmodules(ctx context.Context, top string) error {
	entries, err := git(ctx, top, "ls-files", "-z", "--stage")
	literal := call{dir: top}.literal()
	for _, entry := range splitNUL(entries) {
		_, path, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(entry, submoduleMode) || !safefile.Exists(filepath.Join(top, path, ".git")) {
			continue
		}
		moves, _ := literal.text(ctx, "rev-list", "--count", "--full-history", "HEAD", "--not", "--remotes", "--", path)
		head, _ := commitOf(ctx, filepath.Join(top, path), "HEAD")
		if pointed, _ := git(ctx, top, "rev-parse", "HEAD:"+path); moves == "0" && pointed == head {
			continue
		}
		if count, _ := git(ctx, filepath.Join(top, path), "rev-list", "--count", "HEAD", "--not", "--remotes"); count != "0" {
			return fmt.Errorf("the submodule or nested repository %s has commits that are not pushed, and cannot travel; push them first",
				path)
		}
	}
	return err
}

// Pack makes a commit of the contents and of some further files. The worktree and its index stay as they are.
func (c Contents) Pack(ctx context.Context, extra map[string][]byte) (string, error) {
	dir, removeDir, err := tempDir()
	if err != nil {
		return "", err
	}
	defer removeDir()
	withIndex := func(name string) call {
		return call{dir: c.top, env: platform.Environment{"GIT_INDEX_FILE": filepath.Join(dir, name)}}.hookless()
	}
	entries, err := c.hashFiles(ctx)
	if err != nil {
		return "", err
	}
	if err := copyIndex(c.top, filepath.Join(dir, packedIndex)); err != nil {
		return "", err
	}
	fill := withIndex(packedFiles)
	fill.input = strings.NewReader(entries)
	if err := fill.run(ctx, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	trees := map[string]string{}
	for _, name := range []string{packedIndex, packedFiles} {
		if trees[name], err = withIndex(name).text(ctx, "write-tree"); err != nil {
			return "", err
		}
	}
	files := map[string][]byte{
		packedDeleted:  []byte(strings.Join(c.deleted, "\x00")),
		packedIntended: []byte(strings.Join(c.intended, "\x00")),
	}
	if len(c.filtered) > 0 {
		files[packedFiltered] = []byte(strings.Join(c.filtered, "\x00"))
	}
	maps.Copy(files, extra)
	return commitTree(ctx, c.top, files, trees, c.Head)
}

// hashFiles stores the files, all but the filtered ones byte for byte, and returns them as entries of an index.
func (c Contents) hashFiles(ctx context.Context) (string, error) {
	var entries strings.Builder
	var plain []string
	filtered := setOf(c.filtered)
	for path, mode := range c.present {
		if mode.IsRegular() {
			if !filtered[path] {
				plain = append(plain, path)
			}
			continue
		}
		target, err := os.Readlink(filepath.Join(c.top, path))
		if err != nil {
			return "", err
		}
		blob, err := call{dir: c.top, input: strings.NewReader(target)}.text(ctx, "hash-object", "-w", "--stdin")
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", linkMode, blob, path)
	}
	if err := c.hashRegular(ctx, &entries, plain, "--no-filters"); err != nil {
		return "", err
	}
	err := c.hashRegular(ctx, &entries, c.filtered)
	return entries.String(), err
}

func (c Contents) hashRegular(ctx context.Context, entries *strings.Builder, paths []string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	var quoted []string
	for _, path := range paths {
		quoted = append(quoted, quotePath(path))
	}
	blobs, err := call{dir: c.top}.fed(quoted).text(ctx, append([]string{"hash-object", "-w", "--stdin-paths"}, options...)...)
	for i, blob := range strings.Fields(blobs) {
		mode := "100644"
		if c.present[paths[i]]&0o100 != 0 {
			mode = programMode
		}
		fmt.Fprintf(entries, "%s %s\t%s\x00", mode, blob, paths[i])
	}
	return err
}

// quotePath spells a path for where git reads one to a line, or a list with colons.
func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(path) + `"`
}
