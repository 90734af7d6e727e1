package hosted

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/tmux"
	"github.com/muster-app/muster/platform/slow"
)

// retryTmuxAfter is for a server that does not answer: nothing announces that it does again.
const retryTmuxAfter = 15 * time.Second

// dueFor is how long an agent that has been given a message counts as working, though it has not said so.
const dueFor = 20 * time.Second

// liveReport describes the builders that have a process, with one question to tmux for them all.
type liveReport struct {
	source.Report
	source *Source
	query  source.Query
	panes  func() (map[int]tmux.Pane, error)
	files  *agent.Files
	// lookAt are the agents that wait, or are not in their conversation yet, by pane.
	lookAt map[string]looked
	// unarmed has the handles of the silent builders whose next output would go unnoticed, by pane.
	unarmed map[string]string
}

// looked is an agent whose screen is to be looked at.
type looked struct {
	// index is its place in Builders.
	index  int
	record store.Record
	known  facts
}

func (s *Source) newLiveReport(ctx context.Context, query source.Query, files *agent.Files, panes []string) *liveReport {
	report := &liveReport{source: s, query: query, files: files, lookAt: map[string]looked{}, unarmed: map[string]string{}}
	report.Own = map[string]watch.Triggers{}
	report.panes = sync.OnceValues(func() (map[int]tmux.Pane, error) {
		list, err := s.tmux.PanesAmong(ctx, panes)
		byPID := map[int]tmux.Pane{}
		for _, pane := range list {
			if !pane.Dead {
				byPID[pane.PID] = pane
			}
		}
		return byPID, err
	})
	return report
}

func (r *liveReport) describe(b *builder.Builder, record store.Record, known facts) {
	if slices.Contains(known.living, known.run.Agent) {
		b.PID = known.run.Agent.PID
	}
	pane, found, err := r.paneOf(record, known)
	if !found {
		r.describePaneless(b, record, known, err)
		return
	}

	var reported builder.Status
	switch {
	case b.PID == 0:
		reported = builder.Idle // the two seconds in which a quit is told from a shutdown
	case known.progress.Spoke:
		reported = r.reportedBy(known)
	}
	b.Background = known.progress.Background
	status, deadline := builder.LiveStatus(reported, pane.LastOutput, r.query.Now, time.Duration(r.query.Config.StallAfter))
	b.Status, b.LastOutput = status, pane.LastOutput.Add(-time.Second)
	r.OutdatedAt(deadline)
	if status == builder.Stalled || r.query.Viewed && !r.SamplesAgain(r.query, b.LastOutput) {
		r.awaitOutput(record.Key, pane)
	}

	dir := r.source.folder(record.Key)
	traits := record.Agent.Agent().Traits()
	if !traits.Reports {
		b.Unreported = true
		b.LastActivity = later(b.LastActivity, b.LastOutput)
		dir.noteOutput(b.LastActivity)
		return
	}
	r.Files = append(r.Files, statusFiles(dir, record, known)...)
	if status == builder.Idle && r.query.Only != nil && r.query.Watched {
		b.Signs.OwedUntil = r.owedUntil(record, known)
	}
	starting := isStarting(record, known)
	if b.PID != 0 && (starting || status == builder.Waiting) {
		r.lookAt[pane.ID] = looked{index: len(r.Builders), record: record, known: known}
	}
	if b.PID != 0 && starting {
		r.followStart(record.Key, pane, known.run)
	}
}

// isStarting reports whether an agent may show a dialog that it does not report.
func isStarting(record store.Record, known facts) bool {
	return !known.progress.Up || record.Agent.Agent().Traits().ReportsPartly && !known.progress.Turned
}

// paneOf asks tmux only if the answer may matter. The end of a pane ends its supervisor,
// and to an agent that reports, its output matters only for a stall and for a window's samples.
func (r *liveReport) paneOf(record store.Record, known facts) (pane tmux.Pane, found bool, err error) {
	was := r.query.Earlier[record.Key]
	sameRun := was.Status.Running() && was.Status != builder.Stalled && slices.Equal(was.Processes, known.living)
	mayStall := known.progress.Status() == builder.Working || known.progress.Due
	silent := r.query.Now.Sub(was.LastOutput) >= time.Duration(r.query.Config.StallAfter)
	reports := !isStarting(record, known) && known.progress.Spoke && known.progress.Status() != ""
	if sameRun && reports && !r.query.Viewed && (!mayStall || !silent) {
		return tmux.Pane{ID: known.run.Pane, LastOutput: was.LastOutput.Add(time.Second)}, true, nil
	}
	panes, err := r.panes()
	pane, found = panes[known.run.Supervisor.PID]
	return pane, found, err
}

