// Package lifecycle declares the actions on one builder: spawn, start, stop, send and attach.
package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

const (
	// MaxText bounds a prompt or a message. Linux takes no argument above 128 KiB.
	MaxText        = 100 << 10
	maxTitleLength = 200
)

// SpawnRequest asks for a new builder.
type SpawnRequest struct {
	// Dir is the folder that the builder is asked for in.
	Dir       string   `json:"dir"`
	ID        string   `json:"id,omitempty"`
	Title     string   `json:"title,omitempty"`
	Agent     string   `json:"agent,omitempty"`
	Architect string   `json:"architect,omitempty"`
	Issue     string   `json:"issue,omitempty"`
	Prompt    string   `json:"prompt,omitempty"`
	Base      string   `json:"base,omitempty"`
	Branch    string   `json:"branch,omitempty"`
	Command   []string `json:"command,omitempty"`
	// Model is the agent's, and Mode one of its permission modes. Preset names saved choices for what the request leaves open.
	Model  string `json:"model,omitempty"`
	Mode   string `json:"mode,omitempty"`
	Preset string `json:"preset,omitempty"`
	// Settings are variables to set and, unless secret, to store.
	Settings   platform.Environment `json:"settings,omitempty"`
	NoWorktree bool                 `json:"noWorktree,omitempty"`
	// NoSetup leaves out the workspace's files to copy and its setup commands.
	NoSetup bool `json:"noSetup,omitempty"`
	// By is the architect or the builder that asks, if one does.
	By builder.Ref `json:"by,omitzero"`
	// FromTerminal gives the agent this process's environment instead of the login shell's.
	FromTerminal bool `json:"fromTerminal,omitempty"`
}

// Outcome is a builder after an action, with what the user should know.
type Outcome struct {
	builder.Builder
	Warnings []string `json:"warnings,omitempty"`
}

// Spawn makes a worktree, a branch and a builder.
var Spawn = action.Action[SpawnRequest, Outcome]{
	Name:        "spawn",
	Description: "Makes a worktree, a branch and a builder for the folder `dir`.",
	Check:       checkSpawn,
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request SpawnRequest) (Outcome, error) {
		return SpawnLike(ctx, host, snapshot, request, Like{})
	},
}

// AddArchitect starts an architect, named by the request's ID, in the workspace's root.
var AddArchitect = action.Action[SpawnRequest, Outcome]{
	Name:        "add-architect",
	Description: "Starts an architect, named by `id`, in the root of the workspace at `dir`.",
	Check: func(snapshot builder.Snapshot, request SpawnRequest) error {
		if err := builder.CheckID(request.ID); err != nil {
			return err
		}
		return checkSpawn(snapshot, request)
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request SpawnRequest) (Outcome, error) {
		request.Architect = request.ID
		request.NoWorktree = true
		return spawn(ctx, host, snapshot, request, Like{role: builder.RoleArchitect})
	},
}

func checkSpawn(snapshot builder.Snapshot, request SpawnRequest) error {
	for _, name := range []string{request.ID, request.Architect} {
		if err := builder.CheckID(name); name != "" && err != nil {
			return err
		}
	}
	switch {
	case len(request.Prompt) > MaxText:
		return fmt.Errorf("the prompt is longer than %d KiB; put it in a file, and tell the agent to read that", MaxText>>10)
	case strings.ContainsRune(request.Prompt+request.Model+strings.Join(request.Command, ""), 0):
		return errors.New("the prompt or the command holds a NUL character; take it out")
	case request.NoWorktree && request.Base+request.Branch != "":
		return errors.New("--base and --branch choose a new worktree's branch; leave them out, or --no-worktree")
	}
	return action.Lit(snapshot, request.Dir)
}

// Like is what a new builder has from others, beyond its request.
type Like struct {
	// Key, if set, is the record of the builder whose command and settings it gets.
	Key string
	// Adjust, if set, has the last word on the plan.
	Adjust func(context.Context, *source.Spawn) error

	role builder.Role
}

// SpawnLike is Spawn for another action, which has checked the request.
func SpawnLike(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request SpawnRequest, like Like) (Outcome, error) {
	like.role = builder.RoleBuilder
	return spawn(ctx, host, snapshot, request, like)
}

