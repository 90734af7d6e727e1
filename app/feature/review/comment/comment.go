// Package comment keeps the user's review of a builder's work: comments that follow their lines, and the files that they have viewed.
package comment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
)

// Comment is a remark on some lines of a file.
type Comment struct {
	// Number is its own among the builder's.
	Number int    `json:"number"`
	File   string `json:"file"`
	// Line and EndLine are where its lines now are, from 1 on.
	Line    int `json:"line"`
	EndLine int `json:"endLine"`
	// Removed is true for lines that the builder has deleted. Their numbers are those that they had.
	Removed bool `json:"removed,omitempty"`
	// Quote is the lines as they were when it was written, and Changed is true where they no longer stand so.
	Quote   []string  `json:"quote"`
	Changed bool      `json:"changed,omitempty"`
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
	// Sent is true once the agent has been given it.
	Sent     bool `json:"sent,omitempty"`
	Resolved bool `json:"resolved,omitempty"`
}

// Place is such as "api/limit.go:12-15".
func (c Comment) Place() string {
	place := fmt.Sprintf("%s:%d", builder.OneLine(c.File), c.Line)
	if c.EndLine > c.Line {
		place += fmt.Sprint("-", c.EndLine)
	}
	return place
}

// State is such as "sent, lines changed".
func (c Comment) State() string {
	state := "not sent"
	if c.Sent {
		state = "sent"
	}
	if c.Changed {
		state += ", lines changed"
	}
	return state
}

// kept is a comment as it is stored: where it was written, with the lines around it then.
type kept struct {
	Comment
	Before []string `json:"before"`
	After  []string `json:"after"`
	// Common is true where the same lines stood elsewhere in the file too.
	Common bool `json:"common,omitempty"`
}

// review is all that is stored of one builder's.
type review struct {
	Comments []kept `json:"comments"`
	// Viewed has the version of each file that the user has marked.
	Viewed map[string]string `json:"viewed"`
}

func reviews(host *action.Host) store.Notes[review] {
	return store.NotesOf[review](host.Store, store.ReviewNotes)
}

func load(host *action.Host, b builder.Builder) (review, error) {
	stored, err := reviews(host).Get(b.Handle)
	if stored.Viewed == nil {
		stored.Viewed = map[string]string{}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stored, fmt.Errorf("the comments on %s cannot be read: %w; mend or remove that file", b.ID, err)
	}
	return stored, nil
}

// change changes a builder's review while nobody else does. It does not wait for the builder, which may be in a long finish.
func change(ctx context.Context, host *action.Host, b builder.Builder, edit func(*review) error) error {
	unlock, err := safefile.Lock(ctx, host.Paths.Lock("review-"+b.Handle))
	if err != nil {
		return err
	}
	defer unlock()
	stored, err := load(host, b)
	if err != nil {
		return err
	}
	if err := edit(&stored); err != nil {
		return err
	}
	return reviews(host).Put(b.Handle, stored)
}

func (r *review) numbered(b builder.Builder, number int) (*kept, error) {
	i := slices.IndexFunc(r.Comments, func(one kept) bool { return one.Number == number })
	if i < 0 {
		return nil,
			action.Refuse(action.CodeNothingToDo, "there is no such comment", "%s has no comment %d; `muster comment %[1]s` lists them",
				b.ID, number)
	}
	return &r.Comments[i], nil
}

// open returns the comments that are not resolved, each where its lines now are, by file and line.
func (r review) open(files *worktree) []Comment {
	comments := []Comment{}
	for _, one := range r.Comments {
		if !one.Resolved {
			comments = append(comments, files.follow(one))
		}
	}
	slices.SortStableFunc(comments, func(a, b Comment) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return comments
}
