package hierarchy

import (
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/relink"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// unlinkedHomes returns the workspaces with builders that have lost their repository.
func (v *View) unlinkedHomes() (homes []builder.Ref) {
	for _, b := range v.snapshot.Builders {
		if home := b.Ref().Home(); b.Unlinked && !slices.Contains(homes, home) {
			homes = append(homes, home)
		}
	}
	return homes
}

func (v *View) relinkBanners() (all []banner) {
	for _, home := range v.unlinkedHomes() {
		all = append(all, banner{
			mark:    look.Failed,
			text:    "The repository of " + home.Place() + " was moved or cloned again, so git does not work in its builders.",
			buttons: []widgets.Entry{{Label: "Relink…", Do: func() { v.bar.AskRelink(v.window, home) }}},
		})
	}
	return all
}

func (v *View) relinkEntry(home builder.Ref) widgets.Entry {
	gone := slices.ContainsFunc(v.snapshot.Plots, func(plot builder.Plot) bool { return plot.Ref() == home && plot.Dark != "" })
	ask := entry(v, "Relink…", relink.Relink.On(home.Machine), relink.Request{}, func() { v.bar.AskRelink(v.window, home) })
	return unless(!gone && !slices.Contains(v.unlinkedHomes(), home), "it has not moved", ask)
}
