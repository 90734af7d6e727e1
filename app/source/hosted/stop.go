package hosted

import (
	"context"
	"fmt"
	"os"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/platform"
)

// Stop implements source.Source. It needs no answer from tmux.
func (s *Source) Stop(ctx context.Context, b builder.Builder) error {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return err
	}
	_, err = s.stop(ctx, record)
	return err
}

func (s *Source) stop(ctx context.Context, record store.Record) (store.Record, error) {
	record.Asleep = false
	return s.halt(ctx, record)
}

func (s *Source) halt(ctx context.Context, record store.Record) (store.Record, error) {
	record.SpawnCut = record.SpawnUnfinished()
	record.Intent = store.Stopped
	record.LastError = ""
	if err := s.store.Put(ctx, record); err != nil {
		return record, err
	}
	defer s.store.TouchRecord(record.Key)
	dir := s.folder(record.Key)
	defer func() { _ = os.Remove(dir.askedFile()) }() // most have asked nothing
	current, err := dir.readRun()
	if err == nil {
		err = s.end(ctx, jobOf(record), current)
		_ = s.keep(context.WithoutCancel(ctx), record) // a full disk must not keep a builder from being stopped or cleaned up
		_ = s.takeCheckpoint(context.WithoutCancel(ctx), record, s.freshFacts(record).progress, checkpoint.Moment{Cause: checkpoint.AtStop})
		return record, err
	}
	if held, _ := safefile.Held(dir.lifeLock()); held {
		return record, fmt.Errorf("%s is running, but Muster cannot tell which process it is (%w); quit the agent in its terminal",
			record.ID, err)
	}
	_ = s.keep(ctx, record) // as above
	return record, nil
}

// mark is the variable that all which a builder's agent starts has inherited.
func (s *Source) mark(j job) string {
	return agent.ReportVariable + "=" + s.folder(j.key).reportFile()
}

// end ends a run and all that it started. Panes that the user opened beside it stay.
func (s *Source) end(ctx context.Context, j job, current run) error {
	if err := platform.EndMarked(ctx, s.mark(j), current.Supervisor, current.Agent); err != nil {
		return fmt.Errorf("stop %s: %w", j.id, err)
	}
	_ = s.tmux.CloseDead(ctx, j.key) // a dead pane harms nothing, and the next start closes it
	return nil
}
