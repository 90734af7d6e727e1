package tray

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/notify"
)

// choice is what a menu's entry or a notification's button does. The zero choice does nothing.
type choice struct {
	do func(*tray, context.Context)
	// about tells it from the same choice for other builders, so that a click never lands on another.
	about string
	// window, if set, is the word for the window that shows what it is about.
	window string
}

// ask returns the choice that asks for an action. failure is the title of the notification if that fails.
func ask[Request, Result any](which action.Action[Request, Result], request Request, failure string) choice {
	return with(request, func(t *tray, ctx context.Context, request Request) {
		_, err := which.Do(ctx, t.machine.Fleet, request)
		t.complain(ctx, failure, err)
	})
}

// with returns the choice that calls a method of the tray's.
func with[T any](argument T, method func(*tray, context.Context, T)) choice {
	return choice{about: fmt.Sprint(argument), do: func(t *tray, ctx context.Context) { method(t, ctx, argument) }}
}

func (c choice) shownIn(window string) choice {
	c.window = window
	return c
}

func window(word string) choice { return with(word, (*tray).openWindow).shownIn(word) }

func terminal(ref builder.Ref) choice {
	return ask(lifecycle.OpenTerminal, ref, "The terminal did not open")
}

func recovering(request recovery.Request) choice { return with(request, (*tray).recover) }

// launchAtLogin has no about, so that ticking it does not make a new menu.
func launchAtLogin(enabled bool) choice {
	return choice{do: ask(autostart.Set, autostart.Setting{Enabled: enabled}, "Launch at Login was not changed").do}
}

// pressed returns what a notification's button calls.
func (t *tray) pressed(ctx context.Context, chosen choice) func() {
	return func() {
		if chosen.do != nil {
			chosen.do(t, ctx)
		}
	}
}

func (t *tray) quitAll(context.Context) {
	_ = role.TellWindows(t.machine.Paths, role.CloseWindows) // there may be none
	t.quit()
}

func (t *tray) recover(ctx context.Context, request recovery.Request) {
	results, err := recovery.Recover.Do(ctx, t.machine.Fleet, request)
	slog.Info("recovered", "results", results.Results)
	t.complain(ctx, "Nothing was recovered", err)
	// Success shows in the menu. Only what needs the user earns a notification.
	view := t.opener(ctx, role.RecoverWindow)
	if warnings := results.Warnings(); len(warnings) > 0 {
		for i, warning := range warnings {
			warnings[i] = builder.Shorten(builder.OneLine(warning), 160)
		}
		t.tell(ctx, notify.Notice{
			Title: "Recovered, with " + builder.Count(len(warnings), "note"), Body: strings.Join(warnings, "\n"),
			Buttons: []notify.Button{{Key: "view", Label: "View", Pressed: view}}, Clicked: view,
		})
	}
	if failures := results.Faults(); len(failures) > 0 {
		t.tell(ctx, notify.Notice{
			Title: builder.Count(len(failures), "builder") + " did not come back", Stays: true, Urgent: true,
			Body:    builder.Shorten(failures[0].ID+": "+builder.OneLine(failures[0].Error), 200),
			Buttons: []notify.Button{{Key: "view", Label: "View", Pressed: view}}, Clicked: view,
		})
	}
}

func (t *tray) cleanup(ctx context.Context, ref builder.Ref) {
	result, err := cleanup.Cleanup.Do(ctx, t.machine.Fleet, cleanup.Request{Ref: ref})
	t.complain(ctx, ref.ID+" was not cleaned up", err)
	if err != nil {
		return
	}
	notice := notify.Notice{Title: "Cleaned up " + ref.ID, Body: result.Summary()}
	if result.Restorable {
		notice.Clicked = t.opener(ctx, role.TrashWindow)
		notice.Buttons = []notify.Button{{Key: "undo", Label: "Undo", Pressed: func() {
			_, err := cleanup.Restore.Do(ctx, t.machine.Fleet, cleanup.RestoreRequest{Choice: cleanup.Choice{Ref: ref}, Undo: true})
			t.complain(ctx, ref.ID+" was not restored", err)
		}}}
	}
	t.tell(ctx, notice)
}

func (t *tray) openWindow(ctx context.Context, word string) {
	t.complain(ctx, "The window did not open", role.OpenWindow(t.machine.Paths, word))
}
