// Package review is a builder's work as it stands, to be read, commented on and committed. It is a pane's tab, or a window of its own.
package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/diffview"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// What the view can show.
const (
	everything = iota
	uncommitted
	sinceLook
	// firstRival is the first of the builders that were given the same task.
	firstRival
)

// lookTime is how long a patch must have been shown to count as seen.
const lookTime = 2 * time.Second

// Review belongs to Fyne's goroutine.
type Review struct {
	*diffview.View
	window  *desk.Window
	builder builder.Builder
	// shown ends when the review is hidden, and cancel ends its reading.
	shown  context.Context
	cancel context.CancelFunc
	again  func()
	// whole names the files of which more than the hunks is wanted.
	whole []string
	// last is the latest that was read.
	last comment.Review
	// looked is the state that the user had last seen when the review began, so that what is new stays in view.
	looked string
	rivals []builder.Builder

	scope        *widgets.Select
	send, commit *widgets.Button
}

// New returns the review of no builder. In a pane it has a button that opens it in a window.
func New(window *desk.Window, inPane bool) *Review {
	r := &Review{window: window, cancel: func() {}, again: func() {}}
	r.scope = widgets.NewSelect([]string{"All changes", "Uncommitted", "Since my last look"}, everything)
	r.scope.OnChanged = func() {
		r.Arrange()
		r.read()
	}
	r.send = widgets.NewButton("", widget.HighImportance, r.sendComments)
	r.commit = widgets.NewButton("", widget.MediumImportance, func() { actions.Actions{Window: window}.AskCommit(r.builder, r.Again) })
	left := []fyne.CanvasObject{r.scope}
	if inPane {
		left = slices.Insert(left, 0, fyne.CanvasObject(widgets.NewIconButton(look.Enlarge, "Open in a window", r.openWindow)))
	}
	r.View = diffview.New(window, r, left, []fyne.CanvasObject{r.commit, r.send})
	return r
}

func (r *Review) openWindow() {
	b := r.builder
	scope := r.scope.Selected
	looked := r.looked
	r.window.Aside("diff", "Changes of "+b.ID, func(window *desk.Window) *desk.Page {
		own := New(window, false)
		page := own.Page(func(ctx context.Context) {
			own.begin(ctx, b, r.rivals)
			own.scope.Selected = scope
			own.looked = looked
			own.read()
		})
		focus := page.Draw
		page.Detailed = true
		page.Chosen = b.Ref
		page.Draw = func() {
			if now, err := window.Snapshot.Find(b.Ref()); err == nil {
				own.Follow(now)
			}
			focus()
		}
		return page
	})
}

// Begin shows a builder's work from nothing, and keeps it current until a context ends.
func (r *Review) Begin(ctx context.Context, b builder.Builder) {
	r.begin(ctx, b, r.window.Snapshot.Rivals(b))
	r.read()
}

func (r *Review) begin(ctx context.Context, b builder.Builder, rivals []builder.Builder) {
	r.shown = ctx
	r.builder = b
	r.whole = nil
	r.last = comment.Review{}
	r.looked = ""
	r.rivals = rivals
	r.scope.Options = r.scope.Options[:firstRival]
	for _, rival := range rivals {
		r.scope.Options = append(r.scope.Options, "Against "+builder.Shorten(rival.ID, 24))
	}
	if r.scope.Selected >= firstRival {
		r.scope.Selected = everything
	}
	r.scope.Refresh()
	r.Clear()
	r.showButtons()
}

// Follow takes in how the builder now is.
func (r *Review) Follow(b builder.Builder) {
	was := r.builder
	r.builder = b
	r.showButtons()
	if was.Status != b.Status || !was.LastActivity.Equal(b.LastActivity) || uncommittedOf(was) != uncommittedOf(b) {
		r.Again()
	}
}

// Again reads at once.
func (r *Review) Again() { r.again() }

func uncommittedOf(b builder.Builder) int {
	if b.Detail == nil {
		return 0
	}
	return b.Detail.Uncommitted
}

// read begins to read anew. Nothing announces an edit, so it goes on reading, less often while the work stays the same.
func (r *Review) read() {
	r.cancel()
	ctx, cancel := context.WithCancel(r.shown)
	r.cancel = cancel
	request := comment.ReviewRequest{Whole: slices.Clone(r.whole)}
	request.Ref = r.builder.Ref()
	switch scope := r.scope.Selected; {
	case scope == uncommitted:
		request.Uncommitted = true
	case scope == sinceLook:
		request.Since = r.looked
	case scope >= firstRival:
		request.Against = r.rivals[scope-firstRival].ID
	}
	r.again = desk.Read(ctx, r.window.Desk, desk.Reading[comment.ReviewRequest, comment.Review]{
		Action: comment.Read, Request: request, Soonest: time.Second, Latest: 5 * time.Second,
		Prepare: func(found comment.Review, err error) func() {
			content := contentOf(found, request)
			if err != nil {
				content.Empty = widgets.Sentence(err.Error(), request.ID) + "."
			}
			return func() {
				if r.learnLook(found) {
					return
				}
				r.take(found, content)
				r.noteLook(ctx, request.DiffRequest, found)
			}
		},
	})
}

func contentOf(found comment.Review, request comment.ReviewRequest) diffview.Content {
	content := diffview.Content{
		Files: diffview.Parse(found.Patch), Cut: found.Cut, Comments: found.Comments, Viewed: found.Viewed, Texts: found.Texts,
		Against: "against " + found.Base + ", with uncommitted work", Empty: "No changes yet. They show here once a file is edited.",
	}
	if request.Uncommitted {
		content.Against = "not yet committed"
		content.Empty = "All of its work is committed."
	}
	if request.Since != "" {
		content.Against = "since you last looked"
		content.Empty = "Nothing has changed since you last looked."
	}
	if request.Against != "" {
		content.Empty = "Its files are the same as those of " + request.Against + "."
	}
	if found.Problem != "" {
		content.Against += ". " + widgets.Sentence(found.Problem)
	}
	return content
}

