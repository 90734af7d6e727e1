package adopted

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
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
	// own are the agents of Muster's builders, as last seen.
	own atomic.Pointer[[]platform.Process]
}

// Watch adopts agents until ctx ends. The agents' own state folders wake it.
func (s *Source) Watch(ctx context.Context) error {
	self, err := platform.Inspect(os.Getpid())
	if err != nil {
		return err
	}
	w := &watcher{Source: s, self: self.Process}
	wake := watch.NewBell()
	w.own.Store(new([]platform.Process))
	alarms := watch.NewNamingAlarms(ctx, wake.Ring, func(path string) {
		if !w.isOfOwnAgent(path) {
			wake.Ring()
		}
	})
	defer alarms.Close()
	for second := false; ; {
		triggers := w.look(ctx)
		again := time.Now().Add(lookAgainAfter)
		if !second {
			triggers.Deadline = builder.Sooner(triggers.Deadline, again)
		}
		alarms.Set(triggers)
		if !wake.Await(ctx, restBetween) {
			return nil
		}
		second = !second && !time.Now().Before(again)
		if second {
			w.learnLoginHome(ctx)
		}
	}
}

// isOfOwnAgent reports whether a file is named after the process of one of Muster's builders, as Claude's status file is.
func (w *watcher) isOfOwnAgent(path string) bool {
	stem, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(path), "."), ".")
	pid, _ := strconv.Atoi(stem)
	own := *w.own.Load()
	i := slices.IndexFunc(own, func(process platform.Process) bool { return process.PID == pid })
	if i < 0 {
		return false
	}
	alive, _ := own[i].Alive()
	return alive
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
func (w *watcher) look(ctx context.Context) watch.Triggers {
	triggers := watch.Triggers{Files: []string{w.paths.ConfigFile()}}
	conf, _, _ := config.Load(w.paths.ConfigFile())
	if !conf.Adopt {
		return triggers
	}
	files := agent.NewFiles()
	defer files.Close()
	seen, own, err := sight(ctx, files)
	w.own.Store(&own)
	if err == nil {
		triggers.Deadline, err = w.record(ctx, conf, seen)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("agents started by hand could not be noted", "error", err)
		triggers.Deadline = builder.Sooner(triggers.Deadline, time.Now().Add(time.Minute))
	}
	for _, env := range append([]platform.Environment{system.Env(ctx)}, w.homes...) {
		triggers.Files = append(triggers.Files, agent.StateFiles(files, agent.Place{Dir: "/", Env: env})...)
	}
	triggers.Processes = slices.Clone(w.ending)
	for _, one := range seen {
		triggers.Files = append(triggers.Files, agent.StateFiles(files, one.place)...)
		triggers.Processes = append(triggers.Processes, one.process)
	}
	return triggers
}
