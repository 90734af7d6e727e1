package hierarchy

import (
	"fmt"
	"slices"

	"github.com/muster-app/muster/windows/actions"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// banner is something above the board that concerns the whole machine. Its last button is the main one.
type banner struct {
	mark    look.Mark
	text    string
	buttons []widgets.Entry
}

// banners builds its cards only when there is something to say.
type banners struct {
	*fyne.Container
	view  *View
	shown []banner
}

const maxTroubles = 3

func (v *View) describeBanners() (all []banner) {
	if v.window.Lost {
		return nil
	}
	for _, b := range v.window.Snapshot.Builders {
		if b.Handoff != nil && b.Handoff.Intruder != "" {
			intruder := builder.Ref{Machine: b.Ref().Machine, Workspace: b.Workspace, ID: b.Handoff.Intruder}
			all = append(all,
				banner{mark: look.Failed, text: b.ID + " is owned by @" + b.HandedOffTo + ", but an agent is running in its worktree.",
					buttons: []widgets.Entry{
						{Label: "Take Back…", Do: func() { v.actions.TakeBack(b) }},
						{Label: "Stop", Do: func() {
							desk.Run(v.window.Bar, desk.Task[builder.Ref, lifecycle.Outcome]{Doing: "Stopping " + intruder.ID,
								Action: lifecycle.Stop, Request: intruder})
						}},
					}})
		}
	}
	all = slices.Concat(all, v.trustBanners(), v.relinkBanners())
	for _, problem := range v.window.Snapshot.Problems {
		if problem.Source != handoff.IntruderProblem {
			all = append(all, banner{mark: look.Failed, text: builder.Shorten(builder.OneLine(problem.Message), 400)})
		}
	}
	if len(all) > maxTroubles {
		all = append(all[:maxTroubles-1], banner{mark: look.Failed, text: fmt.Sprintf("There are %d more problems.",
			len(all)-maxTroubles+1), buttons: []widgets.Entry{
			{Label: "View", Do: func() { v.window.Go(role.RecoverWindow) }},
		}})
	}
	offered := v.actions.Offered()
	if len(offered) > 0 {
		all = append(all, banner{mark: look.StatusMark(builder.Stopped), text: recovery.Headline(len(offered)), buttons: []widgets.Entry{
			{Label: "View", Do: func() { v.window.Go(role.RecoverWindow) }},
			{Label: "Recover All", Do: func() { v.actions.Recover(offered...) }},
		}})
	}
	if v.window.Snapshot.OfferAutostart && len(v.window.Snapshot.Builders) > 0 {
		all = append(all,
			banner{mark: look.Starting, text: "Muster must launch at login to offer recovery after a restart.", buttons: []widgets.Entry{
				{Label: "Not Now", Do: func() {
					desk.Run(v.window.Bar, desk.Task[action.None, action.None]{Doing: "Saving", Action: autostart.Decline})
				}},
				{Label: "Launch at Login", Do: func() { desk.SetAutostart(v.window.Bar, true) }},
			}})
	}
	return append(all, v.sleepBanners()...)
}

// trustBanners name the builders that wait for the user's trust.
func (v *View) trustBanners() (all []banner) {
	for _, b := range v.window.Snapshot.Builders {
		if handoff.IsHeld(b) {
			all = append(all, banner{
				mark: look.Paused,
				text: b.ID + " brings " + builder.Count(len(b.Untrusted), "file") +
					" that would be loaded or run, so it has not started.",
				buttons: []widgets.Entry{{Label: "Review…", Do: func() { v.actions.Review(b.Ref()) }}},
			})
		}
	}
	return all
}

func (v *View) relinkBanners() (all []banner) {
	for _, home := range actions.UnlinkedHomes(v.window.Snapshot) {
		all = append(all, banner{
			mark:    look.Failed,
			text:    "The repository of " + home.Place() + " was moved or cloned again, so git does not work in its builders.",
			buttons: []widgets.Entry{{Label: "Relink…", Do: func() { v.window.AskRelink(home) }}},
		})
	}
	return all
}

func (b *banners) show() {
	all := b.view.describeBanners()
	same := slices.EqualFunc(all, b.shown, func(a, b banner) bool { return a.text == b.text })
	b.shown = all
	if same {
		return
	}
	b.Objects = nil
	for i, one := range all {
		var buttons []fyne.CanvasObject
		for j, entry := range one.buttons {
			var importance widget.Importance
			if j < len(one.buttons)-1 {
				importance = widget.LowImportance
			}
			buttons = append(buttons, widgets.NewButton(entry.Label, importance, func() { b.shown[i].buttons[j].Do() }))
		}
		card := widgets.Banner(one.mark, widgets.NewText(one.text, widgets.Body, widgets.Wrap),
			widgets.Row(4, buttons...))
		card.Show()
		b.Objects = append(b.Objects, container.New(layout.NewCustomPaddedLayout(0, 8, margin, margin), card))
	}
	// Wrapped text knows its height only once it has its width.
	b.Refresh()
}
