package diffview

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Files is a patch, ready to be shown. It is never changed.
type Files struct {
	all            []*file
	added, removed int
}

type file struct {
	name, note string
	// version changes whenever the file does.
	version        string
	added, removed int
	hunks          []*hunk
	// raw is its part of the patch, where that cannot be parsed.
	raw string
	// oneSided is true for a file that is new or deleted, which has nothing to show beside it.
	oneSided bool
	// grows is true where the worktree has more of it than the hunks.
	grows bool
}

// hunk is rows that follow each other, and are coloured together.
type hunk struct {
	rows []row
	// before and after are the numbers that its first line has on each side, or would have.
	before, after int
	// name is the same for as long as its colours are.
	name hunkName
}

type hunkName struct {
	file, version string
	before, after int
	length        int
}

// row is one line of a file. Its number is 0 on the side that lacks it.
type row struct {
	before, after int
	text          string
}

// mostRows bounds a hunk, so that only what is in view of a long one is coloured.
const mostRows = 200

// Parse reads a patch. What cannot be parsed is still shown, as it is.
func Parse(text string) (files Files) {
	for text != "" {
		// File by file, so that one that is cut off or odd spoils no other.
		length := len(text)
		if next := strings.Index(text, "\ndiff --git "); next >= 0 {
			length = next + 1
		}
		part := text[:length]
		text = text[length:]
		parsed, _, err := gitdiff.Parse(strings.NewReader(part))
		if err != nil || len(parsed) == 0 {
			first, _, _ := strings.Cut(part, "\n")
			name := strings.TrimPrefix(first[strings.LastIndex(first, " ")+1:], "b/")
			files.all = append(files.all, &file{name: name, note: "as it is", version: digest(part), raw: part})
			continue
		}
		for _, changed := range parsed {
			one := fileOf(changed, part)
			files.all = append(files.all, one)
			files.added += one.added
			files.removed += one.removed
		}
	}
	sortFiles(files.all)
	return files
}

// sortFiles orders files as the tree shows them.
func sortFiles(files []*file) {
	slices.SortStableFunc(files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

func noteOn(changed *gitdiff.File) string {
	var notes []string
	switch {
	case changed.IsNew:
		notes = append(notes, "new")
	case changed.IsDelete:
		notes = append(notes, "deleted")
	case changed.IsRename:
		notes = append(notes, "was "+changed.OldName)
	case changed.NewMode != 0 && changed.NewMode != changed.OldMode:
		notes = append(notes, fmt.Sprintf("mode %o", changed.NewMode&0o777))
	}
	if changed.IsBinary {
		notes = append(notes, "binary")
	}
	return strings.Join(notes, ", ")
}

func fileOf(changed *gitdiff.File, text string) *file {
	f := &file{name: cmp.Or(changed.NewName, changed.OldName), note: noteOn(changed), version: changed.NewOIDPrefix}
	f.oneSided = changed.IsNew || changed.IsDelete
	f.grows = !f.oneSided && len(changed.TextFragments) > 0
	if f.version == "" {
		f.version = digest(text)
	}
	for _, fragment := range changed.TextFragments {
		f.addHunks(fragment, changed.OldOIDPrefix+f.version)
		f.added += int(fragment.LinesAdded)
		f.removed += int(fragment.LinesDeleted)
	}
	return f
}

func (f *file) addHunks(fragment *gitdiff.TextFragment, version string) {
	// A side with no line names the one before.
	first := func(position, lines int64) int { return int(position + 1 - min(lines, 1)) }
	before := first(fragment.OldPosition, fragment.OldLines)
	after := first(fragment.NewPosition, fragment.NewLines)
	for lines := range slices.Chunk(fragment.Lines, mostRows) {
		h := &hunk{before: before, after: after, rows: make([]row, len(lines)), name: hunkName{f.name, version, before, after, len(lines)}}
		for i, line := range lines {
			h.rows[i].text = strings.TrimRight(line.Line, "\r\n")
			if line.Op != gitdiff.OpAdd {
				h.rows[i].before = before
				before++
			}
			if line.Op != gitdiff.OpDelete {
				h.rows[i].after = after
				after++
			}
		}
		f.hunks = append(f.hunks, h)
	}
}

// ends returns the numbers of the lines that follow the hunk on each side.
func (h *hunk) ends() (before, after int) {
	before, after = h.before, h.after
	for _, one := range h.rows {
		before += min(one.before, 1)
		after += min(one.after, 1)
	}
	return before, after
}

// pairs returns the rows as they stand side by side, by their indexes. A side that has none has -1.
func (h *hunk) pairs() (pairs [][2]int) {
	for i := 0; i < len(h.rows); {
		removed := i
		for i < len(h.rows) && h.rows[i].after == 0 {
			i++
		}
		added := i
		for i < len(h.rows) && h.rows[i].before == 0 {
			i++
		}
		if i == removed {
			pairs = append(pairs, [2]int{i, i})
			i++
			continue
		}
		for n := range max(added-removed, i-added) {
			pair := [2]int{-1, -1}
			if removed+n < added {
				pair[0] = removed + n
			}
			if added+n < i {
				pair[1] = added + n
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
