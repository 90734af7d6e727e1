package desk

import (
	"context"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/windows/kit/look"
)

// slowAfter is when work begins to show its progress.
const slowAfter = time.Second

// Task is work that a window asks its machine for.
type Task[Request, Result any] struct {
	// Doing is what the bar says meanwhile, such as "Stopping fix-login".
	Doing   string
	Action  action.Action[Request, Result]
	Request Request
	// Done may be nil. Edit, if set, is offered after a failure, to bring back what the user had typed.
	Done func(Result)
	Edit func()
	// Over, if set, is called last, however it went.
	Over func(succeeded bool)
}

// Run does a task off Fyne's goroutine. If it is slow it shows, and can be cancelled; if it fails, the bar says why.
func Run[Request, Result any](b *Bar, task Task[Request, Result]) {
	var result Result
	run(b, task.Doing, task.Edit, func(ctx context.Context) (err error) {
		result, err = task.Action.Do(ctx, b.window.Machine, task.Request)
		return err
	}, func(succeeded bool) {
		if succeeded && task.Done != nil {
			task.Done(result)
		}
		if task.Over != nil {
			task.Over(succeeded)
		}
	})
}

// RunAll is Run for work of several actions.
func RunAll(b *Bar, doing string, work func(context.Context) error) {
	run(b, doing, nil, work, func(bool) {})
}

func run(b *Bar, doing string, edit func(), work func(context.Context) error, ended func(succeeded bool)) {
	ctx, cancel := context.WithCancel(context.Background())
	progress := &Notice{Text: doing + "…", Mark: look.Queued, Button: "Cancel", Pressed: cancel}
	// What had failed before the user asked for this is old news once this has succeeded.
	earlier := b.said
	over := false
	slow := time.AfterFunc(slowAfter, func() {
		b.window.ToUI(func() {
			if !over {
				b.working = append(b.working, progress)
				b.withdraw(earlier)
				b.draw()
			}
		})
	})
	go func() {
		err := work(ctx)
		cancelled := ctx.Err() != nil
		slow.Stop()
		cancel()
		b.window.ToUI(func() {
			over = true
			if i := slices.Index(b.working, progress); i >= 0 {
				b.working = slices.Delete(b.working, i, i+1)
				b.draw()
			}
			if err != nil {
				b.Say(failure(doing, err, cancelled, edit))
			} else if earlier != nil && earlier.Failed {
				b.withdraw(earlier)
			}
			ended(err == nil)
		})
	}()
}

func failure(doing string, err error, cancelled bool, edit func()) Notice {
	notice := Notice{Text: err.Error(), Failed: true, Pressed: edit}
	if cancelled {
		notice = Notice{Text: doing + " was cancelled.", Mark: look.Removed, Pressed: edit}
	}
	if edit != nil {
		notice.Button = "Edit"
	}
	return notice
}

// Quietly does what the user has not asked for in so many words, such as marking a turn as read. It says nothing, whatever comes of it.
func Quietly[Request, Result any](d *Desk, which action.Action[Request, Result], request Request) {
	go func() { _, _ = which.Do(context.Background(), d.Machine, request) }()
}
