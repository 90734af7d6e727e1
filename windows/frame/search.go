package frame

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// hit is something that the palette can go to or do.
type hit struct {
	mark                 look.Mark
	label, detail, place string
	do                   func()
}

// search returns what matches each word of a query. What only shows something comes before what changes it, so that Enter is safe.
func (f *Frame) search(query string) []hit {
	hits := slices.Concat(f.builderHits(), f.placeHits(), f.actionHits(query))
	hits = slices.DeleteFunc(hits, func(one hit) bool { return !widgets.Matches(query, one.label, one.detail, one.place) })
	exact := func(one hit) int {
		if one.mark != look.Bolt && strings.EqualFold(one.label, strings.TrimSpace(query)) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return exact(a) - exact(b) })
	return hits
}

// builderHits has those that need the user first.
func (f *Frame) builderHits() []hit {
	var needing, others []hit
	for _, b := range f.Snapshot.Everyone() {
		one := hit{look.StatusMark(b.Shown()), builder.OneLine(b.ID), builder.OneLine(b.Title), b.Ref().Place(), nil}
		if b.NeedsUser() {
			one.mark = look.AttentionMark(b.Attention)
			one.do = func() { f.Display(role.Answering(b.Ref())) }
			needing = append(needing, one)
		} else {
			one.do = func() { f.Display(role.Showing(b.Ref())) }
			others = append(others, one)
		}
	}
	return append(needing, others...)
}

func (f *Frame) placeHits() (hits []hit) {
	for _, one := range views {
		hits = append(hits, hit{mark: one.icon, label: one.label, do: func() { f.Display(one.name) }})
	}
	for _, plot := range f.Snapshot.Plots {
		hits = append(hits, hit{
			mark: look.Folder, label: plot.Ref().Place(), detail: widgets.PathOn(plot.Machine, plot.Path),
			do: func() { f.Display(role.Showing(plot.Ref())) },
		})
	}
	return hits
}

// actionHits has those of the selected builder, and of the first few that a word of the query names.
func (f *Frame) actionHits(query string) (hits []hit) {
	const fewBuilders = 12
	offered := actions.Actions{Window: f.Window}
	add := func(entries []widgets.Entry, detail, place string) {
		for _, entry := range entries {
			if entry.Enabled() {
				hits = append(hits, hit{look.Bolt, entry.Label, detail, place, entry.Do})
			}
		}
	}
	chosen, _ := f.Snapshot.Find(f.chosen())
	builders := slices.DeleteFunc(f.Snapshot.Everyone(), func(b builder.Builder) bool {
		names := func(word string) bool { return widgets.Matches(word, b.ID) }
		return b.Ref() == chosen.Ref() || !slices.ContainsFunc(strings.Fields(query), names)
	})
	if chosen.ID != "" {
		builders = slices.Insert(builders, 0, chosen)
	}
	for _, b := range builders[:min(len(builders), fewBuilders)] {
		add(offered.BuilderMenu(b), builder.OneLine(b.ID), b.Ref().Place())
	}
	add([]widgets.Entry{
		{Label: "Spawn Builder…", Do: func() { offered.AskSpawn(f.chosen().Home(), false) }},
		{Label: "New Run…", Do: func() { f.Display(role.NewRun) }},
	}, "", "")
	add(offered.GeneralMenu(), "", "")
	if query != "" {
		for _, plot := range f.Snapshot.Plots {
			add(offered.WorkspaceMenu(plot.Ref()), plot.Ref().Place(), "")
		}
		for _, peer := range f.Snapshot.Machines {
			add(offered.MachineMenu(peer.Name), peer.Name, "")
		}
		for _, incoming := range f.Snapshot.Incoming {
			add([]widgets.Entry{{Label: "Pick Up…", Do: func() { offered.PickUp(incoming) }}}, incoming.ID, incoming.Place())
		}
	}
	add([]widgets.Entry{{Label: "Show the Keys", Do: f.showKeys}, {Label: "Quit Muster", Do: f.Quit}}, "", "")
	return hits
}
