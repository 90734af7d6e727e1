package tray

import (
	"context"
	"log/slog"

	"github.com/muster-app/muster/app/feature/news"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
)

// complain shows an error, if there is one: a failed click must never pass in silence.
func (t *tray) complain(ctx context.Context, title string, err error) {
	if err != nil && ctx.Err() == nil {
		slog.Error(title, "error", err)
		t.tell(ctx, notify.Notice{Title: title, Body: err.Error()})
	}
}

// tell is show for a notification that notify_command has not had. It gets those of builders' needs also with no tray.
func (t *tray) tell(ctx context.Context, notice notify.Notice) (withdraw func()) {
	go t.machine.Relay(ctx, news.Notice{Title: notice.Title, Body: notice.Body})
	return t.show(ctx, notice)
}

// show raises a notification, if it can, and returns what takes it down. It does not wait for a slow server:
// notifications keep their order, and one that is taken down before its turn never shows.
func (t *tray) show(ctx context.Context, notice notify.Notice) (withdraw func()) {
	if t.notifier == nil {
		return func() {}
	}
	// On GNOME, a click that leads nowhere removes all of Muster's notifications, the offer too.
	if notice.Clicked == nil {
		notice.Clicked = t.opener(ctx, role.HierarchyWindow)
	}
	wanted, withdraw := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	t.telling.Lock()
	defer t.telling.Unlock()
	earlier := t.told
	t.told = done
	go func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		takeDown, err := t.notifier.Show(wanted, notice)
		if err == nil {
			context.AfterFunc(wanted, takeDown)
		} else if wanted.Err() == nil {
			slog.Warn("a notification could not be shown", "title", notice.Title, "error", err)
		}
	}()
	return withdraw
}

// opener returns what opens a window.
func (t *tray) opener(ctx context.Context, word string) func() {
	return func() { t.openWindow(ctx, word) }
}

// windowBehind returns the window that shows what a notification with these buttons is about.
func windowBehind(buttons []entry) string {
	for _, button := range buttons {
		if button.choice.window != "" {
			return button.choice.window
		}
	}
	return role.HierarchyWindow
}
