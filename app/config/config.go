// Package config reads the user's config.toml and says where Muster's files are.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// Config is config.toml.
type Config struct {
	// Agent is what `spawn` runs when it is given neither an agent nor a command.
	Agent string `toml:"agent"`
	// User is your name among your teammates. Until it is set, no remote is asked for handoffs.
	User string `toml:"user"`
	// MaxAgeDays is how long after its last activity a builder is still offered.
	MaxAgeDays Days `toml:"max_age_days"`
	// ReviveAtOnce is how many builders may be starting at one time, from 1 to 64.
	ReviveAtOnce Count `toml:"revive_at_once"`
	// ContinueMessage is what an interrupted builder is told to do, after what has happened.
	ContinueMessage string `toml:"continue_message"`
	// KeepConversations keeps a copy of each builder's conversation. Switching it off erases them.
	KeepConversations bool `toml:"keep_conversations"`
	// Checkpoints records each builder's worktree at the end of each turn. Switching it off leaves those that there are.
	Checkpoints bool `toml:"checkpoints"`
	// CheckpointsMB is how many megabytes all checkpoints may take before old ones are thinned out.
	CheckpointsMB Limit `toml:"checkpoints_mb"`
	// StallAfter is the silence after which a working builder counts as stalled.
	StallAfter Duration `toml:"stall_after"`
	// SleepAfter is how long an agent may be idle before the tray puts it to sleep. Without it, none is.
	SleepAfter Duration `toml:"sleep_after"`
	// ContinueAfterLimit has the tray tell a builder to carry on once its usage limit is reset.
	ContinueAfterLimit bool `toml:"continue_after_limit"`
	// ArchitectLimit is how many builders that one architect has spawned may be running.
	ArchitectLimit Limit `toml:"architect_limit"`
	// KeepEnv names further variables to store with a builder, such as `["MYTOOL_*"]`.
	KeepEnv Words `toml:"keep_env"`
	// Adopt makes the tray notice agents that were started by hand.
	Adopt bool `toml:"adopt"`
	// AdoptGrace is how long the tray must outlive such an agent for its end to count as your doing.
	// Raise it if your shutdown is slower.
	AdoptGrace Duration `toml:"adopt_grace"`
	// CodevDir is Codev's folder, if that is not `~/.agent-farm`.
	// The tray does not read your shell's start-up files for `CODEV_AGENT_FARM_DIR`.
	CodevDir string `toml:"codev_dir"`
	// Terminal is the terminal program, with the words that precede its command, such as `["alacritty", "-e"]`.
	// Without it, `$TERMINAL` serves, or one that is detected.
	Terminal Words `toml:"terminal"`
	// Editor is the program that opens files, with the words that precede a path.
	// Without it, `$VISUAL` or `$EDITOR` serves, or one that is detected.
	Editor Words `toml:"editor"`
	// NotifyGates raises a notification when a builder waits for you, fails, crashes or was interrupted.
	NotifyGates bool `toml:"notify_gates"`
	// NotifyTurns raises a notification when a builder finishes a turn.
	NotifyTurns bool `toml:"notify_turns"`
	// NotifyCommand is a program with its arguments, which gets each notification as JSON on its standard input.
	NotifyCommand Words   `toml:"notify_command"`
	History       History `toml:"history"`
	// Agents holds a table for each agent that you declare.
	Agents map[string]Agent `toml:"agents"`
	// Presets holds a table for each set of choices that `spawn --preset` and the spawn form offer.
	Presets map[string]Preset `toml:"presets"`
}

// CheckpointBudget returns what all checkpoints may take, in bytes.
func (c Config) CheckpointBudget() int64 { return int64(c.CheckpointsMB) * 1_000_000 }

// Preset is a set of choices for a spawn.
type Preset struct {
	// Agent, Model and Mode are as the flags of `spawn` with those names.
	Agent string `toml:"agent" json:"agent,omitempty"`
	Model string `toml:"model" json:"model,omitempty"`
	Mode  string `toml:"mode" json:"mode,omitempty"`
	// Flags are further ones for the agent.
	Flags Words `toml:"flags" json:"flags,omitempty"`
}