// plan is planTask with the command and the settings of the builder that the new one is like.
func (l Like) plan(ctx context.Context, host *action.Host, request SpawnRequest, settings project.Settings) (source.Spawn, []string,
	error) {
	if l.Key == "" {
		return planTask(ctx, host, request, settings)
	}
	record, err := host.Store.Get(ctx, l.Key)
	if err != nil {
		return source.Spawn{}, nil, err
	}
	plain := request
	plain.Command = record.Agent.Program
	plain.Model, plain.Mode = "", ""
	plan, err := PlanAgent(ctx, host, plain, "")
	if err != nil {
		return plan, nil, err
	}
	plan.Env, _ = record.Agent.Environment(plan.Env) // a secret that its command needs is named below
	plan.Keep = slices.AppendSeq(plan.Keep, maps.Keys(record.Agent.Settings))
	if plan.Agent, err = record.Agent.Filled(plan.Env); err == nil {
		err = request.addChoices(&plan.Agent)
	}
	return plan, nil, err
}

func spawn(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request SpawnRequest, like Like) (Outcome, error) {
	if !platform.HostsBuilders {
		return Outcome{}, platform.ErrNoHosting
	}
	spawner, err := action.Offering[source.Spawner](host)
	if err != nil {
		return Outcome{}, err
	}
	dir, err := locate.Canonical(request.Dir)
	if err != nil {
		return Outcome{}, err
	}
	if err := git.CheckTrusted(dir); err != nil {
		return Outcome{}, err
	}
	settings, err := project.Load(locate.Workspace(dir, snapshot.Known()))
	if err != nil {
		return Outcome{}, err
	}
	plan, unread, err := like.plan(ctx, host, request, settings)
	if err != nil {
		return Outcome{}, err
	}
	plan.Record.Role = like.role
	plan.Record.Workspace = settings.Workspace
	if err := planPlace(&plan, dir, request); err != nil {
		return Outcome{}, err
	}
	plan.Record.Director = DirectorOf(snapshot, request.By)
	release, err := admitDirected(ctx, host, plan.Record.Director)
	if err != nil {
		return Outcome{}, err
	}
	defer release()
	unlock, err := claimID(ctx, host, &plan.Record, request)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	plan.Record.Key = store.NewKey()
	if !request.NoSetup {
		plan.Prepare = func(ctx context.Context, top string) ([]string, error) {
			return settings.Prepare(ctx, host.Store, project.Site{Ref: plan.Record.Ref(), Handle: plan.Record.Key, Dir: top}, plan.Env)
		}
	}
	if like.Adjust != nil {
		if err := like.Adjust(ctx, &plan); err != nil {
			return Outcome{}, err
		}
	}
	outcome, err := start(ctx, host, spawner, plan)
	outcome.Warnings = slices.Concat(settings.Warnings, unread, outcome.Warnings)
	return outcome, err
}

