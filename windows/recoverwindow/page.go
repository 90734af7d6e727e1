package recoverwindow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// button is a row's button. The zero button is hidden.
type button struct {
	label string
	press func(*View, builder.Builder)
}

// row is one builder as the window shows it.
type row struct {
	builder builder.Builder
	mark    look.Mark
	word    string
	facts   string
	note    string
	// failure sets the note in the colour of an error.
	failure            bool
	primary, secondary button
	busy               bool
}

// page is all that the window shows of a snapshot.
type page struct {
	title, subtitle       string
	main, stale, running  []row
	offered               []builder.Ref
	midTurn, maySleep     bool
	pending, done, paused int
	// lost counts those whose worktree has gone, and can be rebuilt.
	lost                   int
	troubles               []string
	staleLine, runningLine string
	// until is when time alone changes it.
	until time.Time
}

// memory is what the window knows that no snapshot does.
type memory struct {
	// since is the time from which results are shown.
	since time.Time
	// cleaned are the builders cleaned up from this window, which can be undone.
	cleaned []cleaned
	errors  map[builder.Ref]string
	busy    map[builder.Ref]bool
}

type cleaned struct {
	builder    builder.Builder
	summary    string
	restorable bool
	// after is the builder that its row followed.
	after builder.Ref
}

// describe is pure: the widgets draw its result and decide nothing.
func describe(snapshot builder.Snapshot, kept memory, now time.Time) page {
	p := page{troubles: recovery.Troubles(snapshot)}
	for _, peer := range snapshot.Machines {
		if peer.Reason != "" {
			p.troubles = append(p.troubles, peer.Darkness()+". Its builders are not offered meanwhile.")
		}
	}
	for _, b := range snapshot.Everyone() {
		verdict := recovery.Decide(b, now, snapshot.MaxAgeDays)
		revive := snapshot.ReviveOf(b.Ref())
		if b.Role == builder.RoleArchitect || !revive.State.Pending() && revive.At.Before(kept.since) {
			revive = builder.Revive{}
		}
		p.count(verdict, revive)
		p.add(p.describeRow(b, revive, kept, now), verdict, revive)
	}
	for _, gone := range kept.cleaned {
		if _, err := snapshot.Find(gone.builder.Ref()); err != nil {
			p.addCleaned(gone, kept)
		}
	}
	p.words(snapshot)
	return p
}

func (p *page) count(verdict recovery.Verdict, revive builder.Revive) {
	switch {
	case revive.State.Pending():
		p.pending++
	case revive.State == builder.Paused && verdict.Offered():
		p.paused++
	case revive.State == builder.Recovered, revive.State == builder.Failed:
		p.done++
	}
}

func (p *page) add(r row, verdict recovery.Verdict, revive builder.Revive) {
	b := r.builder
	switch {
	case b.Role == builder.RoleArchitect:
		if b.Status.Running() {
			p.running = append(p.running, r)
		}
	case verdict.Offered():
		p.main = append(p.main, r)
		if !revive.State.Pending() {
			p.offered = append(p.offered, b.Ref())
			p.midTurn = p.midTurn || b.MidTurn
			p.maySleep = p.maySleep || lifecycle.MaySleep(b) == nil
		}
	case verdict.Reason == recovery.Stale:
		p.stale = append(p.stale, r)
	case verdict.Reason == recovery.WorktreeMissing && b.Rebuildable && !b.Status.Running():
		p.main = append(p.main, r)
		p.lost++
	case revive.State != "" && (b.Status.Running() || b.Asleep):
		p.main = append(p.main, r)
	case b.Status.Running():
		p.running = append(p.running, r)
	}
}

func (p *page) describeRow(b builder.Builder, revive builder.Revive, kept memory, now time.Time) row {
	r := row{builder: b, mark: look.StatusMark(b.Shown()), word: string(b.Shown()), busy: kept.busy[b.Ref()]}
	facts := []string{b.Agent, widgets.Fact(b.Branch)}
	if b.Role == builder.RoleArchitect {
		facts = []string{"architect", b.Agent}
	}
	if b.Status.Running() || b.Asleep {
		if b.Elsewhere == "" {
			r.secondary = button{"Open Terminal", (*View).openTerminal}
		}
	} else {
		age, changes := builder.Ago(b.LastActivity, now)
		p.until = builder.Sooner(p.until, changes)
		facts = append(facts, age)
		if b.MidTurn && !b.Attention.Is(builder.IsInterrupted) {
			facts = append(facts, "in mid-turn")
		}
		r.describeStopped()
	}
	facts = append(facts, b.Details()...)
	r.facts = strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
	r.describeRevive(revive)
	if cause := kept.errors[b.Ref()]; cause != "" {
		r.note, r.failure = cause, true
	}
	return r
}

