package hierarchy

import (
	"fmt"
	"slices"
	"time"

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
	if v.lost {
		return []banner{{mark: look.Failed, text: desk.Lost}}
	}
	for _, b := range v.snapshot.Builders {
		if b.Handoff != nil && b.Handoff.Intruder != "" {
			intruder := builder.Ref{Machine: b.Ref().Machine, Workspace: b.Workspace, ID: b.Handoff.Intruder}
			all = append(all,
				banner{mark: look.Failed, text: b.ID + " is owned by @" + b.HandedOffTo + ", but an agent is running in its worktree.",
					buttons: []widgets.Entry{
						{Label: "Take Back", Do: func() { v.takeBack(b.Ref()) }},
						{Label: "Stop", Do: func() { run(v, "Stopping "+intruder.ID, lifecycle.Stop, intruder, nil) }},
					}})
		}
	}
	all = slices.Concat(all, v.trustBanners(), v.relinkBanners())
	for _, problem := range v.snapshot.Problems {
		if problem.Source != handoff.IntruderProblem {
			all = append(all, banner{mark: look.Failed, text: builder.Shorten(builder.OneLine(problem.Message), 400)})
		}
	}
	if len(all) > maxTroubles {
		all = append(all[:maxTroubles-1], banner{mark: look.Failed, text: fmt.Sprintf("There are %d more problems.",
			len(all)-maxTroubles+1), buttons: []widgets.Entry{
			{Label: "View", Do: func() { v.desk.Open(role.RecoverWindow) }},
		}})
	}
	offered := slices.DeleteFunc(recovery.Refs(
		recovery.Plan(v.snapshot, time.Now(), recovery.Policy{}).Recoverable,
	), func(ref builder.Ref) bool {
		return v.snapshot.ReviveOf(ref).State.Pending()
	})
	if len(offered) > 0 {
		all = append(all, banner{mark: look.StatusMark(builder.Stopped), text: recovery.Headline(len(offered)), buttons: []widgets.Entry{
			{Label: "View", Do: func() { v.desk.Open(role.RecoverWindow) }}, {Label: "Recover All", Do: func() { v.recover(offered...) }},
		}})
	}
	if v.snapshot.OfferAutostart && len(v.snapshot.Builders) > 0 {
		all = append(all,
			banner{mark: look.Starting, text: "Muster must launch at login to offer recovery after a restart.", buttons: []widgets.Entry{
				{Label: "Not Now", Do: func() { run(v, "Saving", autostart.Decline, action.None{}, nil) }},
				{Label: "Launch at Login", Do: func() { desk.SetAutostart(v.bar, true) }},
			}})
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
		card := widgets.Banner(widget.NewIcon(one.mark.Icon()), widgets.NewText(one.text, widgets.Body, widgets.Wrap),
			widgets.Row(4, buttons...))
		card.Show()
		b.Objects = append(b.Objects, container.New(layout.NewCustomPaddedLayout(0, 8, margin, margin), card))
	}
	// Wrapped text knows its height only once it has its width.
	b.Refresh()
}
