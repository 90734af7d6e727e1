package comment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/source"
)

// The limits of a comment, and of a builder's open ones.
const longestText, mostLines, mostComments = 16 << 10, 500, 500

// Request asks for a comment to be added.
type Request struct {
	builder.Ref
	// File is relative to the top of the worktree.
	File string `json:"file"`
	Line int    `json:"line"`
	// EndLine is the last of a range.
	EndLine int    `json:"endLine,omitempty"`
	Text    string `json:"text"`
	// Quote is the lines as the user has seen them, since the file may have changed meanwhile. Removed lines need it.
	Quote   []string `json:"quote,omitempty"`
	Removed bool     `json:"removed,omitempty"`
}

func reviewable(snapshot builder.Snapshot, ref builder.Ref) error {
	return action.Require(snapshot, ref, action.HasFolder)
}

func checkText(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the comment is empty; give some text")
	case len(text) > longestText:
		return fmt.Errorf("the comment is longer than %d KiB; send it as a message", longestText>>10)
	}
	return nil
}

// Add keeps a comment. Its agent is told nothing yet.
var Add = action.Action[Request, Comment]{
	Name:        "comment",
	Description: "Keeps a comment on a line or a range of a builder's file, until it is resolved. The agent is told nothing yet.",
	Check: func(snapshot builder.Snapshot, request Request) error {
		end := cmp.Or(request.EndLine, request.Line)
		switch {
		case !filepath.IsLocal(request.File):
			return fmt.Errorf("%q is not a path within the worktree; give it from the worktree's top", request.File)
		case request.Line < 1 || end < request.Line:
			return errors.New("lines count from 1, and a range goes from its first to its last")
		case end-request.Line >= mostLines || len(request.Quote) > mostLines:
			return fmt.Errorf("a comment is on at most %d lines; choose fewer", mostLines)
		case request.Removed && len(request.Quote) == 0:
			return errors.New("a comment on removed lines needs their `quote`")
		}
		if err := checkText(request.Text); err != nil {
			return err
		}
		return reviewable(snapshot, request.Ref)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request Request) (Comment, error) {
		one, err := request.place(worktreeOf(ctx, s.Builder))
		if err != nil {
			return Comment{}, err
		}
		err = change(ctx, host, s.Builder, func(stored *review) error {
			for _, other := range stored.Comments {
				one.Number = max(one.Number, other.Number+1)
			}
			if len(stored.Comments) >= mostComments {
				stored.Comments = slices.DeleteFunc(stored.Comments, func(other kept) bool { return other.Resolved })
			}
			if len(stored.Comments) >= mostComments {
				return fmt.Errorf("%s has %d open comments; resolve some first", request.ID, mostComments)
			}
			stored.Comments = append(stored.Comments, one)
			return nil
		})
		return one.Comment, err
	}),
}

// place returns the comment with its lines and those around them.
func (r Request) place(files *worktree) (kept, error) {
	one := kept{Comment: Comment{
		Number: 1, File: path.Clean(filepath.ToSlash(r.File)), Line: r.Line, EndLine: cmp.Or(r.EndLine, r.Line),
		Removed: r.Removed, Quote: r.Quote, Text: strings.TrimSpace(r.Text), At: time.Now().UTC(),
	}}
	if r.Removed {
		return one, nil
	}
	text, err := files.text(one.File)
	lines := LinesOf(text)
	switch {
	case len(r.Quote) > 0:
		one.Comment = one.in(lines)
	case errors.Is(err, fs.ErrNotExist):
		return one, fmt.Errorf("%s has no file %s; give its path from the worktree's top", r.ID, one.File)
	case err != nil:
		return one, err
	case one.EndLine > len(lines):
		return one, fmt.Errorf("%s has only %s", one.File, builder.Count(len(lines), "line"))
	default:
		one.Quote = lines[one.Line-1 : one.EndLine]
	}
	first := min(one.Line-1, len(lines))
	last := min(one.EndLine, len(lines))
	one.Before = lines[max(0, first-around):first]
	one.After = lines[last:min(len(lines), last+around)]
	one.Changed = false
	for at := 0; at+len(one.Quote) <= len(lines); at++ {
		one.Common = one.Common || at != first && one.standsAt(lines, at)
	}
	return one, nil
}

// Change asks for a comment to be reworded, resolved or opened again.
type Change struct {
	builder.Ref
	Number int `json:"number"`
	// Text, if set, is its new one, and it is then to be sent again.
	Text     string `json:"text,omitempty"`
	Resolved bool   `json:"resolved,omitempty"`
}

