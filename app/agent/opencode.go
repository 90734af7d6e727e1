package agent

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

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// opencode reports through a plugin given for the one launch.
type opencode struct{}

//go:embed opencode_plugin.js
var opencodePlugin []byte

const opencodeConfigVariable = "OPENCODE_CONFIG_CONTENT"

var opencodeGrammar = grammar{
	switches:     strings.Fields(`--print-logs --pure --mdns --auto --mini --no-replay -c --continue --fork`),
	values:       strings.Fields(`--log-level --port --hostname --mdns-domain -m --model --agent --replay-limit`),
	lists:        []string{"--cors"},
	prompt:       []string{"--prompt"},
	resume:       []string{"-s", "--session"},
	unrepeatable: strings.Fields(`-c --continue --fork`),
	headless:     strings.Fields(`-h --help -v --version`),
	subcommands: strings.Fields(`completion acp mcp attach run debug providers auth agent upgrade uninstall serve web
		models stats export import github pr session plugin plug db`),
	takesFolder: true,
}

func (opencode) Traits() Traits {
	// A resume sends the plugin nothing, but the title changes once the conversation is on screen.
	readTitle := func(title string) (Event, bool) {
		return Event{Home: title == "OpenCode"}, title == "OpenCode" || strings.HasPrefix(title, "OC")
	}
	stateFiles := func(files *Files, place Place) []string {
		paths := []string{opencodeHome(place) + "-wal", filepath.Join(opencodeFolder(place), "log", "*")}
		for _, database := range opencodeDatabases(files, place) {
			paths = append(paths, database+"-wal")
		}
		return paths
	}
	return Traits{
		Converses: true, Reports: true, ReadTitle: readTitle, StateFiles: stateFiles, Home: opencodeHome,
		ReadPrompt: readOpencodePrompt, Tested: "1.19.5", grammar: opencodeGrammar,
	}
}

func (opencode) Command(launch Launch) (Command, error) {
	plugin := filepath.Join(launch.Support, "opencode", "muster.js")
	if err := safefile.Ensure(plugin, opencodePlugin); err != nil {
		return Command{}, err
	}
	config, err := withPlugin(launch.Env[opencodeConfigVariable], (&url.URL{Scheme: "file", Path: plugin}).String())
	if err != nil {
		return Command{}, fmt.Errorf("%s is not a JSON object with a list of plugins (%w); correct it", opencodeConfigVariable, err)
	}
	argv := slices.Concat(launch.Program, launch.Flags)
	if launch.Resume {
		argv = append(argv, "--session", launch.Conversation)
	} else if launch.Prompt != "" {
		argv = append(argv, option("--prompt", "--prompt", launch.Prompt)...)
	}
	return Command{Argv: argv, Env: map[string]string{opencodeConfigVariable: config}}, nil
}

// withPlugin adds a plugin to the user's own inline configuration.
func withPlugin(content, plugin string) (string, error) {
	config := map[string]json.RawMessage{}
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(content), "{}")), &config); err != nil || config == nil {
		return "", cmp.Or(err, errors.New("it is null"))
	}
	var plugins []json.RawMessage
	if listed, ok := config["plugin"]; ok {
		if err := json.Unmarshal(listed, &plugins); err != nil {
			return "", err
		}
	}
	ours, _ := json.Marshal(plugin)
	if !slices.ContainsFunc(plugins, func(entry json.RawMessage) bool { return string(entry) == string(ours) }) {
		config["plugin"], _ = json.Marshal(append(plugins, ours))
	}
	merged, err := json.Marshal(config)
	return string(merged), err
}

func (opencode) Transcript(files *Files, place Place, id string) (time.Time, error) {
	reading, err := openOpencode(files, place, id)
	if err != nil {
		return time.Time{}, err
	}
	return time.UnixMilli(reading.session.Time.Updated), nil
}

func (opencode) Follow(_ *Files, _ Place, _ Run, reported Progress) Progress { return reported }

func (opencode) Recent(files *Files, place Place, since time.Time) (recent []builder.Conversation) {
	for _, path := range opencodeDatabases(files, place) {
		more, err := recentInOpencode(files, path, place.Dir, since)
		if err != nil {
			return nil // half a list would make a guess look certain
		}
		recent = append(recent, more...)
	}
	return recent
}

func recentInOpencode(files *Files, path, dir string, since time.Time) (recent []builder.Conversation, err error) {
	db, err := files.database(path)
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
