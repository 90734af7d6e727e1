package comment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
)

const (
	// around is how many lines on each side of a comment are kept, to find its place by.
	around = 5
	// largestFile is the largest that is read.
	largestFile = 4 << 20
)

// worktree reads a builder's files, each once.
type worktree struct {
	top   string
	texts map[string]string
	// changed names the files that the builder has changed.
	changed func() []string
}

func worktreeOf(ctx context.Context, b builder.Builder) *worktree {
	return &worktree{top: b.WorktreePath, texts: map[string]string{}, changed: sync.OnceValue(func() []string {
		work, _ := git.ListUncommitted(ctx, b.WorktreePath) // with neither, a comment stays with the file that has gone
		pair, _ := git.PairOf(ctx, b)
		committed, _, _ := git.Diverged(ctx, pair.Repository, pair.Tip, pair.BaseTip)
		return slices.Concat(work.Files(), committed)
	})}
}

// text reads a file, and follows no link that leads out of the worktree.
func (w *worktree) text(name string) (string, error) {
	if text, known := w.texts[name]; known {
		return text, nil
	}
	root, err := os.OpenRoot(w.top)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > largestFile {
		return "", fmt.Errorf("%s is no plain file of at most %d MiB", name, largestFile>>20)
	}
	content, err := root.ReadFile(name)
	if err == nil {
		w.texts[name] = string(content)
	}
	return string(content), err
}

// LinesOf splits a file's text into lines, without their endings.
func LinesOf(text string) (lines []string) {
	// JSON would alter what is not UTF-8, and a stored line would then never be found again.
	for line := range strings.Lines(strings.ToValidUTF8(text, "\uFFFD")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// follow returns a comment where its lines now are, also in a file that has been renamed.
func (w *worktree) follow(one kept) Comment {
	if one.Removed {
		return one.Comment
	}
	text, err := w.text(one.File)
	if !errors.Is(err, fs.ErrNotExist) {
		return one.in(LinesOf(text))
	}
	const mostFiles = 200
	changed := w.changed()
	for _, name := range changed[:min(mostFiles, len(changed))] {
		text, _ := w.text(name)
		lines := LinesOf(text)
		// One common line, such as a closing brace, would be found anywhere.
		const enough = 3
		at, score := one.bestPlace(lines)
		_, _, framed := one.between(lines)
		if at >= 0 && score+len(one.Quote) >= enough || framed >= enough {
			one.File = name
			return one.in(lines)
		}
	}
	one.Changed = true
	return one.Comment
}

// in finds a comment's place among a file's lines. It is pure.
func (k kept) in(lines []string) Comment {
	found := k.Comment
	at, score := k.bestPlace(lines)
	start, end, framed := k.between(lines)
	// Where the lines around it have more to say than a common line elsewhere, its own have been changed.
	if at >= 0 && (!k.Common || score >= framed || start <= at && at < end) {
		found.Line = at + 1
		found.EndLine = at + len(k.Quote)
		return found
	}
	found.Changed = true
	found.Line = max(1, min(start+1, len(lines)))
	found.EndLine = max(found.Line, min(end, len(lines)))
	return found
}

// same passes over indentation, which changes when code is moved into a block.
func same(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// fitBefore counts the kept lines that stand before a place, as far as they do without a break. fitAfter counts those from a place on.
func (k kept) fitBefore(lines []string, at int) (n int) {
	for n < min(len(k.Before), at) && same(k.Before[len(k.Before)-1-n], lines[at-1-n]) {
		n++
	}
	return n
}

func (k kept) fitAfter(lines []string, at int) (n int) {
	for n < min(len(k.After), len(lines)-at) && same(k.After[n], lines[at+n]) {
		n++
	}
	return n
}

// best returns the place with the highest score, and among equals the nearest to another. A negative score rules a place out.
func best(from, to, near int, scoreAt func(int) int) (place, score int) {
	place, score = -1, -1
	distance := func(at int) int { return max(at-near, near-at) }
	for at := from; at <= to; at++ {
		if one := scoreAt(at); one > score || one == score && one >= 0 && distance(at) < distance(place) {
			place, score = at, one
		}
	}
	return place, score
}

func (k kept) standsAt(lines []string, at int) bool {
	return slices.EqualFunc(k.Quote, lines[at:at+len(k.Quote)], same)
}

// bestPlace returns where the quoted lines stand, or -1, and how many of the lines around them stand there too.
func (k kept) bestPlace(lines []string) (at, score int) {
	return best(0, len(lines)-len(k.Quote), k.Line-1, func(at int) int {
		if !k.standsAt(lines, at) {
			return -1
		}
		return k.fitBefore(lines, at) + k.fitAfter(lines, at+len(k.Quote))
	})
}

// between returns what now stands between the lines that were around the comment, and how many of those were found.
func (k kept) between(lines []string) (start, end, score int) {
	const growth = 50
	start, before := best(0, len(lines), k.Line-1, func(at int) int { return k.fitBefore(lines, at) })
	from, to := start, min(len(lines), start+len(k.Quote)+growth)
	if before == 0 {
		from, to = 0, len(lines)
	}
	end, after := best(from, to, start+len(k.Quote), func(at int) int { return k.fitAfter(lines, at) })
	if before == 0 {
		start = max(0, end-len(k.Quote))
	}
	return start, end, before + after
}
