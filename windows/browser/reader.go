package browser

import (
	"context"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/tool/git"
)

// settle lets changes that come together be read as one.
const settle = 300 * time.Millisecond

// want is what the window shows, and so all that is read.
type want struct {
	folders  []string
	expanded map[node]expansion
	preview  string
}

// expansion is one opening of a folder. One that is not watched is read only once.
type expansion struct {
	number  int
	watched bool
}

// reading is all but git's answers, which follow.
type reading struct {
	catalog  environment.Catalog
	listings map[node]filetree.Listing
	path     string
	preview  filetree.Preview
}

// reader reads the disk off Fyne's goroutine. It lives in the window's process, so that the tray watches nothing for it.
type reader struct {
	wanted           atomic.Pointer[want]
	askFiles, askGit watch.Bell
	show             func(reading)
	showMarks        func(map[string]git.Marks)
}

func (r *reader) ask(w want) {
	r.wanted.Store(&w)
	r.askFiles.Ring()
}

// watchFor calls read when it is asked, and a moment after any of the files that read returned has changed.
func watchFor(ctx context.Context, asked watch.Bell, read func() (files []string)) {
	var due atomic.Bool
	alarms := watch.NewAlarms(ctx, func() {
		if !due.Swap(true) {
			time.AfterFunc(settle, func() {
				due.Store(false)
				asked.Ring()
			})
		}
	})
	defer alarms.Close()
	for asked.Await(ctx, 0) {
		alarms.Set(watch.Triggers{Files: read()})
	}
}

// kept reads a value for each expansion, and keeps that of one that is not watched.
type kept[T any] map[expansion]T

func (before kept[T]) carry(now kept[T], e expansion, read func() T) T {
	value, has := before[e]
	if !has || e.watched {
		value = read()
	}
	now[e] = value
	return value
}

func (r *reader) readFiles(ctx context.Context) {
	var before kept[filetree.Listing]
	watchFor(ctx, r.askFiles, func() (files []string) {
		w := r.wanted.Load()
		disk := environment.RealDisk(ctx)
		now := kept[filetree.Listing]{}
		read := disk.Read
		disk.Read = func(path string) (string, error) {
			files = append(files, path)
			return read(path)
		}
		got := reading{catalog: environment.Discover(w.folders, disk), listings: map[node]filetree.Listing{}, path: w.preview}
		for n, e := range w.expanded {
			got.listings[n] = before.carry(now, e, func() filetree.Listing { return filetree.List(n.path) })
			if e.watched {
				files = append(files, filepath.Join(n.path, "*"))
			}
		}
		before = now
		if w.preview != "" {
			got.preview = filetree.ReadPreview(w.preview)
		}
		r.show(got)
		r.askGit.Ring()
		return files
	})
}

func (r *reader) readMarks(ctx context.Context) {
	var before kept[git.Marks]
	watchFor(ctx, r.askGit, func() (files []string) {
		marks := map[string]git.Marks{}
		now := kept[git.Marks]{}
		for n, e := range r.wanted.Load().expanded {
			if n != rootOf(n.root) {
				continue
			}
			marks[n.root] = before.carry(now, e, func() git.Marks { return git.ReadMarks(ctx, n.root) })
			if gitDir := marks[n.root].OwnDir; e.watched && gitDir != "" {
				files = append(files, filepath.Join(gitDir, "index"), filepath.Join(gitDir, "logs", "HEAD"))
			}
		}
		before = now
		r.showMarks(marks)
		return files
	})
}
