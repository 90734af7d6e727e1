// Package live folds the sources' reports into the snapshot, and keeps it current without polling.
package live

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// The sources of problems that are Muster's own.
const (
	ConfigProblem = "config"
	StateProblem  = "state"
	WatchProblem  = "watch"
)

// Reader makes snapshots.
type Reader struct {
	Paths    config.Paths
	Store    *store.Store
	Sources  []source.Source
	Revives  func() []builder.Revive
	Overlays []Overlay
}

// Overlay adds to a snapshot in the making what no one source knows. It returns its Mark, if it has added to builders.
type Overlay func(context.Context, source.Query, *builder.Snapshot, *watch.Triggers) Mark

// Mark adds to a later reading of one builder what its overlay has read.
type Mark func(context.Context, *builder.Builder)

// Snapshot reads everyone, or one builder only.
func (r Reader) Snapshot(ctx context.Context, only *builder.Ref) (builder.Snapshot, error) {
	now, err := r.readAfresh(ctx, source.Query{Only: only})
	return now.Snapshot, err
}

func (r Reader) readAfresh(ctx context.Context, query source.Query) (reading, error) {
	// The revives first: one that is shown as over must come with the builder as it is afterwards.
	return r.read(ctx, query, r.Revives(), true)
}

// read makes a reading. It takes the query's kept rows as they are, and its state too unless that is outdated.
func (r Reader) read(ctx context.Context, query source.Query, revives []builder.Revive, stateOutdated bool) (now reading, err error) {
	now, query.Config = r.settings()
	now.Revives = revives
	autostartFile, _ := platform.AutostartFile()
	now.triggers = map[part]watch.Triggers{
		{kind: everything}: {Files: []string{r.Paths.Changed(), r.Paths.ConfigFile()}},
		{kind: recordList}: {Files: []string{r.Paths.ChangedList()}},
	}
	if stateOutdated {
		if query.State, err = r.readState(ctx, query.Only); err != nil {
			now.triggers[part{kind: recordList}] = watch.Triggers{Files: r.Store.Touched()}
			return now, err
		}
	}
	now.addProblems(StateProblem, r.Store.Notices()...)
	if query.State.Fault != nil {
		now.addProblems(StateProblem, query.State.Fault.Error())
	}
	now.Workspaces = append(now.Workspaces, query.State.Workspaces...)
	now.Trash = trashStamp(query.State)
	query.Downtime = r.Store.Downtime()
	now.query = query
	if query.Kept == nil {
		now.query.Kept = map[string]builder.Builder{}
	}

	rest := watch.Triggers{Files: []string{r.Paths.ChangedNotes(), autostartFile}}
	everyone := byWorkspace(reconcile(r.ask(ctx, &now, &rest)), query.State.Workspaces)
	now.Builders = slices.Grow(now.Builders, len(everyone))
	for _, b := range everyone {
		if b.Role == builder.RoleArchitect {
			now.Architects = append(now.Architects, b)
		} else {
			now.Builders = append(now.Builders, b)
		}
	}
	for _, overlay := range append([]Overlay{r.addPorts}, r.Overlays...) {
		if mark := overlay(ctx, query, &now.Snapshot, &rest); mark != nil {
			now.marks = append(now.marks, mark)
		}
	}
	decideAttention(now.Builders)
	decideAttention(now.Architects)
	now.Plots = plotsOf(now.Snapshot)
	if query.Watched {
		r.watchRest(&now, rest)
	}
	return now, ctx.Err()
}

// settings begins a reading with all that needs neither the state nor a source.
func (r Reader) settings() (reading, config.Config) {
	conf, warnings, err := config.Load(r.Paths.ConfigFile())
	now := reading{Snapshot: builder.Snapshot{
		Workspaces: []string{}, Discovered: []string{}, Builders: []builder.Builder{}, Architects: []builder.Builder{},
		Problems: []builder.Problem{},
		Plots:    []builder.Plot{}, Machines: []builder.Machine{}, Boot: platform.LifeID(), Agents: agent.Names(conf),
		MaxAgeDays: float64(conf.MaxAgeDays), SleepAfter: time.Duration(conf.SleepAfter).Seconds(),
	}}
	now.addProblems(ConfigProblem, warnings...)
	if err != nil {
		now.addProblems(ConfigProblem, err.Error())
	}
	now.Host, _ = os.Hostname()
	now.Autostart, _ = platform.AutostartEnabled()
	now.OfferAutostart = !now.Autostart && r.Store.Mark(store.AutostartAnswered) == ""
	return now, conf
}

func (r *reading) addProblems(from string, messages ...string) {
	for _, message := range messages {
		r.Problems = append(r.Problems, builder.Problem{Source: from, Message: message})
	}
}

func (r Reader) readState(ctx context.Context, only *builder.Ref) (store.State, error) {
	if only != nil {
		return r.Store.ReadAbout(ctx, *only)
	}
	return r.Store.Read(ctx)
}

// ask returns the rows of all sources.
func (r Reader) ask(ctx context.Context, now *reading, rest *watch.Triggers) (everyone []builder.Builder) {
	for _, from := range r.Sources {
		now.query.Now = time.Now()
		report := from.Report(ctx, now.query)
		now.addProblems(from.Name(), report.Problems...)
		if report.Dark != "" {
			now.Problems = append(now.Problems, builder.Problem{Source: from.Name(), Message: report.Dark, Dark: true})
		}
		everyone = append(everyone, report.Builders...)
		for _, path := range report.Workspaces {
			if !slices.Contains(now.Workspaces, path) && !slices.Contains(now.Discovered, path) {
				now.Discovered = append(now.Discovered, path)
			}
		}
		if report.Own != nil && now.query.Watched {
			now.own = from
			now.keep(report)
		}
		rest.Files = append(rest.Files, report.Files...)
		rest.Deadline = builder.Sooner(rest.Deadline, report.Deadline)
	}
	return everyone
}

// watchRest gives a reading the triggers of all but its rows.
func (r Reader) watchRest(now *reading, rest watch.Triggers) {
	for _, entry := range now.query.State.Entries() {
		now.triggers[part{oneRecord, entry.Key}] = watch.Triggers{Files: []string{r.Paths.ChangeOf(entry.Key)}}
	}
	for b := range now.Rows() {
		rest.Processes = append(rest.Processes, b.Dev...)
		if now.own == nil || b.Source != now.own.Name() {
			rest.Processes = append(rest.Processes, b.Processes...)
		}
	}
	now.triggers[part{kind: theRest}] = rest
}

func (r Reader) addPorts(ctx context.Context, _ source.Query, snapshot *builder.Snapshot, _ *watch.Triggers) Mark {
	ports := r.Store.Ports()
	mark := Mark(func(_ context.Context, b *builder.Builder) { b.Port = ports[b.Handle] })
	return mark.Each(ctx, snapshot.Builders)
}

// Each marks some builders, and returns the mark.
func (m Mark) Each(ctx context.Context, builders []builder.Builder) Mark {
	for i := range builders {
		m(ctx, &builders[i])
	}
	return m
}

func decideAttention(builders []builder.Builder) {
	for i := range builders {
		builders[i].Attention = builder.AttentionOf(builders[i])
	}
}

func trashStamp(state store.State) string {
	var entries strings.Builder
	for _, entry := range state.Entries() {
		if entry.Salvage != nil {
			entries.WriteString(entry.Key + entry.Salvage.Path)
		}
	}
	return config.ShortHash(entries.String())
}
