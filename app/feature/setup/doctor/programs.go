package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/tmux"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// versionWait is long because an agent written for Node.js starts slowly.
const versionWait = 30 * time.Second

// tool is a program that Muster cannot do without.
type tool struct {
	name, flag string
	// least is the oldest version that does all, and lacks what an older one cannot.
	least []int
	older Status
	lacks string
}

var tools = []tool{
	{"git", "--version", []int{2, 38}, Warning, "`muster finish` cannot merge"},
	{"tmux", "-V", []int{3, 2}, Fault, "builders cannot be hosted"},
}

func programs(ctx context.Context, conf config.Config) []Check {
	if !platform.HostsBuilders {
		return []Check{{Name: "builders", Status: Absent, Detail: platform.ErrNoHosting.Error()}}
	}
	login, _ := system.LoginEnv(ctx) // its fault is the login PATH's
	login["PATH"] = platform.JoinPaths(system.Env(ctx)["PATH"], login["PATH"])
	var groups []func() []Check
	var names []string
	for _, needed := range tools {
		groups, names = append(groups, func() []Check { return []Check{needed.check(ctx, login)} }), append(names, needed.name)
	}
	for _, name := range agent.Names(conf) {
		command := append(slices.Clone(conf.Agents[name].Command), name)
		groups, names = append(groups, func() []Check { return []Check{checkAgent(ctx, login, conf, name)} }), append(names, command[0])
	}
	groups = append(groups, func() []Check { return shadowed(ctx, conf) })
	return together(append(groups, func() []Check { return []Check{loginPath(ctx, login["PATH"], names)} })...)
}

// versionOf returns the first line that a program prints of its version.
func versionOf(ctx context.Context, env platform.Environment, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionWait)
	defer cancel()
	output, complaints, err := system.Capture(ctx, system.Command{Argv: argv, Dir: "/", Env: agent.WithoutCaller(env)})
	first, _, _ := strings.Cut(strings.TrimSpace(output+complaints), "\n")
	first = builder.Shorten(builder.OneLine(agent.SecretsOf(env).Redact(first)), 120)
	if err != nil {
		return "", fmt.Errorf("%s does not run (%s)", argv[0], cmp.Or(first, cmp.Or(ctx.Err(), err).Error()))
	}
	return first, nil
}

func (t tool) check(ctx context.Context, env platform.Environment) Check {
	program, err := platform.FindProgram(t.name, env["PATH"], "")
	if err != nil {
		return Check{t.name, Fault, "it was not found", platform.InstallAdvice(t.name)}
	}
	version, err := versionOf(ctx, env, program, t.flag)
	if err != nil {
		return Check{t.name, Fault, err.Error(), platform.InstallAdvice(t.name)}
	}
	// A build from the main line has no number, and is taken to be new.
	if numbers := numbersOf(version); numbers != nil && slices.Compare(numbers, t.least) < 0 {
		fix := fmt.Sprintf("upgrade %s to %d.%d or later", t.name, t.least[0], t.least[1])
		return Check{t.name, t.older, version + " is too old, so " + t.lacks, fix}
	}
	return Check{Name: t.name, Status: OK, Detail: version + ", " + program}
}

// numbersOf returns the parts of the first version in a text, or nil.
func numbersOf(text string) (numbers []int) {
	for part := range strings.FieldsFuncSeq(regexp.MustCompile(`\d+(\.\d+)+`).FindString(text), func(r rune) bool { return r == '.' }) {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	return numbers
}

// shadowed names the agents that the user's own terminal runs in another way than Muster does, unless Muster has been told how.
func shadowed(ctx context.Context, conf config.Config) (checks []Check) {
	names := slices.DeleteFunc(agent.Names(config.Config{}), func(name string) bool { return len(conf.Agents[name].Command) > 0 })
	for _, name := range platform.ShellDefines(ctx, names...) {
		checks = append(checks, finding("shell", Warning, agent.Shadowed(name), ""))
	}
	return checks
}

// upgradedTmux speaks up where the builders run in a server of another release than the installed one.
func upgradedTmux(ctx context.Context, paths config.Paths) []Check {
	running, err := tmux.Server{Paths: paths}.Running(slow.Briefly(ctx))
	program, findErr := platform.FindTool(ctx, "tmux")
	if err != nil || findErr != nil {
		return nil
	}
	installed, err := versionOf(ctx, system.Env(ctx), program, "-V")
	if err != nil || strings.HasSuffix(installed, " "+running.Version) {
		return nil
	}
	detail := "the builders run in tmux " + running.Version + ", and " + installed + " is installed"
	if running.Program != "" {
		return []Check{{Name: "tmux server", Status: OK, Detail: detail + "; Muster attaches through the server's own program"}}
	}
	return []Check{{"tmux server", Warning, detail + ", so attaching may fail", "stop all builders, then start them again"}}
}

func checkAgent(ctx context.Context, env platform.Environment, conf config.Config, name string) Check {
	command := slices.Clone(conf.Agents[name].Command)
	if len(command) == 0 {
		command = []string{name}
	}
	kind, builtIn := agent.Configured(name, conf)
	var err error
	command[0], err = platform.FindProgram(command[0], env["PATH"], "")
	switch {
	case err != nil && name == conf.Agent:
		return Check{
			name, Warning, "it is the default agent, but " + strings.SplitN(err.Error(), ";", 2)[0],
			"install it, or set `agent` in config.toml to one that you have",
		}
	case err != nil && !builtIn:
		return Check{name, Warning, strings.SplitN(err.Error(), ";", 2)[0], "install it, or correct [agents." + name + "] in config.toml"}
	case err != nil:
		return Check{Name: name, Status: Absent, Detail: "it is not installed"}
	case !builtIn:
		return Check{Name: name, Status: OK, Detail: command[0]} // nobody knows what its --version would do
	}
	version, err := versionOf(ctx, env, append(command, "--version")...)
	if err != nil {
		return Check{name, Fault, err.Error(), "install it again; `" + name + " --version` must work"}
	}
	if tested := kind.Traits().Tested; slices.Compare(numbersOf(version), numbersOf(tested)) > 0 {
		return Check{name, Warning, version + " is newer than " + tested + ", which this Muster was tested with",
			"nothing, while it works; if a status or a recovery goes wrong, upgrade Muster"}
	}
	return Check{Name: name, Status: OK, Detail: version + ", " + command[0]}
}

// loginPath checks that what is found here is also found at login, when only the shell's start-up files give a PATH.
func loginPath(ctx context.Context, here string, names []string) Check {
	const name = "login PATH"
	atLogin, err := platform.LoginPath(ctx)
	if err != nil {
		return Check{
			name, Warning, err.Error(),
			"make `" + platform.UserShell() + " -l -i -c true` end without waiting for input; until then a revive gets no secrets from it",
		}
	}
	var missed, dirs []string
	for _, sought := range names {
		program, err := platform.FindProgram(sought, here, "")
		if _, later := platform.FindProgram(sought, atLogin, ""); err == nil && later != nil {
			missed = append(missed, sought)
			dirs = append(dirs, filepath.Dir(program))
		}
	}
	if len(missed) > 0 {
		return Check{name, Warning, "this terminal finds " + strings.Join(missed, ", ") + ", but a login does not",
			"add this to your shell's start-up file: export PATH=" + platform.QuoteCommand(
				[]string{platform.JoinPaths(dirs...)},
			) + `:"$PATH"`}
	}
	return Check{Name: name, Status: OK, Detail: platform.UserShell() + " finds all that this terminal does"}
}
