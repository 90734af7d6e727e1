package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
)

// sizeFile has what a book takes, so that the sum of all needs no walk through each.
const sizeFile = "size"

// Bytes returns what the book takes on the disk.
func (b Book) Bytes() int64 {
	text, _ := os.ReadFile(b.file(sizeFile)) // it is written again at its next checkpoint
	size, _ := strconv.ParseInt(string(text), 10, 64)
	return size
}

func (o *Open) measure() {
	_ = os.WriteFile(o.file(sizeFile), strconv.AppendInt(nil, git.Size(o.file()), 10), 0o600) // likewise
}

func books(paths config.Paths) (all []Book) {
	entries, _ := os.ReadDir(paths.Checkpoints()) // there may be none
	for _, entry := range entries {
		all = append(all, Book{Paths: paths, Key: entry.Name()})
	}
	return all
}

// Bytes returns what all builders' checkpoints take.
func Bytes(paths config.Paths) (total int64) {
	for _, book := range books(paths) {
		total += book.Bytes()
	}
	return total
}

// thin drops old checkpoints, from the builders whose own take most, until all fit a budget or only the newest of each is left.
func thin(ctx context.Context, paths config.Paths, budget int64) (err error) {
	sizes := map[string]int64{}
	var total int64
	waiting := books(paths)
	for _, book := range waiting {
		sizes[book.Key] = book.Bytes()
		total += sizes[book.Key]
	}
	for total > budget && len(waiting) > 0 {
		largest := slices.MaxFunc(waiting, func(a, b Book) int { return cmp.Compare(sizes[a.Key], sizes[b.Key]) })
		dropped, fault := largest.halve(ctx)
		err = errors.Join(err, fault)
		if !dropped || fault != nil {
			waiting = slices.DeleteFunc(waiting, func(book Book) bool { return book.Key == largest.Key })
		}
		total += largest.Bytes() - sizes[largest.Key]
		sizes[largest.Key] = largest.Bytes()
	}
	return err
}

// halve thins a book once, unless it is in use.
func (b Book) halve(ctx context.Context) (dropped bool, err error) {
	unlock, err := safefile.TryLock(b.lockFile())
	if unlock == nil {
		return false, err
	}
	defer unlock()
	list, err := b.Read()
	if err != nil || len(list.Checkpoints) == 0 {
		return false, err
	}
	o := &Open{Book: b, List: list}
	if !o.dropSome() {
		return false, nil
	}
	// The list first, so that it never names what has gone.
	if err := o.save(); err != nil {
		return false, err
	}
	defer o.measure()
	return true, o.sweep(ctx)
}

// dropSome drops every second checkpoint but for the latest few, then those, and last the mark of the user's look. It is pure.
func (l *List) dropSome() bool {
	const latestFew = 4
	var kept []int
	for i, one := range l.Checkpoints {
		if one.State != "" && one.State != l.Latest().State {
			kept = append(kept, i)
		}
	}
	l.Recorded = l.Latest().State
	switch old := kept[:max(0, len(kept)-latestFew)]; {
	case len(old) > 1:
		for n := 1; n < len(old); n += 2 {
			l.Checkpoints[old[n]].State = ""
		}
	case len(kept) > 0:
		l.Checkpoints[kept[0]].State = ""
	case l.Looked != "" && l.Looked != l.Recorded:
		l.Looked = ""
	default:
		return false
	}
	return true
}

// sweep deletes what the list no longer names.
func (o *Open) sweep(ctx context.Context) error {
	names := []string{o.Looked}
	for _, one := range o.Checkpoints {
		names = append(names, one.State)
	}
	slices.Sort(names)
	var states []git.State
	for _, name := range slices.Compact(names) {
		state, err := o.State(name)
		if err != nil {
			return err
		}
		states = append(states, state)
	}
	files, _ := fs.Glob(os.DirFS(o.file("states")), "*")
	for _, file := range files {
		if !slices.Contains(names, strings.TrimSuffix(file, ".json")) {
			_ = os.Remove(o.file("states", file)) // one that stays only takes room
		}
	}
	return o.Shelf(o.Repository).Keep(ctx, states)
}

// MoveTo gives the book to another key.
func (b Book) MoveTo(key string) error {
	if err := os.Rename(b.file(), Book{Paths: b.Paths, Key: key}.file()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Erase deletes the book, once a checkpoint that is being made has ended.
func (b Book) Erase(ctx context.Context) error {
	if unlock, err := safefile.Lock(ctx, b.lockFile()); err == nil {
		defer unlock()
	}
	return os.RemoveAll(b.file())
}