// start carries a plan out.
func start(ctx context.Context, host *action.Host, spawner source.Spawner, plan source.Spawn) (Outcome, error) {
	shadowed := askIfShadowed(ctx, plan.Agent)
	warnings, err := spawner.Spawn(ctx, plan)
	warnings = append(warnings, <-shadowed...)
	if err != nil {
		return Outcome{}, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := host.Store.AddWorkspace(ctx, plan.Record.Workspace); err != nil {
		warnings = append(warnings, err.Error())
	}
	b, err := host.Find(ctx, plan.Record.Ref())
	if err == nil && !b.SharedFolder {
		warnings = append(warnings, baseWarnings(ctx, b)...)
	}
	return Outcome{Builder: b, Warnings: warnings}, err
}

// planTask is PlanAgent with what the request's issue adds.
func planTask(ctx context.Context, host *action.Host, request SpawnRequest, settings project.Settings) (source.Spawn, []string, error) {
	plan, err := PlanAgent(ctx, host, request, settings.Agent)
	if err != nil || request.Issue == "" {
		return plan, nil, err
	}
	needsTask := plan.Agent.BuiltIn && plan.Arguments.Prompt == "" && !plan.Arguments.Resume
	request, warnings := request.withIssue(ctx, settings.Workspace, needsTask)
	plan, err = PlanAgent(ctx, host, request, settings.Agent)
	return plan, warnings, err
}

// askIfShadowed yields a warning if the user's own terminal would run something else under an agent's name.
// It asks while the spawn goes on, and leaves a slow shell to `muster doctor`.
func askIfShadowed(ctx context.Context, spec agent.Spec) <-chan []string {
	const patience = 2 * time.Second
	answer := make(chan []string, 1)
	go func() {
		defer close(answer)
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if spec.BuiltIn && spec.Program[0] == spec.Name && len(platform.ShellDefines(ctx, spec.Name)) > 0 {
			answer <- []string{agent.Shadowed(spec.Name)}
		}
	}()
	return answer
}

// baseWarnings say what the user should know of where a new builder begins and lands.
func baseWarnings(ctx context.Context, b builder.Builder) []string {
	pair, err := git.PairOf(ctx, b)
	if noBase, unknown := errors.AsType[*git.NoBaseError](err); unknown {
		return []string{fmt.Sprintf("%s has no base, since %s; to finish it, say where it lands with --into BRANCH", b.ID, noBase.Why)}
	}
	if behind := pair.BehindWarning(ctx); behind != "" {
		return []string{behind}
	}
	return nil
}

// PlanAgent settles what runs, and with which environment.
func PlanAgent(ctx context.Context, host *action.Host, request SpawnRequest, workspaceAgent string) (source.Spawn, error) {
	// The defaults might start the wrong agent, or store too little of it.
	conf, err := host.Config()
	if err != nil {
		return source.Spawn{}, err
	}
	conf.Agent = cmp.Or(workspaceAgent, conf.Agent)
	if request, err = request.withPreset(conf); err != nil {
		return source.Spawn{}, err
	}
	plan := source.Spawn{Env: system.Env(ctx), Keep: slices.AppendSeq(conf.KeepEnv, maps.Keys(request.Settings))}
	if plan.Agent, plan.Arguments, err = agent.Choose(request.Agent, request.Command, conf); err != nil {
		return plan, err
	}
	if err := request.addChoices(&plan.Agent); err != nil {
		return plan, err
	}
	if request.Prompt != "" && plan.Arguments.Prompt != "" {
		return plan, fmt.Errorf("there are two opening prompts, --prompt and %q; give one", builder.Shorten(plan.Arguments.Prompt, 40))
	}
	plan.Arguments.Prompt = cmp.Or(request.Prompt, plan.Arguments.Prompt)
	if !request.FromTerminal {
		if plan.Env, err = system.LoginEnv(ctx); err != nil {
			return plan, err
		}
	}
	maps.Copy(plan.Env, request.Settings)

	// Before the title is cut short, which could leave a part of a secret that nothing recognises.
	_, secrets := plan.Agent.Remember(plan.Env, nil)
	task := secrets.Redact(plan.Arguments.Prompt)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	plan.Record = store.Record{
		Architect: cmp.Or(request.Architect, builder.MainArchitect), Task: task,
		Issue: builder.Shorten(strings.TrimPrefix(builder.OneLine(request.Issue), "#"), builder.MaxIDLength),
	}
	title := cmp.Or(secrets.Redact(request.Title), builder.Shorten(firstLine, 72))
	plan.Record.Title = builder.Shorten(builder.OneLine(title), maxTitleLength)
	return plan, nil
}

// planPlace settles where it runs.
func planPlace(plan *source.Spawn, dir string, request SpawnRequest) error {
	record := &plan.Record
	if record.Role == builder.RoleArchitect {
		dir = record.Workspace
	}
	record.Top = dir
	record.Dir = dir
	location, inRepository := git.Locate(dir)
	if inRepository {
		record.Top = location.Top
	}
	if request.NoWorktree {
		return nil
	}
	if !inRepository {
		return fmt.Errorf("%s is not a git repository; run `git init` there, choose another with --workspace, or use --no-worktree", dir)
	}
	plan.Worktree = &git.Wish{From: location, Base: request.Base, Branch: request.Branch}
	return nil
}

// claimID gives the record a free id, and locks it.
func claimID(ctx context.Context, host *action.Host, record *store.Record, request SpawnRequest) (safefile.Unlock, error) {
	wanted := cmp.Or(request.ID, builder.Slug(record.Title), string(builder.RoleBuilder))
	if request.ID == "" && record.Issue != "" {
		wanted = builder.Slug("issue " + record.Issue)
	}
	for n := 1; ; n++ {
		record.ID = wanted
		if n > 1 {
			record.ID += "-" + strconv.Itoa(n)
		}
		unlock, err := host.ClaimID(ctx, record.Ref())
		if _, taken := errors.AsType[*action.TakenError](err); !taken || request.ID != "" {
			return unlock, err
		}
	}
}
