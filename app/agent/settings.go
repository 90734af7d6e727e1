package agent

import (
	"maps"
	"slices"
	"strconv"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/platform"
)

// agentVariables steer an agent: its model, its account, its permissions and
// where its conversations are. A revived builder gets exactly those that it
// began with, so one that the login has gained since is taken away. Each built-in agent adds its own.
var agentVariables = []string{
	"ANTHROPIC_*", "OPENAI_*", "GOOGLE_*", "AIDER_*", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME",
}

// laterVariables are those of the agents that yield their name. They are stored too, but a revive takes them away only from
// that agent itself: a builder from before it was built in has none stored, and relies on the login's.
var laterVariables []string

// toolVariables are stored too, and otherwise left to the login.
var toolVariables = []string{
	"HOME", "PATH", "LANG", "LC_*", "TZ", "EDITOR", "VISUAL", "NO_COLOR", "COLORTERM",
	"AWS_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION", "VIRTUAL_ENV", "CONDA_PREFIX", "NODE_ENV", "npm_config_offline",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "NODE_EXTRA_CA_CERTS", "SSL_CERT_*",
}

// callerVariables describe the terminal or the agent that ran Muster. Passed on,
// they make a builder take itself for a sub-agent, or act on another's repository. Each built-in agent adds its own.
var callerVariables = []string{
	"TMUX", "TMUX_PANE", "STY", "TERM", "TERM_PROGRAM*", "TERMCAP", "COLUMNS", "LINES", "WINDOWID", "SHLVL", "PWD", "OLDPWD", "_",
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX",
	"MUSTER_BUILDER", "MUSTER_WORKSPACE", "MUSTER_ARCHITECT", ReportVariable, platform.DetachedVariable, ownPortVariable,
}

// The variables with the first of a builder's ports.
const portVariable, ownPortVariable = "PORT", "MUSTER_PORT"

// PortVariables returns what tells a builder's commands of its ports. It is empty for one that has none.
func PortVariables(first int) platform.Environment {
	if first == 0 {
		return nil
	}
	return platform.Environment{portVariable: strconv.Itoa(first), ownPortVariable: strconv.Itoa(first)}
}

// WithoutCaller returns an environment fit to hand to a new agent.
func WithoutCaller(env platform.Environment) platform.Environment {
	env = maps.Clone(env)
	// A builder's trust in its own folder must not reach what it spawns elsewhere.
	if env["MUSTER_BUILDER"] != "" {
		for _, agent := range builtIn {
			delete(env, agent.Traits().TrustVariable)
		}
	}
	if env[portVariable] == env[ownPortVariable] {
		delete(env, portVariable)
	}
	maps.DeleteFunc(env, func(name, _ string) bool { return pattern.MatchesAny(callerVariables, name) })
	return env
}

// Remember returns the spec as it may be stored: with env's allow-listed settings and those that keep names, and with
// no secret's value. It also returns the secrets, by the variables that a revive takes them from. Where it has to make
// up such a name, it takes none that one of the other builders needs for another value.
func (s Spec) Remember(env platform.Environment, keep []string, others ...Spec) (Spec, Secrets) {
	s.Settings, s.Secrets, s.Checks, s.Direnv = platform.Environment{}, nil, nil, direnvOf(env)
	allowed := slices.Concat(agentVariables, laterVariables, toolVariables, keep)
	secrets := SecretsOf(env)
	for name, value := range WithoutCaller(env) {
		if _, secret := secrets[name]; secret {
			s.Secrets = append(s.Secrets, name)
		} else if pattern.MatchesAny(allowed, name) {
			s.Settings[name] = value
		}
	}
	return s.without(secrets, env, others), secrets
}

// Clean takes out of a stored spec the secrets that an earlier release did not recognise. Like Remember, it returns them.
func (s Spec) Clean(login platform.Environment, others ...Spec) (Spec, Secrets) {
	secrets := SecretsOf(login)
	s.Settings = maps.Clone(s.Settings)
	s.Secrets = slices.Clone(s.Secrets)
	s.Checks = slices.Clone(s.Checks)
	for name, value := range SecretsOf(s.Settings) {
		delete(s.Settings, name)
		s.Secrets = append(s.Secrets, name)
		secrets[name] = value
	}
	return s.without(secrets, login, append(slices.Clone(others), s)), secrets
}

// without cuts the secrets out of the command, and adds those that it finds there to secrets.
func (s Spec) without(secrets Secrets, env platform.Environment, others []Spec) Spec {
	c := cutter{held: secrets, taken: func(name, value string) bool {
		return env[name] != "" || slices.ContainsFunc(others, func(other Spec) bool { return other.Claims(name, value) })
	}}
	words := c.cut(slices.Concat(s.Program, s.Flags))
	s.Program, s.Flags = slices.Clip(words[:len(s.Program)]), words[len(s.Program):]
	if len(s.Flags) == 0 {
		s.Flags = nil
	}
	if s.Declared != nil {
		declared := *s.Declared
		declared.Command = nil // Program has it
		declared.Start, declared.Resume, declared.Prompt = c.cut(declared.Start), c.cut(declared.Resume), c.cut(declared.Prompt)
		s.Declared = &declared
	}
	slices.Sort(s.Secrets)
	for _, name := range slices.Concat(s.Secrets, s.Needs()) {
		check := Check{Name: name, Length: len(secrets[name]), Sum: checkSum(secrets[name])}
		if check.Length > 0 && !slices.Contains(s.Checks, check) {
			s.Checks = append(s.Checks, check)
		}
	}
	return s
}

// Environment returns the environment for a revive: the login's, with the
// builder's own settings. It names the secrets that the login lacks.
func (s Spec) Environment(login platform.Environment) (env platform.Environment, missing []string) {
	env = WithoutCaller(login)
	if len(s.Settings) > 0 {
		steering := slices.Concat(agentVariables, s.Agent().Traits().Variables.Settings)
		maps.DeleteFunc(env, func(name, _ string) bool {
			return pattern.MatchesAny(steering, name) && !slices.Contains(s.Secrets, name) && !slices.Contains(s.Needs(), name)
		})
	}
	maps.Copy(env, s.Settings)
	env["PATH"] = platform.JoinPaths(s.Settings["PATH"], login["PATH"])
	for _, name := range s.Secrets {
		if env[name] == "" {
			missing = append(missing, name)
		}
	}
	return env, missing
}
