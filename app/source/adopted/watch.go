package adopted

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

const (
	// restBetween bounds the cost of agents that write all the time.
	restBetween = 500 * time.Millisecond
	// lookAgainAfter follows a change: an agent's files do not all appear at once.
	lookAgainAfter = 3 * time.Second
)

// watcher is the one process that adopts.
type watcher struct {
	*Source
	self platform.Process
	// homes are environments whose agents' folders are watched.
	homes []platform.Environment
	// ending are the agents that have lost their terminal, and so are sighted no more.
	ending []platform.Process
	census *agent.Census
	// again is when a second look is due.
	again time.Time
	// kinds has the agent that each watched file is of.
	kinds map[string]string

	mu sync.Mutex // guards written
	// written are the files that have changed since the last look. The name "" stands for any.
	written map[string]bool
}

// Watch adopts agents until ctx ends. The agents' own state folders wake it.
func (s *Source) Watch(ctx context.Context, latest func() *builder.Snapshot) error {
	self, err := platform.Inspect(os.Getpid())
	if err != nil {
		return err
	}
	w := &watcher{Source: s, self: self.Process, census: &agent.Census{Paths: s.paths}, written: map[string]bool{}}
	defer s.sighted.Store(nil)
	wake := watch.NewBell()
	note := func(path string) {
		if path == "" || !isOfOwnBuilder(latest(), path) {
			w.noteWritten(path)
			wake.Ring()
		}
	}
	alarms := watch.NewNamingAlarms(ctx, func() { note("") }, note)
	defer alarms.Close()
	for second := false; ; {
		steady, allSteady := w.steady()
		triggers := w.look(ctx, steady)
		if !second && !allSteady {
			w.again = time.Now().Add(lookAgainAfter)
		}
		triggers.Deadline = builder.Sooner(triggers.Deadline, w.again)
		alarms.Set(triggers)
		if !wake.Await(ctx, restBetween) {
			return nil
		}
		second = !w.again.IsZero() && !time.Now().Before(w.again)
		if second {
			w.again = time.Time{}
			w.noteWritten("")
			w.learnLoginHome(ctx)
		}
	}
}

// learnLoginHome adds the folders that the user's shell moves the agents to. It
// waits for the first quiet moment, since the login has more urgent work.
func (w *watcher) learnLoginHome(ctx context.Context) {
	if conf, _, _ := config.Load(w.paths.ConfigFile()); conf.Adopt && len(w.homes) == 0 {
		login, _ := system.LoginEnv(ctx) // without the shell's answer, it is this process's own
		w.homes = append(w.homes, login)
	}
}

// look brings the notes up to date, and returns what should make it look again.
func (w *watcher) look(ctx context.Context, steady []sighting) watch.Triggers {
	triggers := watch.Triggers{Files: []string{w.paths.ConfigFile()}}
	conf, _, _ := config.Load(w.paths.ConfigFile())
	if !conf.Adopt {
		w.sighted.Store(nil)
		return triggers
	}
	files := agent.NewFiles()
	defer files.Close()
	seen, err := sight(ctx, files, w.census, steady)
	if err == nil {
		w.sighted.Store(new(slices.Clone(seen)))
		triggers.Deadline, err = w.record(ctx, conf, seen)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("agents started by hand could not be noted", "error", err)
		triggers.Deadline = builder.Sooner(triggers.Deadline, time.Now().Add(time.Minute))
	}
	var places []agent.Place
	for _, env := range append([]platform.Environment{system.Env(ctx)}, w.homes...) {
		places = append(places, agent.Place{Dir: "/", Env: env})
	}
	triggers.Processes = slices.Clone(w.ending)
	for _, one := range seen {
		places = append(places, one.place)
		triggers.Processes = append(triggers.Processes, one.process)
	}
	w.kinds = map[string]string{}
	for _, place := range places {
		maps.Copy(w.kinds, agent.StateFiles(files, place))
	}
	triggers.Files = slices.AppendSeq(triggers.Files, maps.Keys(w.kinds))
	return triggers
}