// Empty reports whether the preset chooses nothing, as one that was removed.
func (p Preset) Empty() bool { return p.Agent+p.Model+p.Mode == "" && len(p.Flags) == 0 }

// SavedPresets returns the presets that choose something, with their names in lower case.
func (c Config) SavedPresets() map[string]Preset {
	saved := map[string]Preset{}
	for name, preset := range c.Presets {
		if !preset.Empty() {
			saved[strings.ToLower(name)] = preset
		}
	}
	return saved
}

// History is how headless runs are kept.
type History struct {
	// Limit is how many runs are kept for each workspace.
	Limit Limit `toml:"limit"`
	// StorePatches keeps each run's patch. Switching it off erases those that are kept, and no line of a diff is stored.
	StorePatches bool `toml:"store_patches"`
}

// Agent declares an agent that Muster does not know by itself.
type Agent struct {
	// Command is the program and its constant arguments. The default is the agent's name.
	Command Words `toml:"command" json:"command,omitempty"`
	// Start and Resume follow Command. {conversation} stands for an id that Muster chooses.
	Start  Words `toml:"start" json:"start,omitempty"`
	Resume Words `toml:"resume" json:"resume,omitempty"`
	// Prompt follows Start when there is an opening prompt, for which {prompt} stands.
	Prompt Words `toml:"prompt" json:"prompt,omitempty"`
	// Reports says that it appends its status to the file that MUSTER_REPORT names.
	Reports bool `toml:"reports" json:"reports,omitempty"`
}

// Default is the configuration with no file.
func Default() Config {
	return Config{
		Agent:             "claude",
		MaxAgeDays:        7,
		ReviveAtOnce:      3,
		ContinueMessage:   "You were interrupted before you finished. Check where you left off, then carry on.",
		Adopt:             true,
		KeepConversations: true,
		Checkpoints:       true,
		CheckpointsMB:     2000,
		ArchitectLimit:    10,
		History:           History{Limit: 50, StorePatches: true},
		NotifyGates:       true,
		AdoptGrace:        Duration(2 * time.Minute),
		StallAfter:        Duration(5 * time.Minute),
	}
}

// Load reads a config file. With an error it still returns the defaults, so
// that a typing mistake hides no builder.
func Load(path string) (config Config, warnings []string, err error) {
	config = Default()
	if warnings, err = decodeFile(path, &config); err != nil {
		return Default(), nil, err
	}
	if strings.TrimSpace(config.ContinueMessage) == "" {
		config.ContinueMessage = Default().ContinueMessage
	}
	for _, name := range slices.Sorted(maps.Keys(config.Agents)) {
		if agent := config.Agents[name]; mentions(agent.Resume, "{conversation}") && !mentions(agent.Start, "{conversation}") {
			warnings = append(warnings,
				fmt.Sprintf("%s: agents.%s resumes a {conversation} that its start never names; add {conversation} to start", path, name))
		}
	}
	return config, warnings, nil
}

// decodeFile reads a TOML file that a person typed into a value, which an absent file leaves as it is.
func decodeFile[T any](path string, value *T) (warnings []string, err error) {
	text, err := ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	meta, err := decodeText(path, text, value)
	if err != nil {
		return nil, err
	}
	return unknownKeys(path, meta.Undecoded(), reflect.TypeFor[T]()), nil
}

func mentions(words Words, placeholder string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, placeholder) })
}

func explainTOML(path string, err error) error {
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		return fmt.Errorf("%s, line %d: %s; correct that line", path, parse.Position.Line, parse.Message)
	}
	// A value of the wrong type: the library's own text names the line.
	return fmt.Errorf("%s, %s; correct that line", path, strings.TrimPrefix(err.Error(), "toml: "))
}