// reportedBy returns what an agent that has spoken is doing.
func (r *liveReport) reportedBy(known facts) builder.Status {
	status := known.progress.Status()
	written := known.report.written
	if status != builder.Idle {
		return status
	}
	answered := known.last.At.After(written) && !known.last.Unfinished
	if deadline := written.Add(dueFor); known.progress.Due && !answered && r.query.Now.Before(deadline) {
		r.OutdatedAt(deadline)
		return builder.Working
	}
	// Its transcript, which says how the turn went, may be written just after its report.
	if settled := written.Add(settleTime); r.query.Now.Before(settled) {
		r.OutdatedAt(settled)
	}
	return status
}

// statusFiles are those through which an agent reports.
func statusFiles(dir folder, record store.Record, known facts) []string {
	files := []string{dir.reportFile(), dir.progressFile()}
	if statusFile := record.Agent.Agent().Traits().StatusFile; statusFile != nil {
		files = append(files, statusFile(known.progress.At(record.Place()), known.run.forAgent()))
	}
	if record.Agent.Agent().Traits().ReportsPartly && known.progress.MidTurn() {
		files = append(files, known.progress.Transcript)
	}
	// One dialog may lead to the next with no report between them.
	if known.progress.Aside != "" || known.progress.State == builder.Waiting {
		files = append(files, known.last.File)
	}
	return files
}

func (r *liveReport) describePaneless(b *builder.Builder, record store.Record, known facts, tmuxErr error) {
	if living, doubt := known.run.living(); len(living) == 0 && doubt == nil {
		b.PID, b.Processes = 0, nil
		r.source.describeStopped(b, record, known)
		return
	}
	b.Status = builder.Unknown
	b.Problem = "its process runs, but its pane is gone; stop it, then start it again"
	if tmuxErr != nil {
		b.Dark, b.Problem = tmuxErr.Error(), "its process runs, but "+tmuxErr.Error()
		_, b.Unanswered = errors.AsType[*slow.NoAnswerError](tmuxErr)
	}
	r.OutdatedAt(r.query.Now.Add(retryTmuxAfter))
	r.RetryIfViewed(r.query)
}

// followStart has the screen of a starting agent looked at: no agent reports its trust or sign-in dialog.
func (r *liveReport) followStart(key string, pane tmux.Pane, current run) {
	if r.query.Now.After(pane.LastOutput) {
		r.awaitOutput(key, pane)
	} else if r.query.Now.Sub(current.Started) < usualStart {
		r.OutdatedAt(pane.LastOutput)
	}
}

func (r *liveReport) awaitOutput(key string, pane tmux.Pane) {
	r.Files = append(r.Files, r.source.folder(key).printedFile())
	if r.query.Watched && !pane.Alerts {
		r.unarmed[pane.ID] = key
	}
}

// finish asks tmux what the descriptions left open.
func (r *liveReport) finish(ctx context.Context) source.Report {
	captures, _ := r.source.tmux.Capture(ctx, slices.Collect(maps.Keys(r.lookAt))...) // without them, the agents' own word stands
	for pane, shown := range captures {
		r.describeAsk(ctx, r.lookAt[pane], agent.ParseScreen(shown.Styled, shown.CursorRow, shown.CursorShown))
	}
	if len(r.unarmed) > 0 {
		r.arm(ctx)
	}
	return source.Report{Builders: r.Builders, Own: r.Own}
}

func (r *liveReport) arm(ctx context.Context) {
	files := map[string]string{}
	for pane, key := range r.unarmed {
		files[pane] = r.source.folder(key).printedFile()
	}
	// A pane may have printed since it was listed, or ended so that those after it were not reached.
	again := time.Now()
	if r.source.tmux.AlertOnOutput(ctx, files) != nil {
		again = again.Add(builder.ActivitySample)
	}
	for _, key := range r.unarmed {
		r.outdateAt(key, again)
	}
}

// outdateAt brings forward the deadline of a builder that has been added.
func (r *liveReport) outdateAt(key string, deadline time.Time) {
	own := r.Own[key]
	own.Deadline = builder.Sooner(own.Deadline, deadline)
	r.Own[key] = own
}
