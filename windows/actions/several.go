package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/source"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// SeveralMenu is what can be done with some builders at once. Each entry goes to those of them that it applies to.
// Nothing here answers a question.
func (a Actions) SeveralMenu(refs []builder.Ref) []widgets.Entry {
	offer := func(verb string, applies func(builder.Builder) bool, do func([]builder.Ref)) widgets.Entry {
		chosen := slices.DeleteFunc(slices.Clone(refs), func(ref builder.Ref) bool {
			b, err := a.Snapshot.Find(ref)
			return err != nil || a.Lost || !applies(b)
		})
		one := widgets.Entry{Label: fmt.Sprintf(verb, len(chosen)), Do: func() { do(chosen) }}
		return unless(len(chosen) == 0, "it applies to none", one)
	}
	continuable := lifecycle.Continuable(a.Snapshot)
	return []widgets.Entry{
		offer("Continue %d", func(b builder.Builder) bool { return slices.Contains(continuable, b.Ref()) }, a.carryOn),
		offer("Finish %d…", func(b builder.Builder) bool { return a.finishEntry(b).WhyNot == "" }, a.askFinishAll),
		offer("Stop %d…", func(b builder.Builder) bool { return a.stopEntry(b).WhyNot == "" }, a.askStopAll),
		offer("Clean Up %d…", func(b builder.Builder) bool { return a.cleanupEntry(b).WhyNot == "" }, a.askCleanupAll),
	}
}

// each does an action for several builders, a few at a time. One that fails hides no other.
func each[Request, Result any](
	a Actions, doing string, which action.Action[Request, Result], refs []builder.Ref, request func(builder.Ref) Request,
	done func(results []Result, faults []string),
) {
	const atOnce = 6
	desk.RunAll(a.Bar, doing+" "+builder.Count(len(refs), "builder"), func(ctx context.Context) error {
		all := make([]Result, len(refs))
		errs := make([]error, len(refs))
		var group errgroup.Group
		group.SetLimit(atOnce)
		for i, ref := range refs {
			group.Go(func() error {
				all[i], errs[i] = which.Do(ctx, a.Machine, request(ref))
				return nil
			})
		}
		_ = group.Wait() // each error is in its place
		var results []Result
		var faults []string
		for i, err := range errs {
			if err != nil {
				faults = append(faults, refs[i].ID+": "+err.Error())
			} else {
				results = append(results, all[i])
			}
		}
		a.ToUI(func() { done(results, faults) })
		return nil
	})
}

func itself(ref builder.Ref) builder.Ref { return ref }

func (a Actions) carryOn(refs []builder.Ref) {
	each(a, "Writing to", lifecycle.Continue, refs, itself, func(told []lifecycle.Delivery, faults []string) {
		a.Bar.Tell("Told "+builder.Count(len(told), "builder")+" to continue.", faults...)
	})
}

// Sleep puts some builders to sleep, and says why any stays awake.
func (a Actions) Sleep(refs []builder.Ref) {
	each(a, "Putting to sleep", lifecycle.Sleep, refs, itself, func(asleep []lifecycle.Outcome, faults []string) {
		a.Bar.Tell("Put "+builder.Count(len(asleep), "builder")+" to sleep.", faults...)
	})
}

func (a Actions) askStopAll(refs []builder.Ref) {
	box := widgets.NewDialog(a, "Stop "+builder.Count(len(refs), "builder")+"?", "Stop", func() {
		each(a, "Stopping", lifecycle.Stop, refs, itself, func(stopped []lifecycle.Outcome, faults []string) {
			a.Bar.Tell("Stopped "+builder.Count(len(stopped), "builder")+".", faults...)
		})
	})
	var names []string
	for _, ref := range refs {
		b, _ := a.Snapshot.Find(ref)
		names = append(names, ref.Place()+" / "+ref.ID+"  "+string(b.Shown()))
	}
	box.Open(box.Accept, box.Note("A turn that is under way is cut off. Their files and conversations stay."),
		box.Pane(strings.Join(names, "\n"), 14))
}

// askCleanupAll shows what each holds, as the question for one does.
func (a Actions) askCleanupAll(refs []builder.Ref) {
	cleanAll := func() {
		each(a, "Cleaning up", cleanup.Cleanup, refs, func(ref builder.Ref) cleanup.Request { return cleanup.Request{Ref: ref} },
			func(cleaned []source.Cleanup, faults []string) {
				for _, result := range cleaned {
					faults = append(faults, result.Warnings...)
				}
				a.offerUndo("Cleaned up "+builder.Count(len(cleaned), "builder")+".", faults, cleaned...)
			})
	}
	dryRun := func(ref builder.Ref) cleanup.Request { return cleanup.Request{Ref: ref, DryRun: true} }
	each(a, "Looking at", cleanup.Cleanup, refs, dryRun, func(plans []source.Cleanup, lines []string) {
		for _, plan := range plans {
			holds := "its folder stays"
			if plan.TrashPath != "" {
				holds = plan.Holdings.Summary()
			}
			lines = append(lines, plan.Place()+" / "+plan.ID+": "+holds)
		}
		box := widgets.NewDialog(a, "Clean up "+builder.Count(len(refs), "builder")+"?", "Clean Up", cleanAll)
		box.Open(box.Accept, box.Note("Their agents will be stopped, and their worktrees go to the trash whole. Nothing is deleted."),
			box.Pane(strings.Join(lines, "\n"), 14))
	})
}
