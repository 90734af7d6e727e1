package history

import (
	"cmp"
	"context"
	"errors"
	"syscall"
	"unicode/utf8"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/platform"
)

// Scope names a workspace, or with no path all of them.
type Scope struct {
	Workspace string `json:"workspace,omitempty"`
}

// Listing is runs, newest first.
type Listing struct {
	Runs []builder.Run `json:"runs"`
	// Problems name the runs that cannot be read.
	Problems []string `json:"problems,omitempty"`
}

// List lists runs. It reads no patch.
var List = action.Action[Scope, Listing]{
	Name: "list-runs",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, scope Scope) (Listing, error) {
		entries, faults := shelf{host.Paths}.list(scope.Workspace)
		listing := Listing{Runs: make([]builder.Run, len(entries)), Problems: faults}
		for i, e := range entries {
			listing.Runs[i] = e.Run
		}
		return listing, nil
	},
}

// Choice names a run.
type Choice struct {
	ID string `json:"id"`
	// FromTerminal is as in Request, for an action that starts a run.
	FromTerminal bool `json:"fromTerminal,omitempty"`
}

// RunAction is an action on one run. Only the latest runs are in the snapshot, so it has a rule of its own for menus to ask.
type RunAction[Result any] struct {
	action.Action[Choice, Result]
	Rule func(builder.Run) error
}

// WhyNotFor says in a few words why the action does not apply to a run, or "" if it does.
func (a RunAction[Result]) WhyNotFor(run builder.Run) string { return action.Briefly(a.Rule(run)) }

func onRun[Result any](name string, rule func(builder.Run) error, do func(context.Context, *action.Host, entry, Choice) (Result, error)) RunAction[Result] {
	return RunAction[Result]{Rule: rule, Action: action.Action[Choice, Result]{
		Name: name,
		Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, choice Choice) (result Result, err error) {
			e, err := shelf{host.Paths}.find(choice.ID)
			if err == nil {
				err = rule(e.Run)
			}
			if err != nil {
				return result, err
			}
			return do(ctx, host, e, choice)
		},
	}}
}

func anyRun(builder.Run) error { return nil }

// Show returns a run with its details.
var Show = onRun("show-run", anyRun, func(_ context.Context, host *action.Host, e entry, _ Choice) (Whole, error) {
	return Whole{Run: e.Run, Details: shelf{host.Paths}.details(e.Run)}, nil
})

// Stored is a run's patch. It is bytes, since a file need not be UTF-8.
type Stored struct {
	ID    string `json:"id"`
	Text  string `json:"patch"`
	Bytes []byte `json:"base64,omitempty"`
}

// Patch returns a run's stored patch. Bytes is set only where Text cannot hold it exactly.
var Patch = onRun("run-patch", hasPatch, func(_ context.Context, host *action.Host, e entry, _ Choice) (Stored, error) {
	patch, err := shelf{host.Paths}.patch(e.Run)
	stored := Stored{ID: e.ID, Text: patch}
	if !utf8.ValidString(patch) {
		stored.Bytes = []byte(patch)
	}
	return stored, err
})

// again starts a new run after an earlier one. In a mode that runs a patch, that is the earlier one's, exactly.
func again(ctx context.Context, host *action.Host, e entry, choice Choice, mode builder.Mode) (builder.Run, error) {
	o := order{Entry: entry{Run: builder.Run{Workspace: e.Workspace, Agent: e.Agent, Goal: e.Goal, Mode: mode}}}
	if mode.RunsPatch() {
		patch, err := shelf{host.Paths}.patch(e.Run)
		if err != nil {
			return builder.Run{}, err
		}
		o.Patch, o.Entry.Top = []byte(patch), e.Top
	}
	return launch(ctx, host, o, choice.FromTerminal)
}

// Rerun repeats a run's goal and mode, or its patch.
var Rerun = onRun("rerun", func(run builder.Run) error {
	if run.Mode.RunsPatch() {
		return hasPatch(run)
	}
	return nil
}, func(ctx context.Context, host *action.Host, e entry, choice Choice) (builder.Run, error) {
	return again(ctx, host, e, choice, e.Mode)
})

// Approve applies a run's stored patch: through Brass if it is Brass's, else with git, all of it or none.
var Approve = onRun("apply-run", hasPatch, func(ctx context.Context, host *action.Host, e entry, choice Choice) (builder.Run, error) {
	return again(ctx, host, e, choice, builder.Apply)
})

// RollBack reverses a run's stored patch in the same way.
var RollBack = onRun("rollback-run", hasPatch, func(ctx context.Context, host *action.Host, e entry, choice Choice) (builder.Run, error) {
	return again(ctx, host, e, choice, builder.Rollback)
})

// Cancel ends a run, with all that it started, and returns it as it ended.
var Cancel = onRun("cancel-run", func(run builder.Run) error {
	if run.Status != builder.RunRunning && run.Status != builder.RunInterrupted {
		return action.Refuse("it has ended", "the run %s has ended already", run.ID)
	}
	return nil
}, func(ctx context.Context, host *action.Host, e entry, _ Choice) (builder.Run, error) {
	s := shelf{host.Paths}
	safefile.Touch(s.file(e.Run, cancelFile))
	if err := cmp.Or(e.Runner.Signal(syscall.SIGTERM), e.Runner.WaitExit(ctx)); err != nil {
		return e.Run, err
	}
	e, err := s.find(e.ID)
	s.clearUp(ctx, e)
	return e.Run, err
})

// Cleared counts the runs that a clearing has erased.
type Cleared struct {
	Removed int `json:"removed"`
}

// Clear erases runs and their patches. Those that are running stay.
var Clear = action.Action[Scope, Cleared]{
	Name: "clear-runs",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, scope Scope) (cleared Cleared, err error) {
		s := shelf{host.Paths}
		unlock, err := s.lock(ctx)
		if err != nil {
			return cleared, err
		}
		defer unlock()
		defer s.noteLatest()
		cleared.Removed, err = s.trim(ctx, scope.Workspace, 0)
		// What cannot be read as a run may still hold a patch.
		for _, dir := range foldersIn(s.root()) {
			for _, run := range foldersIn(dir) {
				if _, damaged := read(run); damaged != nil && (scope.Workspace == "" || dir == s.workspaceDir(scope.Workspace)) {
					err = errors.Join(err, safefile.RemoveAll(run))
				}
			}
		}
		return cleared, err
	},
}

// Follow calls show whenever a run of this machine has moved on, and returns it once it has ended.
func Follow(ctx context.Context, paths config.Paths, id string, show func(Whole)) (Whole, error) {
	s, bell := shelf{paths}, live.NewBell()
	alarms, err := live.NewAlarms(ctx, bell.Ring)
	if err != nil {
		return Whole{}, err
	}
	defer alarms.Close()
	for bell.Ring(); bell.Await(ctx, 0); {
		e, err := s.find(id)
		if err != nil {
			return Whole{}, err
		}
		whole := Whole{Run: e.Run, Details: s.details(e.Run)}
		if show(whole); e.Status != builder.RunRunning {
			return whole, nil
		}
		alarms.Set(live.Triggers{Files: []string{s.file(e.Run, entryFile)}, Processes: []platform.Process{e.Runner}})
	}
	return Whole{}, ctx.Err()
}
