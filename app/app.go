// Package app is the product without a screen. It only wires the packages below it.
package app

import (
	"context"
	"encoding/json"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/autostart"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/doctor"
	"github.com/muster-app/muster/app/environment"
	"github.com/muster-app/muster/app/filetree"
	"github.com/muster-app/muster/app/finish"
	"github.com/muster-app/muster/app/gate"
	"github.com/muster-app/muster/app/handoff"
	"github.com/muster-app/muster/app/history"
	"github.com/muster-app/muster/app/inspect"
	"github.com/muster-app/muster/app/keep"
	"github.com/muster-app/muster/app/lifecycle"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/app/project"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/relink"
	"github.com/muster-app/muster/app/service"
	"github.com/muster-app/muster/app/settings"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/adopted"
	"github.com/muster-app/muster/app/source/codev"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/survey"
	"github.com/muster-app/muster/app/trash"
	"github.com/muster-app/muster/app/workspace"
	"github.com/muster-app/muster/platform/slow"
)

// App is this machine. It implements action.Machine.
type App struct {
	Paths config.Paths
	Store *store.Store
	// Fleet is this machine together with the others.
	Fleet *machine.Fleet

	host    *action.Host
	actions action.Table
	feed    *live.Feed
	survey  *survey.Survey
	adopted *adopted.Source
}

// Open wires the product to the folders that the environment names.
func Open() (*App, error) {
	paths, err := config.FindPaths()
	if err == nil {
		paths, err = paths.Prepare()
	}
	if err != nil {
		return nil, err
	}
	state := store.New(paths)
	// On a full or read-only disk these are left to the next command, and must not bar this one.
	_ = state.NoteBoot(slow.Briefly(context.Background()))
	_ = keep.Keeper{Paths: paths}.EraseIfOff()
	own := hosted.New(paths, state)
	byHand, codevs := adopted.New(paths, state, own), codev.New(paths, state)
	host := &action.Host{
		Paths: paths, Store: state, Hosted: own, Codev: codevs, Sources: []source.Source{own, codevs, byHand},
		Board: &action.Board{}, Cleaned: handoff.Close, Revived: project.ReviveDev,
	}
	reader := live.Reader{Paths: paths, Store: state, Sources: host.Sources, Revives: host.Board.List, Overlays: []live.Overlay{own.MarkDevServers, handoff.Overlay(state), history.Overlay(paths)}}
	feed := live.NewFeed(reader)
	host.Read, host.Board.Changed = reader.Snapshot, feed.Refresh
	a := &App{Paths: paths, Store: state, host: host, actions: Actions(), feed: feed, survey: survey.New(feed, state), adopted: byHand}
	a.Fleet = machine.NewFleet(a, paths, state)
	host.AskMachines = a.Fleet.Ask
	return a, nil
}

// Actions returns everything that a machine can be asked to do.
func Actions() action.Table {
	table := action.Table{}
	for _, declared := range []interface{ AddTo(action.Table) }{
		lifecycle.Spawn, lifecycle.AddArchitect, lifecycle.Start, lifecycle.Stop, lifecycle.Send, lifecycle.Attach, lifecycle.OpenTerminal,
		lifecycle.OpenDevTerminal, lifecycle.DiscardHeld, gate.Approve, gate.RequestChanges, finish.Finish, finish.CleanupMerged,
		finish.Plan, finish.Undo, history.Discard, lifecycle.Continue, inspect.Log, inspect.Dismiss,
		inspect.Peek, inspect.Diff, inspect.MarkRead, inspect.Open, inspect.OpenShell,
		project.Review, project.Trust, project.Setup, project.StartDev, project.StopDev,
		handoff.Give, handoff.Check, handoff.Pickup, handoff.Review, handoff.TakeBack, handoff.ListPeople, handoff.OpenIssue,
		history.Start, history.List, history.Show, history.Patch, history.Rerun, history.Approve, history.RollBack, history.Cancel, history.Clear,
		environment.List, environment.Create, environment.Bind, environment.Unbind,
		filetree.NewFile, filetree.NewFolder, filetree.Rename, filetree.Delete, filetree.Restore, filetree.Edit, filetree.Reveal,
		recovery.Recover, recovery.ReviveArchitects, recovery.Cancel,
		trash.Cleanup, trash.RemoveArchitect, trash.List, trash.Restore, trash.Purge, trash.CleanupLeftover, relink.Relink,
		machine.Add, machine.Remove, machine.Reconnect, machine.Install, machine.Ask,
		workspace.Add, workspace.Remove, workspace.Find, autostart.Set, autostart.Decline, service.Set, settings.Get, settings.Set, doctor.Examine,
	} {
		declared.AddTo(table)
	}
	return table
}

// Snapshot implements action.Machine.
func (a *App) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	return a.host.Read(slow.Briefly(ctx), nil)
}

// Watch implements action.Machine. It shows nothing unless Serve runs.
func (a *App) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	return a.feed.Watch(ctx, show)
}

// Held implements api.Holder. What nothing watches, such as a deleted worktree, is read for the next to ask.
func (a *App) Held() (builder.Snapshot, bool) {
	snapshot := a.feed.Current()
	if snapshot == nil {
		return builder.Snapshot{}, false
	}
	a.feed.Nudge()
	return *snapshot, true
}

// Deliver is the role of the process that delivers one builder's held messages.
func (a *App) Deliver(ctx context.Context, key string) error { return a.host.Hosted.Deliver(ctx, key) }

// HandOffWhenIdle is the role of the process that waits for the end of one builder's turn.
func (a *App) HandOffWhenIdle(ctx context.Context, ref builder.Ref) error {
	ctx, done := context.WithCancel(ctx)
	defer done()
	go func() { _ = a.feed.Run(ctx); done() }()
	return handoff.Await(ctx, a.host, a, ref)
}

// Doctor checks this machine. Unlike an action, it also answers where the state cannot be read.
func (a *App) Doctor(ctx context.Context, notifications doctor.Notifications) doctor.Report {
	return doctor.Run(ctx, a.host, notifications)
}

// OnRevive has tell called as each revive moves on. Call it before any action.
func (a *App) OnRevive(tell func(builder.Revive)) { a.host.Board.Posted = tell }

// Do implements action.Machine.
func (a *App) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	return a.actions.Do(ctx, a.host, name, request)
}