// learnLook keeps what the first reading says of the user's last look, and reports whether that has made it read again.
func (r *Review) learnLook(found comment.Review) bool {
	if r.last.ID != "" || r.looked != "" || found.Looked == "" {
		return false
	}
	r.looked = found.Looked
	if r.scope.Selected == sinceLook {
		r.read()
	}
	return r.scope.Selected == sinceLook
}

// noteLook marks a patch that has all that is new as seen, once it has been shown for a while.
func (r *Review) noteLook(ctx context.Context, request inspect.DiffRequest, found comment.Review) {
	if request.Uncommitted || request.Against != "" || found.Patch == "" || found.Cut {
		return
	}
	go func() {
		select {
		case <-ctx.Done():
		case <-time.After(lookTime):
			// Where it fails, more is shown as new the next time.
			_, _ = comment.MarkLooked.Do(ctx, r.window.Machine, comment.Look{DiffRequest: request, Digest: comment.DigestOf(found.Patch)})
		}
	}()
}

func (r *Review) take(found comment.Review, content diffview.Content) {
	// The row's marks are as old as the last turn.
	if r.last.ID != "" && found.Patch != r.last.Patch {
		desk.Quietly(r.window.Desk, inspect.LookAgain, r.builder.Ref())
	}
	r.last = found
	r.Set(content)
	r.showButtons()
}

func (r *Review) showButtons() {
	unsent := 0
	for _, one := range r.last.Comments {
		if !one.Sent {
			unsent++
		}
	}
	send, commit := "", ""
	if unsent > 0 {
		send = fmt.Sprint("Send ", unsent)
	}
	if uncommittedOf(r.builder) > 0 {
		commit = "Commit…"
	}
	if send != r.send.Text || commit != r.commit.Text {
		r.send.Set(send, true)
		r.commit.Set(commit, true)
		r.Arrange()
	}
}

// SendComments presses the button that sends the new comments, if there are any.
func (r *Review) SendComments() { r.send.Tapped(nil) }

func (r *Review) sendComments() {
	desk.Run(r.window.Bar, desk.Task[builder.Ref, comment.Sent]{
		Doing: "Sending the comments", Action: comment.Send, Request: r.builder.Ref(),
		Done: func(sent comment.Sent) {
			r.window.Bar.Tell(sent.Summary())
			r.Again()
		},
	})
}

// WantText implements diffview.Review.
func (r *Review) WantText(file string) {
	if !slices.Contains(r.whole, file) {
		r.whole = append(r.whole, file)
		r.read()
	}
}

// MarkViewed implements diffview.Review.
func (r *Review) MarkViewed(file, version string) {
	desk.Run(r.window.Bar, desk.Task[comment.Viewing, action.None]{
		Doing: "Marking the file", Action: comment.MarkViewed, Request: comment.Viewing{Ref: r.builder.Ref(), File: file, Version: version},
		Over: func(bool) { r.read() },
	})
}

// Resolve implements diffview.Review.
func (r *Review) Resolve(one comment.Comment) {
	change := comment.Change{Ref: r.builder.Ref(), Number: one.Number, Resolved: true}
	r.change(change, nil, func() {
		change.Resolved = false
		r.window.Bar.Say(desk.Notice{Text: "Resolved the comment on " + one.Place() + ".", Button: desk.Undo,
			Pressed: func() { r.change(change, nil, func() {}) }})
	})
}

func (r *Review) change(change comment.Change, edit, done func()) {
	desk.Run(r.window.Bar, desk.Task[comment.Change, action.None]{
		Doing: "Saving the comment", Action: comment.Edit, Request: change, Edit: edit,
		Done: func(action.None) {
			done()
			r.Again()
		},
	})
}

// Edit implements diffview.Review.
func (r *Review) Edit(one comment.Comment) {
	ref := r.builder.Ref()
	field := r.ask(one, "Save", func(text string, reopen func()) {
		r.change(comment.Change{Ref: ref, Number: one.Number, Text: text}, reopen, func() {})
	})
	field.SetText(one.Text)
}

// Comment implements diffview.Review.
func (r *Review) Comment(request comment.Request) {
	request.Ref = r.builder.Ref()
	one := comment.Comment{File: request.File, Line: request.Line, EndLine: request.EndLine, Quote: request.Quote}
	var used func()
	field := r.ask(one, "Add Comment", func(text string, reopen func()) {
		request.Text = text
		desk.Run(r.window.Bar, desk.Task[comment.Request, comment.Comment]{
			Doing: "Saving the comment", Action: comment.Add, Request: request, Edit: reopen,
			Done: func(comment.Comment) {
				used()
				r.Again()
			},
		})
	})
	used = r.window.KeepDraft(actions.DraftOf("comment on "+one.Place(), request.Ref), field)
}

// ask opens the dialog for a comment's text, and returns its input.
func (r *Review) ask(one comment.Comment, accept string, save func(text string, reopen func())) *widgets.Field {
	var field *widgets.Field
	var box *widgets.Dialog
	box = widgets.NewDialog(r.window, "Comment on "+one.Place(), accept, func() { save(field.Text, box.Reopen) })
	box.Width = 640
	field = box.Field("What should change, or what do you want to know?", 4)
	field.EnterSubmits = true
	box.Require(field)
	box.Open(field, box.Pane(strings.Join(one.Quote, "\n")+"\n", 8), widgets.Inset(6, 6, field),
		box.Note("Enter keeps it, and Shift+Enter begins a new line. The agent gets your comments when you press Send."))
	return field
}
