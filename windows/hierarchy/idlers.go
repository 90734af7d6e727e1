package hierarchy

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	// Sleep is offered once a few idle agents hold much memory.
	fewIdlers  = 3
	muchMemory = 2_000_000_000
	// sleepDeclined is the name under which a refusal of the offer is kept, for as long as a draft is.
	sleepDeclined = "sleep declined"
)

// idlers is the memory of the idle agents. It is weighed again when their number has changed.
type idlers struct {
	count    int
	weighing bool
	found    lifecycle.Idlers
}

func (v *View) sleepBanners() []banner {
	window := v.window
	count := len(lifecycle.CouldSleep(window.Snapshot))
	if count < fewIdlers || window.Snapshot.SleepAfter > 0 || window.Draft(sleepDeclined) != "" {
		return nil
	}
	v.weighIdlers(count)
	found := v.idlers.found
	if found.Memory < muchMemory {
		return nil
	}
	always := settings.Changes{Values: map[string]string{"sleep_after": "30m"}}
	return []banner{{
		mark: look.Paused,
		text: fmt.Sprintf("%s hold %s. Asleep they hold none, and a message wakes them.",
			builder.Count(len(found.Builders), "idle agent"), builder.Size(found.Memory)),
		buttons: []widgets.Entry{
			{Label: "Not Now", Do: func() {
				window.SetDraft(sleepDeclined, "yes")
				v.Draw()
			}},
			{Label: "Always, After 30 Minutes", Do: func() {
				desk.Run(window.Bar, desk.Task[settings.Changes, settings.Sheet]{Doing: "Saving", Action: settings.Set, Request: always})
			}},
			{Label: "Sleep Now", Do: func() { v.actions.Sleep(found.Builders) }},
		},
	}}
}

func (v *View) weighIdlers(count int) {
	if count == v.idlers.count || v.idlers.weighing {
		return
	}
	v.idlers.count = count
	v.idlers.weighing = true
	go func() {
		found, _ := lifecycle.WeighIdlers.Do(context.Background(), v.window.Machine, action.None{}) // it is only an offer
		v.window.ToUI(func() {
			v.idlers.weighing = false
			v.idlers.found = found
			v.window.Page().Draw()
		})
	}()
}
