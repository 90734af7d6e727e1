package recoverwindow

import (
	"context"
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/app/source"
)

// ask does an action off Fyne's goroutine, and shows its error above the rows.
func ask[Request, Result any](v *View, which action.Action[Request, Result], request Request) {
	v.fault = ""
	go func() {
		if _, err := which.Do(context.Background(), v.window.Machine, request); err != nil {
			v.window.ToUI(func() {
				v.fault = err.Error()
				v.draw()
			})
		}
	}()
}

// askForRow is ask for one builder, whose row is busy meanwhile and shows the error.
func askForRow[Request, Result any](v *View, ref builder.Ref, which action.Action[Request, Result], request Request, done func(Result)) {
	v.memory.busy[ref] = true
	delete(v.memory.errors, ref)
	v.draw()
	go func() {
		result, err := which.Do(context.Background(), v.window.Machine, request)
		v.window.ToUI(func() {
			delete(v.memory.busy, ref)
			if err != nil {
				v.memory.errors[ref] = err.Error()
			} else if done != nil {
				done(result)
			}
			v.draw()
		})
	}()
}

func (v *View) resume(b builder.Builder) { v.recoverOne(b.Ref(), recovery.Request{}) }

func (v *View) startFresh(b builder.Builder) { v.recoverOne(b.Ref(), recovery.Request{Fresh: true}) }

func (v *View) choose(b builder.Builder) {
	chooseConversation(v.window, b, func(id string) { v.recoverOne(b.Ref(), recovery.Request{Conversation: id}) })
}

func (v *View) rebuild(b builder.Builder) {
	askForRow(v, b.Ref(), timeline.Rebuild, b.Ref(), func(result timeline.Rewound) {
		v.window.Bar.Tell("Rebuilt the worktree of "+b.ID+".", result.Warnings...)
	})
}

func (v *View) openTerminal(b builder.Builder) {
	askForRow(v, b.Ref(), lifecycle.OpenTerminal, b.Ref(), nil)
}

func (v *View) undoCleanup(b builder.Builder) {
	request := cleanup.RestoreRequest{Choice: cleanup.Choice{Ref: b.Ref()}, Undo: true}
	askForRow(v, b.Ref(), cleanup.Restore, request, func(builder.Builder) { v.forgetCleaned(b.Ref()) })
}

func (v *View) cleanup(b builder.Builder) {
	gone := cleaned{builder: b}
	if at := slices.IndexFunc(v.page.main, func(r row) bool { return r.builder.Ref() == b.Ref() }); at > 0 {
		gone.after = v.page.main[at-1].builder.Ref()
	}
	// Noted at once, since the snapshot without it may come before the answer.
	remember := func() {
		v.forgetCleaned(b.Ref())
		v.memory.cleaned = append(v.memory.cleaned, gone)
	}
	remember()
	askForRow(v, b.Ref(), cleanup.Cleanup, cleanup.Request{Ref: b.Ref()}, func(result source.Cleanup) {
		gone.summary = result.Summary()
		gone.restorable = result.Restorable
		remember()
	})
}

func (v *View) forgetCleaned(ref builder.Ref) {
	v.memory.cleaned = slices.DeleteFunc(v.memory.cleaned, func(gone cleaned) bool { return gone.builder.Ref() == ref })
}

func (v *View) recoverOne(ref builder.Ref, request recovery.Request) {
	// A row that the user can see and press is not too old.
	request.Builders = []builder.Ref{ref}
	request.IncludeStale = true
	askForRow(v, ref, recovery.Recover, request, nil)
}

func (v *View) recover(refs []builder.Ref, request recovery.Request) {
	clear(v.memory.errors)
	request.Builders = refs
	request.IncludeStale = true
	ask(v, recovery.Recover, request)
}

func (v *View) recoverStale() {
	var refs []builder.Ref
	for _, r := range v.page.stale {
		refs = append(refs, r.builder.Ref())
	}
	v.recover(refs, recovery.Request{})
}

func (v *View) cancelRecovery() { ask(v, recovery.Cancel, action.None{}) }

func (v *View) setAutostart(on bool) { ask(v, autostart.Set, autostart.Setting{Enabled: on}) }

func (v *View) declineAutostart() { ask(v, autostart.Decline, action.None{}) }
