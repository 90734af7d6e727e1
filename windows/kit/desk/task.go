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
	var result Result
	run(b, task.Doing, task.Edit, func(ctx context.Context) (err error) {
		result, err = task.Action.Do(ctx, b.desk.Machine, task.Request)
		return err
	}, func() {
		if task.Done != nil {
			task.Done(result)
		}
	})
}

// RunAll is Run for work of several actions.
func RunAll(b *Bar, doing string, work func(context.Context) error) {
	run(b, doing, nil, work, func() {})
}

func run(b *Bar, doing string, edit func(), work func(context.Context) error, done func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var progress *Notice
	over := false
	slow := time.AfterFunc(slowAfter, func() {
		b.desk.ToUI(func() {
			if !over {
				progress = b.Say(Notice{Text: doing + "…", Button: "Cancel", Pressed: cancel, working: true})
			}
		})
	})
	go func() {
		err := work(ctx)
		cancelled := ctx.Err() != nil
		slow.Stop()
		cancel()
		b.desk.ToUI(func() {
			over = true
			b.remove(progress)
			if err == nil {
				done()
				return
			}
			notice := Notice{Text: err.Error(), Failed: !cancelled, Pressed: edit}
			if cancelled {
				notice.Text = doing + " was cancelled."
			}
			if edit != nil {
				notice.Button = "Edit"
			}
			b.Say(notice)
		})
	}()
}
