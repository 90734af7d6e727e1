package tray

import (
	"context"
	"log/slog"
	"strings"

	"github.com/muster-app/muster/app/autostart"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/handoff"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/lifecycle"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/trash"
	"github.com/muster-app/muster/notify"
)

// verb is what a menu entry does.
type verb int

const (
	noVerb verb = iota
	verbRecover
	verbContinue
	verbCarryOn
	verbStartFresh
	verbCleanup
	verbTerminal
	verbWindow
	verbAutostartOn
	verbAutostartOff
	verbQuit
	verbStop
	verbTakeBack
	verbPickUp
	verbOpenIssue
)

// choice is a verb, and the builders that the entry stood for when it was drawn.
type choice struct {
	verb     verb
	builders []builder.Ref
	// conversation is the one chosen, for a builder whose own is a guess.
	conversation string
	// window is the word for the windows' process.
	window   string
	incoming handoff.Choice
}

func (t *tray) choose(ctx context.Context, chosen choice) {
	switch chosen.verb {
	case noVerb:
	case verbRecover, verbContinue, verbStartFresh:
		t.recover(ctx, recovery.Request{
			Builders: chosen.builders, Conversation: chosen.conversation, Continue: chosen.verb == verbContinue, Fresh: chosen.verb == verbStartFresh,
		})
	case verbCarryOn:
		t.carryOn(ctx, chosen.builders)
	case verbCleanup:
		t.cleanup(ctx, chosen.builders[0])
	case verbTerminal:
		_, err := lifecycle.OpenTerminal.Do(ctx, t.machine.Fleet, chosen.builders[0])
		t.complain(ctx, "The terminal did not open", err)
	case verbWindow:
		t.openWindow(ctx, chosen.window)
	case verbAutostartOn, verbAutostartOff:
		_, err := autostart.Set.Do(ctx, t.machine.Fleet, autostart.Setting{Enabled: chosen.verb == verbAutostartOn})
		t.complain(ctx, "Launch at Login was not changed", err)
	case verbStop:
		_, err := lifecycle.Stop.Do(ctx, t.machine.Fleet, chosen.builders[0])
		t.complain(ctx, "It was not stopped", err)
	case verbTakeBack:
		_, err := handoff.TakeBack.Do(ctx, t.machine.Fleet, handoff.TakeBackRequest{Ref: chosen.builders[0]})
		t.complain(ctx, "It was not taken back", err)
	case verbPickUp:
		t.pickUp(ctx, chosen.incoming)
	case verbOpenIssue:
		_, err := handoff.OpenIssue.Do(ctx, t.machine.Fleet, chosen.incoming)
		t.complain(ctx, "The issue did not open", err)
	case verbQuit:
		_ = instance.TellWindows(t.machine.Paths, instance.CloseWindows) // there may be none
		t.quit()
	}
}

func (t *tray) recover(ctx context.Context, request recovery.Request) {
	results, err := recovery.Recover.Do(ctx, t.machine.Fleet, request)
	slog.Info("recovered", "results", results.Results)
	t.complain(ctx, "Nothing was recovered", err)
	// Success shows in the menu. Only what needs the user earns a notification.
	view := t.opener(ctx, instance.RecoverWindow)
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
	result, err := trash.Cleanup.Do(ctx, t.machine.Fleet, trash.CleanupRequest{Ref: ref})
	if t.complain(ctx, ref.ID+" was not cleaned up", err); err != nil {
		return
	}
	notice := notify.Notice{Title: "Cleaned up " + ref.ID, Body: result.Summary()}
	if result.Restorable {
		notice.Clicked = t.opener(ctx, instance.TrashWindow)
		notice.Buttons = []notify.Button{{Key: "undo", Label: "Undo", Pressed: func() {
			_, err := trash.Restore.Do(ctx, t.machine.Fleet, trash.RestoreRequest{Choice: trash.Choice{Ref: ref}, Undo: true})
			t.complain(ctx, ref.ID+" was not restored", err)
		}}}
	}
	t.tell(ctx, notice)
}

func (t *tray) openWindow(ctx context.Context, word string) {
	t.complain(ctx, "The window did not open", instance.OpenWindow(t.machine.Paths, word))
}