// Edit rewords a comment, resolves it or opens it again.
var Edit = action.Action[Change, action.None]{
	Name:        "edit-comment",
	Description: "Resolves a comment, or with `resolved` false opens it again. With a `text`, it rewords it.",
	Check: func(snapshot builder.Snapshot, request Change) error {
		if err := checkText(request.Text); err != nil && request.Text != "" {
			return err
		}
		return action.Require(snapshot, request.Ref)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request Change) (action.None, error) {
		return action.None{}, change(ctx, host, s.Builder, func(stored *review) error {
			one, err := stored.numbered(s.Builder, request.Number)
			if err != nil {
				return err
			}
			one.Resolved = request.Resolved
			if text := strings.TrimSpace(request.Text); text != "" && text != one.Text {
				one.Text = text
				one.Sent = false
			}
			return nil
		})
	}),
}

// Listing is a builder's open comments.
type Listing struct {
	builder.Ref
	Comments []Comment `json:"comments"`
}

// List returns the comments that are not resolved.
var List = action.Action[builder.Ref, Listing]{
	Name:        "comments",
	Description: "Returns a builder's comments that are not resolved, each where its lines now are.",
	Check:       func(snapshot builder.Snapshot, ref builder.Ref) error { return action.Require(snapshot, ref) },
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Listing, error) {
		stored, err := load(host, s.Builder)
		return Listing{Ref: ref, Comments: stored.open(worktreeOf(ctx, s.Builder))}, err
	}),
}

// Sent is what became of the comments.
type Sent struct {
	lifecycle.Delivery
	// Count is how many the message has, and Left how many did not fit into it.
	Count int `json:"count"`
	Left  int `json:"left,omitempty"`
}

// Summary words the result.
func (s Sent) Summary() string {
	words := "Sent " + builder.Count(s.Count, "comment") + " to " + s.ID + "."
	if s.Held != "" {
		words = s.Delivery.Summary()
	}
	if s.Left > 0 {
		words += fmt.Sprintf(" Send again for the %d that did not fit.", s.Left)
	}
	return words
}

// Send gives the agent the comments that it has not had, as one message.
var Send = action.Action[builder.Ref, Sent]{
	Name:        "send-comments",
	Description: "Gives a builder's agent the comments that it has not had, as one message. They stay listed until they are resolved.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.RunningOrAsleep, action.Hosted)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Sent, error) {
		stored, err := load(host, s.Builder)
		if err != nil {
			return Sent{}, err
		}
		unsent := slices.DeleteFunc(stored.open(worktreeOf(ctx, s.Builder)), func(one Comment) bool { return one.Sent })
		if len(unsent) == 0 {
			return Sent{}, action.Refuse(action.CodeNothingToDo, "no comment is unsent",
				"%s has no comment to send; `muster comment %[1]s FILE:LINE TEXT` adds one", ref.ID)
		}
		text, count := message(unsent)
		sent := Sent{Count: count, Left: len(unsent) - count}
		if sent.Delivery, err = lifecycle.Deliver(ctx, host, s, source.Message{Text: text}); err != nil {
			return sent, err
		}
		return sent, change(context.WithoutCancel(ctx), host, s.Builder, func(stored *review) error {
			for _, told := range unsent[:count] {
				// One that was reworded meanwhile has not been told.
				if one, err := stored.numbered(s.Builder, told.Number); err == nil && one.Text == told.Text {
					one.Sent = true
				}
			}
			return nil
		})
	}),
}

// message words as many of some comments as one message holds.
func message(comments []Comment) (text string, count int) {
	const mostQuoted, longestLine = 30, 400
	text = "I have reviewed your changes. Please deal with each of these comments, and tell me what you did about it."
	for i, one := range comments {
		heading := fmt.Sprintf("%d. %s", i+1, one.Place())
		if one.Removed {
			heading += " (lines that you have removed)"
		} else if one.Changed {
			heading += " (these lines have changed since)"
		}
		var quote []string
		for _, line := range one.Quote[:min(mostQuoted, len(one.Quote))] {
			quote = append(quote, builder.Shorten(line, longestLine))
		}
		if len(one.Quote) > mostQuoted {
			quote = append(quote, "…")
		}
		part := "\n\n" + heading + "\n" + lifecycle.Quoted(strings.Join(quote, "\n")) + "\n\n" + one.Text
		if len(text)+len(part) > lifecycle.MaxText {
			return text, i
		}
		text += part
	}
	return text, len(comments)
}
