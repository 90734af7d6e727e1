// Package agent knows each agent CLI: how to start and resume it, what it
// reports, and where it keeps its conversations.
package agent

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// Agent is one kind of program that a builder can run.
type Agent interface {
	// Traits returns what is constant about the agent.
	Traits() Traits
	// Command returns what to run for a launch.
	Command(Launch) (Command, error)
	// Transcript returns when a conversation was last written, or ErrNoConversation.
	Transcript(files *Files, place Place, id string) (time.Time, error)
	// Follow corrects what was reported with what the agent's own files say.
	Follow(files *Files, place Place, run Run, reported Progress) Progress
	// Recent returns the interactive conversations of a folder that were written since a time.
	Recent(files *Files, place Place, since time.Time) []builder.Conversation
}

// Traits are an agent's constants.
type Traits struct {
	// Converses is false for a plain command, which has no conversation to lose.
	Converses bool
	// TakesID is true where Muster chooses a new conversation's id.
	TakesID bool
	// Reports is true where the agent says when it is up, and in which conversation.
	Reports bool
	// ReportsPartly is true where it is up while it still shows the dialogs of its start, and where only its transcript says
	// that a turn has failed or was called off. Muster then watches its screen until its first turn, and its transcript in each.
	ReportsPartly bool
	// ReadTitle, if set, reads a report from the terminal title's letters, digits and dashes.
	ReadTitle func(title string) (Event, bool)
	// StatusFile, if set, names a file in which a running agent keeps its status.
	StatusFile func(Place, Run) string

	// StateFiles, if set, names the files that change when the agent starts or changes its conversation.
	StateFiles func(*Files, Place) []string
	// Home, if set, returns where the agent keeps its conversations.
	Home func(Place) string
	// ReadPrompt, if set, finds the box in which the user types.
	ReadPrompt func(Screen) Prompt
	// ReadMenu, if set, finds the dialog that the agent shows in place of that box.
	ReadMenu func(Screen) Menu
	// IsProgram, if set, reports whether a path is the agent's program though its file has another name.
	IsProgram func(path string) bool
	// Sessions, if set, returns the processes that say themselves which conversation they are in.
	Sessions func(*Files, Place) []Session
	// LockOf, if set, returns the conversation whose lock a file is, or "". Such an agent holds each that it has open.
	LockOf func(path string) string
	// FindTranscript is set where a conversation can go on in another file, and returns the one that is written now.
	FindTranscript func(files *Files, place Place, id string) string
	// OwnSettings returns the files, present or not, in which the user gives it hooks and servers without committing them.
	OwnSettings func(Place) []string
	// TrustVariable, if set, makes it trust its folder.
	TrustVariable string
	// AttachesMentions is true where an @ before a file's name sends that file to the model, even in pasted text, unless it is escaped.
	AttachesMentions bool
	// CompletesMentions is true where Enter, right after a word that begins with @ or #, completes that word and sends nothing.
	CompletesMentions bool
	// HidesArguments is true where it writes its name over its command line, so that its process does not say how it was started.
	HidesArguments bool
	// YieldsName is true where users may have declared or run it before it was built in. A declaration of how to start it then holds.
	YieldsName bool
	// Timers are the tools with which it has itself called again later.
	Timers []Timer
	// Tested is the release that Muster's tests run.
	Tested string

	// ModelFlag chooses its model, and Modes are the ways in which it can be told what it may do unasked.
	ModelFlag string
	Modes     []Mode

	Variables Variables
	// Loads are the names of the files and folders that it loads from a project just because they are there, in lower case.
	// A name may begin with that of its folder.
	Loads   []string
	Grammar Grammar
}

// Mode is one of an agent's permission modes, under the agent's own name for it.
type Mode struct {
	Name, Label string
	Flags       []string
}

