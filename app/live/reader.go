// Package live folds the sources' reports into the snapshot, and keeps it current without polling.
package live

import (
	"cmp"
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

// Overlay adds to a snapshot in the making what no one source knows.
type Overlay func(context.Context, source.Query, *builder.Snapshot, *watch.Triggers)

// Snapshot reads everyone, or one builder only.
func (r Reader) Snapshot(ctx context.Context, only *builder.Ref) (builder.Snapshot, error) {
	now, err := r.read(ctx, source.Query{Only: only})
	return now.Snapshot, err
}

func (r Reader) read(ctx context.Context, query source.Query) (now reading, err error) {
	conf, warnings, confErr := config.Load(r.Paths.ConfigFile())
	snapshot := builder.Snapshot{
		Workspaces: []string{}, Discovered: []string{}, Builders: []builder.Builder{}, Architects: []builder.Builder{},
		Problems: []builder.Problem{},
		Plots:    []builder.Plot{}, Machines: []builder.Machine{}, Boot: platform.LifeID(), Agents: agent.Names(conf),
		// Read first: a revive shown as over must come with the builder as it is afterwards.
		Revives: r.Revives(), MaxAgeDays: float64(conf.MaxAgeDays), SleepAfter: time.Duration(conf.SleepAfter).Seconds(),
	}
	problem := func(from string, messages ...string) {
		for _, message := range messages {
			snapshot.Problems = append(snapshot.Problems, builder.Problem{Source: from, Message: message})
		}
	}
	problem(ConfigProblem, warnings...)
	if confErr != nil {
		problem(ConfigProblem, confErr.Error())
	}
	autostartFile, _ := platform.AutostartFile()
	wake := watch.Triggers{Files: []string{r.Paths.Changed(), r.Paths.ConfigFile(), autostartFile}}
	snapshot.Host, _ = os.Hostname()
	snapshot.Autostart, _ = platform.AutostartEnabled()
	snapshot.OfferAutostart = !snapshot.Autostart && r.Store.Mark(store.AutostartAnswered) == ""

	state, err := r.Store.Read(ctx)
	if err != nil {
		return reading{Snapshot: snapshot, common: wake}, err
	}
	problem(StateProblem, r.Store.Notices()...)
	if state.Fault != nil {
		problem(StateProblem, state.Fault.Error())
	}
	snapshot.Workspaces = append(snapshot.Workspaces, state.Workspaces...)
	snapshot.Trash = trashStamp(state)
	var everyone []builder.Builder
	query.Downtime = r.Store.Downtime()
	for _, from := range r.Sources {
		query.Config = conf
		query.State = state
		query.Now = time.Now()
		report := from.Report(ctx, query)
		problem(from.Name(), report.Problems...)
		if report.Dark != "" {
			snapshot.Problems = append(snapshot.Problems, builder.Problem{Source: from.Name(), Message: report.Dark, Dark: true})
		}
		everyone = append(everyone, report.Builders...)
		for _, path := range report.Workspaces {
			if !slices.Contains(snapshot.Workspaces, path) && !slices.Contains(snapshot.Discovered, path) {
				snapshot.Discovered = append(snapshot.Discovered, path)
			}
		}
		if len(report.Own) > 0 {
			now.own = report.Own
			now.from = from
		}
		wake.Files = append(wake.Files, report.Files...)
		wake.Deadline = builder.Sooner(wake.Deadline, report.Deadline)
	}
	r.complete(ctx, query, &snapshot, byWorkspace(reconcile(everyone), state.Workspaces), &wake)
	if query.Watched {
		for _, b := range snapshot.Everyone() {
			wake.Processes = append(append(wake.Processes, b.Processes...), b.Dev...)
		}
	}
	snapshot.Plots = plotsOf(snapshot)
	now.Snapshot = snapshot
	now.query = query
	now.common = wake
	return now, ctx.Err()
}

// complete puts the sources' builders into a snapshot, with all that no one source knows of them.
func (r Reader) complete(ctx context.Context, query source.Query, snapshot *builder.Snapshot, all []builder.Builder, wake *watch.Triggers) {
	for _, b := range all {
		if b.Role == builder.RoleArchitect {
			snapshot.Architects = append(snapshot.Architects, b)
		} else {
			snapshot.Builders = append(snapshot.Builders, b)
		}
	}
	ports := r.Store.Ports()
	for i := range snapshot.Builders {
		snapshot.Builders[i].Port = ports[snapshot.Builders[i].Handle]
	}
	for _, overlay := range r.Overlays {
		overlay(ctx, query, snapshot, wake)
	}
	decideAttention(snapshot.Builders)
	decideAttention(snapshot.Architects)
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

// reconcile settles what no one source can see: two builders with one id, and
// a stopped builder whose conversation is open elsewhere, or is another's to resume.
func reconcile(builders []builder.Builder) []builder.Builder {
	taken := map[builder.Ref]bool{}
	openIn := map[string]string{}
	for i, b := range builders {
		if taken[b.Ref()] {
			builders[i].ID += "@" + b.Source
		}
		taken[builders[i].Ref()] = true
		if id := b.OpenConversation(); id != "" {
			openIn[id] = builders[i].ID
		}
	}
	dueIn := map[string]string{}
	for i, b := range builders {
		switch id := b.ConversationID; {
		case id == "" || b.Status != builder.Stopped || b.Ending != "" || b.MustChoose:
		case openIn[id] != "":
			builders[i].Status, builders[i].Problem = builder.Unknown, "its conversation is open in "+openIn[id]+"; quit that one first"
		case dueIn[id] != "":
			builders[i].Status, builders[i].Problem = builder.Unknown, "its conversation is also that of "+dueIn[id]+
				"; recover that one, and clean this one up"
		case len(b.Conversations) == 0 && !b.WorktreeMissing && b.Unsupported == "":
			dueIn[id] = b.ID
		}
	}
	return builders
}

// byWorkspace orders builders as their workspaces are listed; the unlisted follow.
func byWorkspace(builders []builder.Builder, listed []string) []builder.Builder {
	rank := map[string]int{}
	for i, path := range listed {
		rank[path] = i - len(listed)
	}
	slices.SortStableFunc(builders, func(a, b builder.Builder) int {
		return cmp.Or(cmp.Compare(rank[a.Workspace], rank[b.Workspace]), cmp.Compare(a.Workspace, b.Workspace))
	})
	return builders
}
