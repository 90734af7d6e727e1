package desk

import (
	"context"
	"time"

	"github.com/muster-app/muster/app/action"
)

// slowAfter is when work begins to show its progress.
const slowAfter = 400 * time.Millisecond

// Task is work that a window asks its machine for.
type Task[Request, Result any] struct {
	// Doing is what the bar says meanwhile, such as "Stopping fix-login".
	Doing   string
	Action  action.Action[Request, Result]
	Request Request
	// Done may be nil. Edit, if set, is offered after a failure, to bring back what the user had typed.
	Done func(Result)
	Edit func()
}

// Run does a task off Fyne's goroutine. If it is slow it shows, and can be cancelled; if it fails, the bar says why.
func Run[Request, Result any](b *Bar, task Task[Request, Result]) {
	ctx, cancel := context.WithCancel(context.Background())
	var progress *Notice
	over := false
	slow := time.AfterFunc(slowAfter, func() {
		b.desk.ToUI(func() {
			if !over {
				progress = b.Say(Notice{Text: task.Doing + "…", Button: "Cancel", Pressed: cancel, working: true})
			}
		})
	})
	go func() {
		result, err := task.Action.Do(ctx, b.desk.Machine, task.Request)
		cancelled := ctx.Err() != nil
		slow.Stop()
		cancel()
		b.desk.ToUI(func() {
			over = true
			b.remove(progress)
			switch {
			case err != nil:
				notice := Notice{Text: err.Error(), Failed: !cancelled, Pressed: task.Edit}
				if cancelled {
					notice.Text = task.Doing + " was cancelled."
				}
				if task.Edit != nil {
					notice.Button = "Edit"
				}
				b.Say(notice)
			case task.Done != nil:
				task.Done(result)
			}
		})
	}()
}