// Variables are patterns for the names of an agent's environment variables.
type Variables struct {
	// Settings steer it, and so are stored with a builder unless they hold a secret.
	Settings []string
	// ForChildren are what it sets for its commands. A builder that one of those spawns must not inherit them.
	ForChildren []string
	// Mark, if set, is one of those that its launcher does not set.
	Mark string
}

// Session is a running agent's own word on where it is. Conversation is empty if it has left that to another process.
type Session struct {
	PID          int
	Conversation string
}

// ErrNoConversation says that an agent could not resume a conversation.
var ErrNoConversation = errors.New("no conversation to resume")

// Place is where an agent works, and the settings that tell where its files are.
type Place struct {
	Dir       string
	Workspace string
	Env       platform.Environment
	// Home and Transcript, if set, are as the running agent had them, which a wrapper may have changed from what Env says.
	Home, Transcript string
}

// Folder returns the folder that a variable names, or else the usual one under HOME.
func (p Place) Folder(variable, usual string) string {
	dir := cmp.Or(p.Env[variable], filepath.Join(p.Env["HOME"], usual))
	if !filepath.IsAbs(dir) {
		return filepath.Join(p.Dir, dir)
	}
	return dir
}

// Run is one life of an agent.
type Run struct {
	Process platform.Process
	Started time.Time
	// Conversation is the id that it was started with.
	Conversation string
}

// Launch is one start of an agent.
type Launch struct {
	Place
	Program, Flags []string
	Conversation   string
	// Resume is true where Conversation exists already.
	Resume bool
	// Prompt opens a new conversation. A resume never carries one: opencode drops
	// it, and Gemini answers it with a broken file that later deletes the conversation.
	Prompt string
	// Instructions, if set, are added to the agent's own for this launch, and to the user's.
	Instructions string
	// Support is a folder for the hooks and plugins that the agent is handed.
	Support string
}

// Command is a process to start.
type Command struct {
	Argv []string
	// Env is added to the launch's environment.
	Env platform.Environment
}

// builtIn is filled by the package builtin before main begins, and never changes afterwards.
var builtIn = map[string]Agent{}

// Register makes an agent built in, under the name of its program.
func Register(name string, agent Agent) {
	builtIn[name] = agent
	traits := agent.Traits()
	loaded = append(loaded, traits.Loads...)
	if traits.YieldsName {
		laterVariables = append(laterVariables, traits.Variables.Settings...)
	} else {
		agentVariables = append(agentVariables, traits.Variables.Settings...)
	}
	callerVariables = append(callerVariables, traits.Variables.ForChildren...)
}

// loaded are the Loads of all built-in agents.
var loaded []string

// Loads reports whether some built-in agent loads a project's file or folder of this name, given in lower case.
func Loads(name string) bool { return slices.Contains(loaded, name) }

// LoadsFrom reports whether some built-in agent loads a part of a folder of this name.
func LoadsFrom(folder string) bool {
	return slices.ContainsFunc(loaded, func(name string) bool { return strings.HasPrefix(name, folder+"/") })
}

// BuiltInNames returns the built-in agents' names, sorted.
func BuiltInNames() []string { return slices.Sorted(maps.Keys(builtIn)) }

// BuiltIn returns the agent that Muster knows by this name.
func BuiltIn(name string) (Agent, bool) {
	agent, ok := builtIn[name]
	return agent, ok
}

// Configured is BuiltIn for a new builder: it finds none where the user's own declaration has the name.
func Configured(name string, conf config.Config) (Agent, bool) {
	agent, ok := builtIn[name]
	declared := conf.Agents[name]
	saysHow := len(declared.Start)+len(declared.Resume)+len(declared.Prompt) > 0 || declared.Reports
	if !ok || saysHow && agent.Traits().YieldsName {
		return nil, false
	}
	return agent, true
}

// SpellOption spells a flag and its value so that a value with a leading dash stays a value.
func SpellOption(flag, longFlag, value string) []string {
	if strings.HasPrefix(value, "-") {
		return []string{longFlag + "=" + value}
	}
	return []string{flag, value}
}
