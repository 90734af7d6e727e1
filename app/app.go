// Package app is the product without a screen. It only wires the packages below it.
package app

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	_ "github.com/muster-app/muster/app/agent/builtin" // which registers them

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/review/pulls"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/app/feature/setup/doctor"
	"github.com/muster-app/muster/app/feature/survey"
	"github.com/muster-app/muster/app/feature/tend"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/adopted"
	"github.com/muster-app/muster/app/source/codev"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/keep"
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
	system  system.System
	// unerased is why eraseUnwanted failed at the start.
	unerased error
}

// Deps is all that an App takes from outside.
type Deps struct {
	// Paths must have been prepared.
	Paths  config.Paths
	System system.System
	// Sources, if set, host the builders in place of Muster's own, Codev and the agents that were started by hand.
	Sources []source.Source
}

// Open returns the app of this computer, in the folders that the environment names.
func Open() (*App, error) {
	paths, err := config.FindPaths()
	if err != nil {
		return nil, err
	}
	paths, err = paths.Prepare()
	if err != nil {
		return nil, err
	}
	return New(Deps{Paths: paths, System: system.Real()}), nil
}

// New wires the product.
func New(deps Deps) *App {
	paths := deps.Paths
	state := store.New(paths)
	a := &App{Paths: paths, Store: state, system: deps.System, actions: Actions()}
	ctx := slow.Briefly(a.Context(context.Background()))
	_ = state.NoteBoot(ctx) // on a full or read-only disk this is left to the next command, and must not bar this one
	a.unerased = a.eraseUnwanted(ctx)

	overlays := []live.Overlay{handoff.Overlay(state), runs.Overlay(paths), pulls.Overlay(state), tend.Overlay(state)}
	sources := deps.Sources
	if sources == nil {
		own := hosted.New(paths, state)
		sources = []source.Source{own, codev.New(paths, state), adopted.New(paths, state, own)}
		overlays = slices.Insert(overlays, 0, own.MarkDevServers)
	}
	board := &action.Board{}
	reader := live.Reader{Paths: paths, Store: state, Sources: sources, Revives: board.List, Overlays: overlays}
	a.feed = live.NewFeed(reader)
	board.Changed = a.feed.NoteRevives
	a.survey = survey.New(a.feed, state)
	a.Fleet = machine.NewFleet(machine.Parts{Local: a, Paths: paths, Store: state, Actions: a.actions, Booted: recovery.ReviveArchitectsOn})
	a.host = &action.Host{
		Paths: paths, Store: state, Sources: sources, Board: board,
		Cleaned: handoff.Close, Revived: project.ReviveDev, AskMachines: a.Fleet.Ask, Read: reader.Snapshot,
		LookAgain: a.survey.LookAgain, Follow: reader.Follow,
	}
	return a
}

// Context returns a context whose calls use the app's system.
func (a *App) Context(ctx context.Context) context.Context { return system.With(ctx, a.system) }

// eraseUnwanted erases the conversations and the patches that the settings no longer want kept.
func (a *App) eraseUnwanted(ctx context.Context) error {
	return errors.Join(keep.Keeper{Paths: a.Paths}.EraseIfOff(ctx), runs.ErasePatchesIfOff(ctx, a.Paths))
}

// Warnings are what the user should know of the state, whatever the command.
func (a *App) Warnings() []string {
	if a.unerased != nil {
		return append(a.Store.Notices(), "what config.toml no longer wants kept could not be erased: "+a.unerased.Error())
	}
	return a.Store.Notices()
}

// Snapshot implements action.Machine.
func (a *App) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	return a.host.Read(slow.Briefly(a.Context(ctx)), nil)
}

// Watch implements action.Machine. It shows nothing unless Serve runs.
func (a *App) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	return a.feed.Watch(ctx, show)
}

// Held implements wire.Holder. What nothing watches, such as a deleted worktree, is read for the next to ask.
func (a *App) Held() (builder.Snapshot, bool) {
	snapshot := a.feed.Current()
	if snapshot == nil {
		return builder.Snapshot{}, false
	}
	a.feed.Nudge()
	return *snapshot, true
}

// Deliver is the role of the process that delivers one builder's held messages.
func (a *App) Deliver(ctx context.Context, key string) error {
	courier, err := action.Offering[source.Courier](a.host)
	if err != nil {
		return err
	}
	return courier.Deliver(a.Context(ctx), key)
}

// HandOffWhenIdle is the role of the process that waits for the end of one builder's turn.
func (a *App) HandOffWhenIdle(ctx context.Context, ref builder.Ref) error {
	ctx, done := context.WithCancel(a.Context(ctx))
	defer done()
	go func() {
		_ = a.feed.Run(ctx)
		done()
	}()
	return handoff.Await(ctx, a.host, a, ref)
}

// Doctor checks this machine. Unlike an action, it also answers where the state cannot be read.
func (a *App) Doctor(ctx context.Context, notifications doctor.Notifications) doctor.Report {
	return doctor.Run(a.Context(ctx), a.host, notifications)
}

// OnRevive has tell called as each revive moves on. Call it before any action.
func (a *App) OnRevive(tell func(builder.Revive)) { a.host.Board.Posted = tell }

// Do implements action.Machine.
func (a *App) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	return a.actions.Do(a.Context(ctx), a.host, name, request)
}
