package transcript

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"io"
	"math"
	"os"
	"slices"

	"github.com/muster-app/muster/app/base/safefile"
)

// window is how much is compared at each end of what a file and its copy share, so that a turn's cost does not grow with them.
const window = 16 << 10

// Judge is what must be known of an agent's format once a file is no longer its copy with lines added.
type Judge struct {
	// Words returns the messages that the agent would resume with.
	Words func(path string) []string
	// Foreign reports whether a line says that it is of another conversation.
	Foreign func(line []byte) bool
	// Truncation, if set, reports whether a line says that the user has had the turns after the one before it cut off.
	Truncation func(line []byte) bool
}

// Follow brings the copy of a file up to date. It never loses a message that the copy has, unless the user has undone that.
func (c Copy) Follow(origin string, judge Judge) error { return c.follow(origin, judge, window) }

// follow compares that many bytes at each end.
func (c Copy) follow(origin string, judge Judge, compared int64) error {
	theirs, err := openLines(origin)
	if err != nil {
		return err
	}
	defer theirs.close()
	ours, err := openLines(c.Of(origin))
	if err != nil {
		return err
	}
	defer ours.close()
	shared := min(ours.size, theirs.size)
	head := min(shared, compared)
	if !ours.agrees(theirs, 0, head) || !ours.agrees(theirs, max(head, shared-compared), shared) {
		return c.reconcile(origin, ours, theirs, judge)
	}
	if theirs.size <= ours.size {
		return nil
	}
	return c.Append(origin, theirs.from(ours.size))
}

// reconcile deals with a file that was rewritten. If it has all that the copy has, the agent did that, and it takes the
// copy's place. Otherwise the lines that only it has are added, as when an agent writes on to a file that was emptied.
func (c Copy) reconcile(origin string, ours, theirs lineFile, judge Judge) error {
	kept := c.Of(origin)
	had := judge.Words(kept)
	has := judge.Words(origin)
	if len(has) > 0 && isWithin(had, has) && !judge.Foreign(firstLine(origin)) {
		return replace(kept, theirs.from(0), nil)
	}
	added, err := onlyIn(origin, theirs.size, kept)
	if err != nil || len(added) == 0 || judge.Foreign(added[0]) {
		return err
	}
	if judge.Truncation != nil && slices.ContainsFunc(added, judge.Truncation) && bytes.Equal(firstLine(origin), firstLine(kept)) {
		return replace(kept, theirs.from(0), nil)
	}
	merged := io.MultiReader(ours.from(0), bytes.NewReader(bytes.Join(added, nil)))
	// Lines that lead nowhere in the conversation, or back to before its end, are no continuation of it.
	return replace(kept, merged, func(path string) bool { return isWithin(had, judge.Words(path)) })
}

// isWithin reports whether a list has all of some words, in their order.
func isWithin(words, list []string) bool {
	for _, word := range words {
		at := slices.Index(list, word)
		if at < 0 {
			return false
		}
		list = list[at+1:]
	}
	return true
}

func firstLine(path string) (first []byte) {
	_ = EachLine(path, 1<<20, func(line []byte) { // one that cannot be read names no conversation
		if first == nil {
			first = line
		}
	})
	return first
}

// onlyIn returns the lines of JSON among a file's first bytes that another file lacks.
func onlyIn(path string, size int64, other string) (lines [][]byte, err error) {
	seed := maphash.MakeSeed()
	known := map[uint64]bool{}
	err = EachLine(other, math.MaxInt64, func(line []byte) { known[maphash.Bytes(seed, line)] = true })
	if err != nil {
		return nil, err
	}
	err = EachLine(path, size, func(line []byte) {
		if !known[maphash.Bytes(seed, line)] && line[0] == '{' && json.Valid(line) {
			lines = append(lines, line)
		}
	})
	return lines, err
}

// replace writes a file anew, whole or not at all. good, if set, is shown the new one first, and may turn it down.
func replace(path string, content io.Reader, good func(path string) bool) error {
	draft := path + ".new"
	defer func() { _ = os.Remove(draft) }()
	if err := writeFrom(draft, 0, content); err != nil {
		return safefile.Explain(err)
	}
	if good != nil && !good(draft) {
		return nil
	}
	return os.Rename(draft, path)
}
