package hosted

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tmux"
	"github.com/muster-app/muster/platform/slow"
)

// retryTmuxAfter is for a server that does not answer: nothing announces that it does again.
const retryTmuxAfter = 15 * time.Second

// liveReport describes the builders that have a process, with one question to tmux for them all.
type liveReport struct {
	source.Report
	source *Source
	query  source.Query
	panes  func() (map[int]tmux.Pane, error)
	// starting are the agents that are not in their conversation yet, by pane, as indexes into Builders.
	starting map[string]int
	// unarmed are the silent panes whose next output would go unnoticed.
	unarmed []string
}

func (s *Source) newLiveReport(ctx context.Context, query source.Query) *liveReport {
	return &liveReport{source: s, query: query, starting: map[string]int{}, panes: sync.OnceValues(func() (map[int]tmux.Pane, error) {
		list, err := s.tmux.Panes(ctx)
		byPID := map[int]tmux.Pane{}
		for _, pane := range list {
			if !pane.Dead {
				byPID[pane.PID] = pane
			}
		}
		return byPID, err
	})}
}

func (r *liveReport) describe(b *builder.Builder, record store.Record, known facts) {
	if slices.Contains(known.living, known.run.Agent) {
		b.PID = known.run.Agent.PID
	}
	panes, err := r.panes()
	pane, found := panes[known.run.Supervisor.PID]
	if !found {
		r.describePaneless(b, record, known, err)
		return
	}

	var reported builder.Status
	switch {
	case b.PID == 0:
		reported = builder.Idle // the two seconds in which a quit is told from a shutdown
	case known.progress.Spoke:
		reported = known.progress.State
	}
	status, deadline := builder.LiveStatus(reported, pane.LastOutput, r.query.Now, time.Duration(r.query.Config.StallAfter))
	b.Status, b.LastOutput = status, pane.LastOutput.Add(-time.Second)
	r.OutdatedAt(deadline)
	if status == builder.Stalled || r.query.Viewed && !r.SamplesAgain(r.query, b.LastOutput) {
		r.awaitOutput(pane)
	}

	dir, traits := r.source.folder(record.Key), record.Agent.Agent().Traits()
	if !traits.Reports {
		b.LastActivity = later(b.LastActivity, b.LastOutput)
		dir.noteOutput(b.LastActivity)
		return
	}
	r.Files = append(r.Files, statusFiles(dir, record, known.run)...)
	if b.PID != 0 && !known.progress.Up {
		r.followStart(pane, known.run)
	}
}

// statusFiles are those through which an agent reports.
func statusFiles(dir folder, record store.Record, current run) []string {
	files := []string{dir.reportFile()}
	if statusFile := record.Agent.Agent().Traits().StatusFile; statusFile != nil {
		files = append(files, statusFile(record.Place(), current.forAgent()))
	}
	return files
}

func (r *liveReport) describePaneless(b *builder.Builder, record store.Record, known facts, tmuxErr error) {
	if living, doubt := known.run.living(); len(living) == 0 && doubt == nil {
		b.PID, b.Processes = 0, nil
		r.source.describeStopped(b, record, known)
		return
	}
	b.Status, b.Problem = builder.Unknown, "its process runs, but its pane is gone; stop it, then start it again"
	if tmuxErr != nil {
		b.Dark, b.Problem = tmuxErr.Error(), "its process runs, but "+tmuxErr.Error()
		_, b.Unanswered = errors.AsType[*slow.NoAnswerError](tmuxErr)
	}
	r.OutdatedAt(r.query.Now.Add(retryTmuxAfter))
	r.RetryIfViewed(r.query)
}

// followStart has the screen of a starting agent looked at: no agent reports its trust or sign-in dialog.
func (r *liveReport) followStart(pane tmux.Pane, current run) {
	r.starting[pane.ID] = len(r.Builders)
	if r.query.Now.After(pane.LastOutput) {
		r.awaitOutput(pane)
	} else if r.query.Now.Sub(current.Started) < usualStart {
		r.OutdatedAt(pane.LastOutput)
	}
}

func (r *liveReport) awaitOutput(pane tmux.Pane) {
	if r.query.Watched && !pane.Alerts && !slices.Contains(r.unarmed, pane.ID) {
		r.unarmed = append(r.unarmed, pane.ID)
	}
}

// finish asks tmux what the descriptions left open.
func (r *liveReport) finish(ctx context.Context) source.Report {
	r.Files = append(r.Files, r.source.paths.Printed())
	screens, _ := r.source.tmux.Screens(ctx, slices.Collect(maps.Keys(r.starting))) // without them, the agents' own word stands
	for pane, screen := range screens {
		if agent.FindDialog(screen) != "" {
			r.Builders[r.starting[pane]].Status = builder.Waiting
		}
	}
	if len(r.unarmed) > 0 {
		// A pane may have printed since it was listed, or ended so that those after it were not reached.
		again := time.Now()
		if r.source.tmux.AlertOnOutput(ctx, r.unarmed) != nil {
			again = again.Add(builder.ActivitySample)
		}
		r.OutdatedAt(again)
	}
	return r.Report
}