func (r *row) describeStopped() {
	b := r.builder
	r.primary = button{"Recover", (*View).resume}
	r.secondary = button{"Clean Up", (*View).cleanup}
	r.note = b.StopNote()
	if b.Rebuildable {
		r.primary = button{"Rebuild", (*View).rebuild}
		r.note = "Its worktree can be made again from its last checkpoint, without the files that git ignores."
		return
	}
	switch recovery.NextStep(b) {
	case recovery.StepChoose:
		r.primary = button{"Choose…", (*View).choose}
	case recovery.StepFresh:
		r.primary = button{"Start Fresh", (*View).startFresh}
	case recovery.StepRetry:
		r.primary.label = "Try Again"
		r.mark = look.Failed
		r.word = "failed"
		r.note = b.LastError
		r.failure = true
	}
}

func (r *row) describeRevive(revive builder.Revive) {
	running := r.builder.Status.Running()
	switch {
	case revive.State.Pending():
		r.mark = look.Queued
		r.word = string(revive.State)
		r.primary = button{}
		r.secondary = button{}
		if revive.State == builder.Starting {
			r.mark = look.Starting
		}
		r.note, r.failure = "", false
		if revive.WaitingFor != "" {
			r.note = "Waiting for " + revive.WaitingFor + ". Cancel gives up on it."
		}
	case revive.State == builder.Recovered && r.builder.Asleep:
		r.mark = look.Done
	case revive.State == builder.Recovered && running:
		r.mark = look.Done
		r.word = "recovered"
		r.note = strings.Join(revive.Warnings, "; ")
	case revive.State == builder.Failed && !r.builder.NeedsFresh && !r.builder.MustChoose:
		r.mark = look.Failed
		r.word = "failed"
		r.note = revive.Error
		r.failure = true
		if running {
			r.word = "needs you"
		}
	case revive.State == builder.Paused && !running:
		r.mark = look.Paused
		r.word = "paused"
	}
}

// addCleaned keeps a cleaned-up builder's row in its place, so that nothing moves under the pointer.
func (p *page) addCleaned(gone cleaned, kept memory) {
	ref := gone.builder.Ref()
	r := row{
		builder: gone.builder, mark: look.Removed, word: "cleaned up", note: cmp.Or(kept.errors[ref], gone.summary),
		failure: kept.errors[ref] != "", busy: kept.busy[ref],
	}
	if gone.restorable {
		r.secondary = button{"Undo", (*View).undoCleanup}
	}
	at := 1 + slices.IndexFunc(p.main, func(other row) bool { return other.builder.Ref() == gone.after })
	p.main = slices.Insert(p.main, at, r)
}

func (p *page) words(snapshot builder.Snapshot) {
	stopped := len(p.offered)
	recovered := len(slices.DeleteFunc(slices.Clone(p.main), func(r row) bool { return r.mark != look.Done }))
	switch {
	case p.pending > 0:
		p.title = "Recovering…"
		p.subtitle = fmt.Sprintf("%d of %d done. They start a few at a time, and go on if you close this window.",
			p.done, p.done+p.pending)
	case p.paused > 0:
		p.title = "Recovery is paused"
		p.subtitle = "Three failed in a row. Fix the cause that they show, then resume."
	case stopped > 0 && recovered > 0:
		p.title = builder.Count(stopped, "builder") + " still stopped"
		p.subtitle = fmt.Sprintf("%d recovered so far.", recovered)
	case stopped > 0:
		p.title = builder.Count(stopped, "builder") + " stopped"
		p.subtitle = "Each comes back in its own worktree and its own conversation."
		if slices.ContainsFunc(p.main, func(r row) bool { return r.builder.Notice != "" }) {
			p.subtitle = "Each comes back in its own worktree and, unless its row says otherwise, its own conversation."
		}
	case p.lost > 0:
		p.title = builder.Count(p.lost, "worktree") + " gone"
		p.subtitle = "A builder can be recovered once its worktree has been rebuilt."
	case recovered > 0:
		p.title = builder.Count(recovered, "builder") + " recovered"
		p.subtitle = "Nothing else is waiting to be recovered."
	case len(p.stale) > 0:
		p.title = "Nothing recent to recover"
		p.subtitle = "Older builders are not offered by themselves, but they are all still here."
	default:
		p.title = "Nothing to recover"
		p.subtitle = "After a restart, the builders that were at work appear here."
	}
	if len(p.stale) > 0 {
		days := fmt.Sprintf("%g days", snapshot.MaxAgeDays)
		if snapshot.MaxAgeDays == 1 {
			days = "a day"
		}
		p.staleLine = fmt.Sprintf("%s left out: inactive for more than %s", builder.Count(len(p.stale), "older builder"), days)
	}
	if len(p.running) > 0 {
		p.runningLine = fmt.Sprintf("%d running", len(p.running))
	}
}
