package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// RunnerRole is the command that does one run.
const RunnerRole = "do-run"

// MaxGoal is in bytes: the goal is an argument.
const MaxGoal = 100 << 10

// Request asks for a headless run.
type Request struct {
	// Dir is the folder to work in.
	Dir   string       `json:"dir"`
	Agent string       `json:"agent,omitempty"`
	Mode  builder.Mode `json:"mode,omitempty"`
	Goal  string       `json:"goal"`
	// FromTerminal gives the agent this process's environment instead of the login shell's.
	FromTerminal bool `json:"fromTerminal,omitempty"`
}

// Start starts a run, and returns its entry at once. The run is a process of its own, and goes on without its caller.
var Start = action.Action[Request, builder.Run]{
	Name:        "run",
	Description: "Starts a headless run on a goal, and returns at once.",
	Check: func(_ builder.Snapshot, request Request) error {
		switch {
		case strings.TrimSpace(request.Goal) == "":
			return errors.New("the goal is empty; say what the agent should do")
		case len(request.Goal) > MaxGoal || strings.ContainsRune(request.Goal, 0):
			return fmt.Errorf("the goal is longer than %d KiB, or holds a NUL; put it in a file, and tell the agent to read that",
				MaxGoal>>10)
		case !slices.Contains([]builder.Mode{"", builder.ReadOnly, builder.Propose, builder.Write}, request.Mode):
			return fmt.Errorf("%q is not a mode; choose read-only, propose or write", request.Mode)
		}
		return nil
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request Request) (builder.Run, error) {
		dir, err := locate.Canonical(request.Dir)
		conf, confErr := host.Config()
		if err = cmp.Or(err, confErr); err != nil {
			return builder.Run{}, err
		}
		run := builder.Run{
			Workspace: locate.Workspace(dir, snapshot.Known()),
			Dir:       dir,
			Goal:      request.Goal,
			Mode:      cmp.Or(request.Mode, builder.Propose),
		}
		own, _, _ := config.LoadProject(run.Workspace) // a run needs nothing else of it
		run.Agent = strings.ToLower(cmp.Or(request.Agent, own.Agent, conf.Agent))
		return launch(ctx, host, order{Entry: entry{Run: run}}, request.FromTerminal)
	},
}

// order is what a runner is told. It travels through a pipe, for it holds secrets and perhaps a patch.
type order struct {
	Entry entry
	// Goal is the entry's, with its secrets.
	Goal         string
	Program      []string
	Env          platform.Environment
	Patch        []byte
	StorePatches bool
}

func launch(ctx context.Context, host *action.Host, o order, fromTerminal bool) (builder.Run, error) {
	// The defaults would store patches that the user has switched off.
	conf, err := host.Config()
	if err == nil {
		err = o.prepare(ctx, conf, fromTerminal)
	}
	if err != nil {
		return builder.Run{}, err
	}
	o.Goal = o.Entry.Goal
	o.Entry.Goal = o.secrets().Redact(o.Goal)
	runner, orders, err := role.StartTold(ctx, RunnerRole)
	if err != nil {
		return builder.Run{}, err
	}
	defer orders.Close()
	e := &o.Entry
	s := archive{host.Paths}
	e.ID, e.Status, e.StartedAt, e.Runner = store.NewKey()[:8], builder.RunRunning, time.Now().UTC(), runner
	unlock, err := s.lock(ctx)
	if err != nil {
		return builder.Run{}, err
	}
	if err = s.put(*e); err == nil {
		s.trim(ctx, e.Workspace, conf.History)
		s.noteLatest(e.Run)
	}
	unlock()
	if err != nil {
		return builder.Run{}, err
	}
	_ = host.Store.AddWorkspace(ctx, e.Workspace) // the history does not depend on the list
	return e.Run, json.NewEncoder(orders).Encode(o)
}

// secrets are those of the run's environment, its command and its goal.
func (o *order) secrets() agent.Secrets {
	_, secrets := agent.Spec{Program: o.Program}.Remember(o.Env, nil)
	secrets.Add(agent.SecretsIn(o.Goal)...)
	return secrets
}

// prepare checks all that can be checked before there is an entry.
func (o *order) prepare(ctx context.Context, conf config.Config, fromTerminal bool) (err error) {
	e := &o.Entry
	o.StorePatches = conf.History.StorePatches
	_, program, err := headless.New(e.Agent)
	if err != nil {
		return err
	}
	if e.Mode.RunsPatch() && e.Agent != headless.Brass {
		_, err := locate.Canonical(e.Top) // the rest is git's to do
		return err
	}
	// Brass would make a folder that is missing.
	if _, err := locate.Canonical(e.Dir); err != nil {
		return err
	}
	if err := git.CheckTrusted(e.Dir); err != nil {
		return err
	}
	location, inRepository := git.Locate(e.Dir)
	e.Top = cmp.Or(e.Top, location.Top)
	switch {
	case e.Agent == headless.Brass && !e.Mode.RunsPatch():
		e.Dir = packageAround(e.Dir, cmp.Or(e.Top, e.Workspace))
	case e.Mode == builder.Propose && !inRepository:
		return fmt.Errorf("%s is not a git repository, which a proposal is taken from; run `git init` there, or choose another mode", e.Dir)
	}
	o.Env = system.Env(ctx)
	if !fromTerminal {
		if o.Env, err = system.LoginEnv(ctx); err != nil {
			return err
		}
	}
	o.Env = agent.WithoutCaller(o.Env)
	o.Program = slices.Clone(conf.Agents[e.Agent].Command)
	if len(o.Program) == 0 {
		o.Program = []string{program}
	}
	o.Program[0], err = platform.FindProgram(o.Program[0], o.Env["PATH"], e.Workspace)
	return err
}

// packageAround returns the nearest folder with a package.json, from dir up to top, as npm finds it. With none, it returns dir.
func packageAround(dir, top string) string {
	for at := dir; safefile.Within(at, top) && at != filepath.Dir(at); at = filepath.Dir(at) {
		if safefile.Exists(filepath.Join(at, "package.json")) {
			return at
		}
	}
	return dir
}
