package actions

import (
	"fmt"
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// AskRewind offers to put a builder's worktree back to how it was after a turn. changed is told once that is done, or undone.
func (a Actions) AskRewind(ref builder.Ref, turn timeline.Turn, changed func()) {
	request := timeline.RewindRequest{Ref: ref, N: turn.N}
	if why := timeline.Rewind.WhyNot(a.Snapshot, request); why != "" {
		a.Bar.Fail(fmt.Errorf("%s cannot be rewound now: %s", ref.ID, why))
		return
	}
	tell := widgets.NewCheck("Tell the agent what was undone", true)
	box := widgets.NewDialog(a, fmt.Sprintf("Rewind %s to checkpoint %d?", ref.ID, turn.N), "Rewind", func() {
		request.Quiet = !tell.Checked
		a.rewind(request, changed)
	})
	box.Open(box.Accept, box.Note(builder.Shorten(builder.OneLine(turn.Words()), 160)),
		box.Note("Its files, its index and its branch go back to how they were then, and ignored files stay as they are. "+
			"The present gets a checkpoint first, so this can be undone."), tell)
}

func (a Actions) rewind(request timeline.RewindRequest, changed func()) {
	run(a, "Rewinding "+request.ID, timeline.Rewind, request, func(result timeline.Rewound) {
		changed()
		request.N = result.Undo
		notice := desk.Notice{Text: result.Summary(), Button: desk.Undo, Pressed: func() { a.rewind(request, changed) }}
		a.Bar.Say(desk.Warned(notice, result.Warnings))
	})
}

// rebuildEntry is the next step towards a worktree that has gone.
func (a Actions) rebuildEntry(b builder.Builder) widgets.Entry {
	if b.Status.Running() {
		return a.stopEntry(b)
	}
	return entry(a, "Rebuild Its Worktree", timeline.Rebuild, b.Ref(), func() {
		run(a, "Rebuilding "+b.ID, timeline.Rebuild, b.Ref(), func(result timeline.Rewound) {
			a.Bar.Tell(fmt.Sprintf("Rebuilt the worktree of %s from checkpoint %d.", b.ID, result.N), result.Warnings...)
		})
	})
}

func (a Actions) forkEntry(b builder.Builder) widgets.Entry {
	return entry(a, "Fork…", timeline.Fork, timeline.ForkRequest{Ref: b.Ref()}, func() { a.AskFork(b.Ref(), nil) })
}

// AskFork asks how a builder should be forked, at a checkpoint or, with none, as it is now.
func (a Actions) AskFork(ref builder.Ref, at *int) {
	b, _ := a.Snapshot.Find(ref)
	title := "Fork " + ref.ID
	if at != nil {
		title += fmt.Sprint(" at checkpoint ", *at)
	}
	var submit func()
	box := widgets.NewDialog(a, title, "Fork", func() { submit() })
	box.Width = 560
	others := slices.DeleteFunc(slices.Clone(a.within(ref).Agents), func(name string) bool { return name == b.Agent })
	agent := widgets.NewSelect(append([]string{b.Agent}, others...), 0)
	prompt := box.Field("What should it do next? It waits if you leave this empty.", 3)
	used := a.KeepDraft(DraftOf("fork", ref), prompt)
	id := box.Field(ref.ID+"-fork", 1)
	submit = func() {
		request := timeline.ForkRequest{Ref: ref, At: at, NewID: trimmed(id), Agent: agent.Value(), Prompt: trimmed(prompt)}
		fork := func() {
			desk.Run(a.Bar, desk.Task[timeline.ForkRequest, lifecycle.Outcome]{
				Doing: "Forking " + ref.ID, Action: timeline.Fork, Request: request, Edit: box.Reopen,
				Done: func(outcome lifecycle.Outcome) {
					used()
					a.spawned(outcome)
				},
			})
		}
		a.whenTrusted(ref.Home(), fork, fork)
	}
	box.Open(prompt,
		widgets.Form(widgets.FormRow{Label: "Message", Input: prompt}, widgets.FormRow{Label: "Agent", Input: agent},
			widgets.FormRow{Label: "Id", Input: id}),
		box.Note("The new builder gets the same files and what was said, without the tool calls. "+ref.ID+" stays as it is."))
}
