// Package settings declares the reading and the editing of config.toml, for the Settings window.
package settings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/handoff"
)

// Kind says how a value is typed and shown.
type Kind string

// The kinds.
const (
	Text   Kind = "text"
	Number Kind = "number"
	Switch Kind = "switch"
)

// Field is one key of config.toml, with its value as a person would type it.
type Field struct {
	Key   string `json:"key"`
	Group string `json:"group"`
	Label string `json:"label"`
	Help  string `json:"help"`
	Kind  Kind   `json:"kind"`
	Value string `json:"value"`
}

// Sheet is the settings that can be edited. The file has a few more.
type Sheet struct {
	Path   string  `json:"path"`
	Fields []Field `json:"fields"`
}

func fieldsOf(conf config.Config) []Field {
	duration := func(d config.Duration) string {
		if d == 0 {
			return ""
		}
		return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(time.Duration(d).String())
	}
	return []Field{
		{"agent", "Builders", "Default agent", strings.Join(agent.BuiltInNames(), ", ") + " or one of your own", Text, conf.Agent},
		{
			"stall_after", "Builders", "Stalled after", "The silence after which a working builder counts as stalled", Text,
			duration(conf.StallAfter),
		},
		{
			"sleep_after", "Builders", "Sleep after", "Such as 30m. An idle agent then frees its memory until its next message", Text,
			duration(conf.SleepAfter),
		},
		{
			"architect_limit", "Builders", "Architect's limit", "How many of its builders one architect may have running", Number,
			fmt.Sprint(conf.ArchitectLimit),
		},
		{"continue_after_limit", "Builders", "Carry on when a usage limit is reset", "", Switch,
			strconv.FormatBool(conf.ContinueAfterLimit)},
		{"checkpoints", "Builders", "Make a checkpoint after each turn", "", Switch, strconv.FormatBool(conf.Checkpoints)},
		{"adopt", "Builders", "Notice agents that I start by hand", "", Switch, strconv.FormatBool(conf.Adopt)},
		{"user", "Handoffs", "My name", "As your teammates write it. Once it is set, remotes are asked for handoffs", Text, conf.User},
		{"terminal", "Programs", "Terminal", "Such as alacritty -e. If empty, it is detected", Text, conf.Terminal.String()},
		{"editor", "Programs", "Editor", "Such as code. If empty, $VISUAL or $EDITOR", Text, conf.Editor.String()},
		{"notify_gates", "Notify me", "When a builder waits, fails or crashes", "", Switch, strconv.FormatBool(conf.NotifyGates)},
		{"notify_turns", "Notify me", "When a builder finishes its turn", "", Switch, strconv.FormatBool(conf.NotifyTurns)},
		{
			"notify_command", "Notify me", "Also run", "A program that gets each notification as JSON, to pass on to a phone", Text,
			conf.NotifyCommand.String(),
		},
		{
			"max_age_days", "Recovery", "Offer for (days)", "How long after its last activity a builder is still offered", Number,
			fmt.Sprint(conf.MaxAgeDays),
		},
		{
			"revive_at_once", "Recovery", "Start at once", "How many builders may be starting at one time", Number,
			fmt.Sprint(conf.ReviveAtOnce),
		},
		{"continue_message", "Recovery", "Continue with", "What an interrupted builder is told to do", Text, conf.ContinueMessage},
		{"keep_conversations", "Recovery", "Keep a copy of each conversation. Switching this off erases the copies", "", Switch,
			strconv.FormatBool(conf.KeepConversations)},
		{"history.limit", "History", "Runs to keep", "For each workspace", Number, fmt.Sprint(conf.History.Limit)},
		{
			"history.store_patches", "History", "Store patches. Switching this off erases those that are stored", "", Switch,
			strconv.FormatBool(conf.History.StorePatches),
		},
	}
}

// Get reads the settings.
var Get = action.Action[action.None, Sheet]{
	Name:        "get-settings",
	Description: "Returns the settings that the Settings window shows.",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, _ action.None) (Sheet, error) {
		return read(host)
	},
}

func read(host *action.Host) (Sheet, error) {
	conf, err := host.Config()
	return Sheet{Path: host.Paths.ConfigFile(), Fields: fieldsOf(conf)}, err
}

// Changes are new values by key. An empty one brings the default back.
type Changes struct {
	Values map[string]string `json:"values"`
}

// Set changes config.toml, all at once or not at all, and keeps its comments.
var Set = action.Action[Changes, Sheet]{
	Name:        "set-settings",
	Description: "Changes settings, whose `values` are named as `get-settings` names them.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, changes Changes) (Sheet, error) {
		if err := rewrite(ctx, host, changes.apply); err != nil {
			return Sheet{}, err
		}
		return read(host)
	},
}

func rewrite(ctx context.Context, host *action.Host, edit func(text string) (string, error)) error {
	unlock, err := safefile.Lock(ctx, host.Paths.Lock("config"))
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := host.Config(); err != nil {
		return err
	}
	defer host.Store.Touch() // the file may be behind a symlink, where nobody watches
	return config.Rewrite(host.Paths.ConfigFile(), edit)
}

func (c Changes) apply(text string) (string, error) {
	fields := fieldsOf(config.Default())
	for _, key := range slices.Sorted(maps.Keys(c.Values)) {
		i := slices.IndexFunc(fields, func(field Field) bool { return field.Key == key })
		if i < 0 {
			return "", fmt.Errorf("%q is not a setting that can be changed here; edit config.toml", key)
		}
		text = config.Set(text, key, fields[i].Kind.literal(strings.TrimSpace(c.Values[key])))
		conf := config.Default()
		_, err := toml.Decode(text, &conf)
		if parse, located := errors.AsType[toml.ParseError](err); located {
			err = errors.New(parse.Message)
		}
		if err == nil && key == "agent" {
			_, _, err = agent.Choose(conf.Agent, nil, conf)
		}
		if err == nil && key == "user" && conf.User != "" {
			_, err = handoff.Name(conf.User)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", fields[i].Label, err)
		}
	}
	return text, nil
}

// literal spells a value in TOML. What is not of its kind goes in quotes, for the key's own check to refuse.
func (k Kind) literal(value string) string {
	number, notNumber := strconv.ParseFloat(value, 64)
	switch {
	case value == "", k == Switch && (value == "true" || value == "false"):
		return value
	case k == Number && notNumber == nil && math.Abs(number) < 1e15:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	quoted, _ := toml.Marshal(value)
	return strings.TrimSpace(string(quoted))
}
