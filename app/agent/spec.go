package agent

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// Spec is all that is needed to start a builder's agent again.
type Spec struct {
	Name string `json:"name"`
	// BuiltIn is true where Name is an agent that Muster knows.
	BuiltIn bool `json:"builtIn,omitempty"`
	// Declared is a copy of the declaration, so that the builder outlives it.
	Declared *config.Agent `json:"declared,omitempty"`
	Program  []string      `json:"program"`
	Flags    []string      `json:"flags,omitempty"`
	// Settings are the stored variables. Of Secrets, only the names are stored.
	Settings platform.Environment `json:"settings,omitempty"`
	Secrets  []string             `json:"secrets,omitempty"`
	// Checks recognise the secrets that the builder began with, so that a handoff can take them out of its texts.
	Checks []Check `json:"checks,omitempty"`
	// Direnv is set where direnv had loaded a folder's variables.
	Direnv *Direnv `json:"direnv,omitempty"`
}

// Agent returns the spec's kind of agent.
func (s Spec) Agent() Agent {
	if agent, known := builtIn[s.Name]; known && s.BuiltIn {
		return agent
	}
	if s.Declared != nil {
		return command{declared: *s.Declared}
	}
	return command{}
}

// Filled returns the spec with its command's secrets taken from an environment.
func (s Spec) Filled(env platform.Environment) (_ Spec, err error) {
	if s.Program, err = FillSecrets(s.Program, env); err != nil {
		return s, err
	}
	s.Flags, err = FillSecrets(s.Flags, env)
	return s, err
}

// Names returns the agents that can be chosen by name, with the default first.
func Names(conf config.Config) []string {
	names := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(builtIn)), maps.Keys(conf.Agents)))))
	if i := slices.Index(names, conf.Agent); i > 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, conf.Agent)
	}
	return names
}

// Choose works out what the user asked to run from --agent and the words after
// "--", which are a whole command or, if they begin with a dash, an agent's flags.
func Choose(name string, words []string, conf config.Config) (Spec, Arguments, error) {
	program := words
	flags := []string(nil)
	if len(words) == 0 || isFlag(words[0]) {
		name = cmp.Or(name, conf.Agent)
		program = nil
		flags = words
	}
	if name == "" && len(program) == 0 {
		return Spec{}, Arguments{}, errors.New("there is nothing to run; give --agent, or a command after --")
	}
	name = cmp.Or(name, firstBase(program))
	declared, isDeclared := conf.Agents[name]
	if _, known := builtIn[strings.ToLower(name)]; known && !isDeclared {
		name = strings.ToLower(name)
	}
	agent, isBuiltIn := Configured(name, conf)
	switch {
	case len(program) == 0 && !isBuiltIn && !isDeclared:
		return Spec{}, Arguments{}, fmt.Errorf(
			"%q is not a known agent; choose one of %s, declare it in config.toml, or give a command after --", name,
			strings.Join(Names(conf), ", "),
		)
	case len(program) == 0 && len(declared.Command) > 0:
		program = declared.Command
	case len(program) == 0:
		program = []string{name}
	}
	if isBuiltIn {
		return chooseBuiltIn(name, agent, slices.Concat(program, flags))
	}
	spec := Spec{Name: name, Program: program, Flags: flags}
	if isDeclared {
		spec.Declared = &declared
	}
	return spec, Arguments{}, nil
}

func chooseBuiltIn(name string, agent Agent, words []string) (Spec, Arguments, error) {
	// A wrapper, such as npx, may stand before the agent's own program.
	length := 1 + slices.IndexFunc(words, func(word string) bool { return filepath.Base(word) == name })
	if length == 0 {
		length = len(words)
		if firstFlag := slices.IndexFunc(words, isFlag); firstFlag > 0 {
			length = firstFlag
		}
	}
	parsed := ParseArguments(agent, words[length:])
	switch {
	case parsed.Headless:
		return Spec{Name: name, Program: words}, Arguments{}, nil
	case len(parsed.Unrepeatable) > 0:
		return Spec{}, parsed, fmt.Errorf(
			"%s's %q would mean something else after a restart; leave it out, or name a conversation by its id", name,
			parsed.Unrepeatable[0],
		)
	case parsed.Conversation != "" && !ValidID(parsed.Conversation):
		return Spec{}, parsed, fmt.Errorf("%q is not a conversation id; leave it out, and Muster chooses one", parsed.Conversation)
	}
	return Spec{Name: name, BuiltIn: true, Program: words[:length], Flags: slices.Concat(parsed.Folder, parsed.Flags)}, parsed, nil
}

// Shadowed words the warning that the user's shell has an alias or a function with an agent's name.
func Shadowed(name string) string {
	return fmt.Sprintf("your shell has an alias or a function named %s, which builders do not use; "+
		"put what it adds in `command` under [agents.%[1]s] in config.toml", name)
}

func firstBase(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return filepath.Base(words[0])
}
