// Package opencode is all that is particular to opencode.
package opencode

import (
	"cmp"
	_ "embed" // for the plugin
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// CLI reports through a plugin given for the one launch.
type CLI struct{}

// The optional interfaces that it offers.
var _ interface {
	agent.Carrier
	agent.Recorder
	headless.Runner
} = CLI{}

//go:embed plugin.js
var opencodePlugin []byte

const opencodeConfigVariable = "OPENCODE_CONFIG_CONTENT"

var opencodeGrammar = agent.Grammar{
	Switches:     strings.Fields(`--print-logs --pure --mdns --auto --mini --no-replay -c --continue --fork`),
	Values:       strings.Fields(`--log-level --port --hostname --mdns-domain -m --model --agent --replay-limit`),
	Lists:        []string{"--cors"},
	Prompt:       []string{"--prompt"},
	Resume:       []string{"-s", "--session"},
	Unrepeatable: strings.Fields(`-c --continue --fork`),
	Headless:     strings.Fields(`-h --help -v --version`),
	Subcommands: strings.Fields(`completion acp mcp attach run debug providers auth agent upgrade uninstall serve web
		models stats export import github pr session plugin plug db`),
	TakesFolder: true,
}

var variables = agent.Variables{
	Settings:    []string{"OPENCODE_*"},
	ForChildren: []string{"OPENCODE", "OPENCODE_PID", "OPENCODE_RUN_ID", "OPENCODE_PROCESS_ROLE", "AGENT"},
}

var modes = []agent.Mode{
	{Name: "plan", Label: "Plan", Flags: []string{"--agent", "plan"}},
	{Name: "auto", Label: "Allow all", Flags: []string{"--auto"}},
}

var loads = []string{".opencode", "opencode.json", "opencode.jsonc", "bunfig.toml", "context.md"}

// Traits implements agent.Agent.
func (CLI) Traits() agent.Traits {
	// A resume sends the plugin nothing, but the title changes once the conversation is on screen.
	readTitle := func(title string) (agent.Event, bool) {
		return agent.Event{Home: title == "OpenCode"}, title == "OpenCode" || strings.HasPrefix(title, "OC")
	}
	stateFiles := func(files *agent.Files, place agent.Place) []string {
		paths := []string{opencodeHome(place) + "-wal", filepath.Join(opencodeFolder(place), "log", "*")}
		for _, database := range opencodeDatabases(files, place) {
			paths = append(paths, database+"-wal")
		}
		return paths
	}
	return agent.Traits{
		Converses: true, Reports: true, ReadTitle: readTitle, StateFiles: stateFiles, Home: opencodeHome,
		OwnSettings: opencodeOwnSettings, ReadPrompt: readOpencodePrompt, Tested: "1.19.5", Grammar: opencodeGrammar,
		ReadMenu: readOpencodeMenu, ModelFlag: "--model", Modes: modes, Variables: variables, Loads: loads,
	}
}

func opencodeOwnSettings(place agent.Place) []string {
	dir := filepath.Join(place.Folder("XDG_CONFIG_HOME", ".config"), "opencode")
	return []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")}
}

// Command implements agent.Agent.
func (CLI) Command(launch agent.Launch) (agent.Command, error) {
	plugin := filepath.Join(launch.Support, "opencode", "muster.js")
	if err := safefile.Ensure(plugin, opencodePlugin); err != nil {
		return agent.Command{}, err
	}
	config, err := withEntry(launch.Env[opencodeConfigVariable], "plugin", (&url.URL{Scheme: "file", Path: plugin}).String())
	if err == nil && launch.Instructions != "" {
		file, writeErr := launch.InstructionsFile("opencode", "muster.md")
		if writeErr != nil {
			return agent.Command{}, writeErr
		}
		config, err = withEntry(config, "instructions", file)
	}
	if err != nil {
		return agent.Command{}, fmt.Errorf("%s is not a JSON object with a list of plugins (%w); correct it", opencodeConfigVariable, err)
	}
	argv := slices.Concat(launch.Program, launch.Flags)
	if launch.Resume {
		argv = append(argv, "--session", launch.Conversation)
	} else if launch.Prompt != "" {
		argv = append(argv, agent.SpellOption("--prompt", "--prompt", launch.Prompt)...)
	}
	return agent.Command{Argv: argv, Env: map[string]string{opencodeConfigVariable: config}}, nil
}

// withEntry adds to a list of the user's own inline configuration.
func withEntry(content, key, entry string) (string, error) {
	config := map[string]json.RawMessage{}
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(content), "{}")), &config); err != nil || config == nil {
		return "", cmp.Or(err, errors.New("it is null"))
	}
	var entries []json.RawMessage
	if listed, ok := config[key]; ok {
		if err := json.Unmarshal(listed, &entries); err != nil {
			return "", err
		}
	}
	ours, _ := json.Marshal(entry)
	if !slices.ContainsFunc(entries, func(other json.RawMessage) bool { return string(other) == string(ours) }) {
		config[key], _ = json.Marshal(append(entries, ours))
	}
	merged, err := json.Marshal(config)
	return string(merged), err
}

// Transcript implements agent.Agent.
func (CLI) Transcript(files *agent.Files, place agent.Place, id string) (time.Time, error) {
	reading, err := openOpencode(files, place, id)
	if err != nil {
		return time.Time{}, err
	}
	return time.UnixMilli(reading.session.Time.Updated), nil
}

// Follow implements agent.Agent.
func (CLI) Follow(_ *agent.Files, _ agent.Place, _ agent.Run, reported agent.Progress) agent.Progress {
	return reported
}

// Recent implements agent.Agent.
func (CLI) Recent(files *agent.Files, place agent.Place, since time.Time) (recent []builder.Conversation) {
	for _, path := range opencodeDatabases(files, place) {
		more, err := recentInOpencode(files, path, place.Dir, since)
		if err != nil {
			return nil // half a list would make a guess look certain
		}
		recent = append(recent, more...)
	}
	return recent
}

func recentInOpencode(files *agent.Files, path, dir string, since time.Time) (recent []builder.Conversation, err error) {
	db, err := files.Database(path)
	if err != nil {
		return nil, err
	}
	// `opencode run` marks its conversations by denying them the tool for questions.
	rows, err := db.Query(`SELECT id, time_updated, title FROM session WHERE directory = ? AND parent_id IS NULL AND time_updated > ?
		AND coalesce(permission, '') NOT LIKE '%"permission":"question","pattern":"*","action":"deny"%'`, dir, since.UnixMilli())
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var conversation builder.Conversation
		var updated int64
		if err := rows.Scan(&conversation.ID, &updated, &conversation.Opening); err != nil {
			return nil, err
		}
		conversation.Updated = time.UnixMilli(updated)
		recent = append(recent, conversation)
	}
	return recent, rows.Err()
}
