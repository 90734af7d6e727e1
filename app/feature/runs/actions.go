package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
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

// List lists runs.
var List = action.Action[Scope, Listing]{
	Name:        "list-runs",
	Description: "Lists the headless runs of a workspace, or of all workspaces.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, scope Scope) (Listing, error) {
		entries, faults := settled(ctx, host, scope.Workspace)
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
	// Confirmed says that the user has seen the files of a rollback that may take their own edits along.
	Confirmed bool `json:"confirmed,omitempty"`
	// Force applies or rolls back a patch though the history says that this has been done.
	Force bool `json:"force,omitempty"`
}

// RunAction is an action on one run. Only the latest runs are in the snapshot, so it has a rule of its own for menus to ask.
type RunAction[Result any] struct {
	action.Action[Choice, Result]
	Rule func(builder.Run) error
}

// WhyNotFor says in a few words why the action does not apply to a run, or "" if it does.
func (a RunAction[Result]) WhyNotFor(run builder.Run) string { return action.Briefly(a.Rule(run)) }

func onRun[Result any](
	name, description string,
	rule func(builder.Run) error,
	do func(context.Context, *action.Host, entry, Choice) (Result, error),
) RunAction[Result] {
	return RunAction[Result]{Rule: rule, Action: action.Action[Choice, Result]{
		Name:        name,
		Description: description,
		Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, choice Choice) (result Result, err error) {
			e, err := findSettled(ctx, host, choice.ID)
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

func findSettled(ctx context.Context, host *action.Host, id string) (entry, error) {
	e, err := archive{host.Paths}.find(id)
	if err != nil {
		return e, err
	}
	entries, _ := settled(ctx, host, e.Workspace)
	if i := slices.IndexFunc(entries, func(other entry) bool { return other.ID == id }); i >= 0 {
		return entries[i], nil
	}
	return e, nil
}

func anyRun(builder.Run) error { return nil }

// Show returns a run with its details.
var Show = onRun(
	"show-run", "Returns a run, with its steps and its answer.",
	anyRun, func(_ context.Context, host *action.Host, e entry, _ Choice) (Whole, error) {
		return Whole{Run: e.Run, Details: archive{host.Paths}.details(e.Run)}, nil
	})

// Stored is a run's patch. It is bytes, since a file need not be UTF-8.
type Stored struct {
	ID    string `json:"id"`
	Text  string `json:"patch"`
	Bytes []byte `json:"base64,omitempty"`
	// Files word each file with its count.
	Files []string `json:"files,omitempty"`
}

// Patch returns a run's stored patch. Bytes is set only where Text cannot hold it exactly.
var Patch = onRun(
	"run-patch", "Returns a run's patch, and lists its `files`.",
	hasPatch, func(ctx context.Context, host *action.Host, e entry, _ Choice) (Stored, error) {
		patch, err := archive{host.Paths}.patch(e.Run)
		stored := Stored{ID: e.ID, Text: patch, Files: git.PatchFiles(ctx, patch)}
		if !utf8.ValidString(patch) {
			stored.Bytes = []byte(patch)
		}
		return stored, err
	})

// again starts a new run after an earlier one. In a mode that runs a patch, that is the earlier one's, exactly.
func again(ctx context.Context, host *action.Host, e entry, choice Choice, mode builder.Mode) (builder.Run, error) {
	o := order{Entry: entry{Run: builder.Run{Workspace: e.Workspace, Dir: e.Folder(), Agent: e.Agent, Goal: e.Goal, Mode: mode}}}
	if !mode.RunsPatch() {
		return launch(ctx, host, o, choice.FromTerminal)
	}
	s := archive{host.Paths}
	patch, err := s.patch(e.Run)
	if err != nil {
		return builder.Run{}, err
	}
	// Held until the new run is listed, so that two at once do not both pass the check.
	unlock, err := safefile.Lock(ctx, host.Paths.Lock("history-patch"))
	if err != nil {
		return builder.Run{}, err
	}
	defer unlock()
	if err := s.checkNotRepeated(ctx, e, mode, patch, choice.Force); err != nil {
		return builder.Run{}, err
	}
	if mode == builder.Rollback && MayHoldUsersEdits(e.Run) && !choice.Confirmed {
		return builder.Run{}, fmt.Errorf("a rollback of %s takes back all that changed while it ran, your own edits too: %s; "+
			"confirm that with --yes",
			e.ID, builder.FewOf(git.PatchFiles(ctx, patch)))
	}
	o.Patch = []byte(patch)
	o.Entry.Top, o.Entry.Exact, o.Entry.Digest = e.Top, e.Exact, digestOf(o.Patch)
	return launch(ctx, host, o, choice.FromTerminal)
}

// Rerun repeats a run's goal and mode, or its patch.
var Rerun = onRun(
	"rerun", "Starts a new run on an earlier one's goal.",
	func(run builder.Run) error {
		if run.Mode.RunsPatch() {
			return hasPatch(run)
		}
		if strings.Contains(run.Goal, agent.Redacted) {
			return action.Refuse(action.CodeUnsupported, "its goal had a secret",
				"the goal of %s had a secret, which is not stored; type it again with `muster run`", run.ID)
		}
		return nil
	}, func(ctx context.Context, host *action.Host, e entry, choice Choice) (builder.Run, error) {
		return again(ctx, host, e, choice, e.Mode)
	})

// Approve applies a run's stored patch: through Brass if it is Brass's, else with git, all of it or none.
var Approve = onRun(
	"apply-run", "Applies a run's patch to the user's folder.",
	hasPatch, func(ctx context.Context, host *action.Host, e entry, choice Choice) (builder.Run, error) {
		return again(ctx, host, e, choice, builder.Apply)
	})

// RollBack reverses a run's stored patch in the same way.
var RollBack = onRun(
	"rollback-run", "Takes a run's patch out of the user's folder. That of a `write` run needs `confirmed`.",
	hasPatch, func(ctx context.Context, host *action.Host, e entry, choice Choice) (builder.Run, error) {
		return again(ctx, host, e, choice, builder.Rollback)
	})

// Cancel ends a run, with all that it started, and returns it as it ended.
var Cancel = onRun(
	"cancel-run", "Ends a run that is running.",
	func(run builder.Run) error {
		if run.Status != builder.RunRunning && run.Status != builder.RunInterrupted {
			return action.Refuse(action.CodeStopped, "it has ended", "the run %s has ended already", run.ID)
		}
		return nil
	}, func(ctx context.Context, host *action.Host, e entry, _ Choice) (builder.Run, error) {
		s := archive{host.Paths}
		safefile.Touch(s.file(e.Run, cancelFile))
		if err := e.Runner.Signal(syscall.SIGTERM); err != nil {
			return e.Run, err
		}
		if err := e.Runner.WaitExit(ctx); err != nil {
			return e.Run, err
		}
		unlock, err := s.lock(ctx)
		if err != nil {
			return e.Run, err
		}
		defer unlock()
		if e, err = s.find(e.ID); err != nil {
			return e.Run, err
		}
		conf, _ := host.Config() // with a broken file, a proposal is kept
		return s.settle(ctx, e, conf.History.StorePatches).Run, nil
	})

// Discard erases one run, with its patch and its kept files. It leaves the user's files as they are.
var Discard = onRun(
	"discard-run", "Erases a run that has ended, with its patch.",
	func(run builder.Run) error {
		if run.Status == builder.RunRunning {
			return action.Refuse(action.CodeBusy, "it is running", "the run %s is running; cancel it first", run.ID)
		}
		return nil
	}, func(ctx context.Context, host *action.Host, e entry, _ Choice) (builder.Run, error) {
		s := archive{host.Paths}
		unlock, err := s.lock(ctx)
		if err != nil {
			return e.Run, err
		}
		defer unlock()
		defer s.noteLatest()
		return e.Run, s.remove(ctx, e)
	})

// Cleared counts the runs that a clearing has erased.
type Cleared struct {
	Removed int `json:"removed"`
}

// Clear erases runs and their patches. Those that are running stay.
var Clear = action.Action[Scope, Cleared]{
	Name:        "clear-runs",
	Description: "Erases the ended runs of a workspace, or of all workspaces.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, scope Scope) (cleared Cleared, err error) {
		s := archive{host.Paths}
		unlock, err := s.lock(ctx)
		if err != nil {
			return cleared, err
		}
		defer unlock()
		defer s.noteLatest()
		entries, _ := s.list(scope.Workspace)
		for _, e := range entries {
			if e.Status != builder.RunRunning {
				cleared.Removed, err = cleared.Removed+1, errors.Join(err, s.remove(ctx, e))
			}
		}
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
	s := archive{paths}
	bell := watch.NewBell()
	alarms := watch.NewAlarms(ctx, bell.Ring)
	defer alarms.Close()
	bell.Ring()
	for bell.Await(ctx, 0) {
		e, err := s.find(id)
		if err != nil {
			return Whole{}, err
		}
		whole := Whole{Run: e.Run, Details: s.details(e.Run)}
		show(whole)
		if e.Status != builder.RunRunning {
			return whole, nil
		}
		alarms.Set(watch.Triggers{Files: []string{s.file(e.Run, entryFile)}, Processes: []platform.Process{e.Runner}})
	}
	return Whole{}, ctx.Err()
}
