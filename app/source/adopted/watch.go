package adopted

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source/hosted"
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

func (w *watcher) noteWritten(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written[path] = true
}

// steady returns the last sightings of the kinds of agent that have since written only files which are known to be theirs.
// all is true if that holds for every kind.
func (w *watcher) steady() (steady []sighting, all bool) {
	w.mu.Lock()
	written := w.written
	w.written = map[string]bool{}
	w.mu.Unlock()
	seen := w.sighted.Load()
	if seen == nil {
		return nil, false
	}
	steady, all = slices.Clone(*seen), true
	for path := range written {
		names := namer(path)
		isOf := func(one sighting) bool { return one.hasOpening() && names(one.process.PID, one.progress.Conversation) }
		if slices.ContainsFunc(*seen, isOf) {
			continue
		}
		all = false
		kind := cmp.Or(w.kinds[path], w.kinds[filepath.Join(filepath.Dir(path), "*")])
		steady = slices.DeleteFunc(steady, func(one sighting) bool { return kind == "" || one.name == kind })
	}
	return steady, all
}

// isOfOwnBuilder reports whether a file is known to be that of an agent which Muster runs.
func isOfOwnBuilder(snapshot *builder.Snapshot, path string) bool {
	if snapshot == nil {
		return false
	}
	names := namer(path)
	for b := range snapshot.Rows() {
		if b.PID != 0 && b.Source == hosted.Name && names(b.PID, b.ConversationID) {
			return true
		}
	}
	return false
}

// namer returns what tells whether a file is named after a process, as Claude's status file is, or after a conversation.
func namer(path string) func(pid int, conversation string) bool {
	// Gemini names a file after this much of the id. Where ids begin with the time, so little of one would be others' too.
	const short = 8
	name := filepath.Base(path)
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	named, _ := strconv.Atoi(stem)
	return func(pid int, conversation string) bool {
		if named != 0 || len(conversation) < short {
			return named == pid
		}
		return strings.Contains(name, conversation) || strings.HasSuffix(stem, conversation[:short])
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
