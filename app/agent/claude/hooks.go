package claude

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// claudeHook is a command for the shell or, with Args, a program that Claude starts itself.
type claudeHook struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitzero"`
}

type claudeHookGroup struct {
	Matcher string       `json:"matcher,omitempty"`
	Hooks   []claudeHook `json:"hooks"`
}

// claudeHookFlags hands over the hooks as settings. Claude reads only one
// --settings, so beside the user's own they go as a plugin.
func claudeHookFlags(launch agent.Launch) ([]string, error) {
	plugin := filepath.Join(launch.Support, "claude")
	hooks := filepath.Join(plugin, "hooks", "hooks.json")
	if err := safefile.Ensure(hooks, claudeHooks(afterTool(filepath.Join(plugin, "after-tool")))); err != nil {
		return nil, err
	}
	if !agent.HasFlag(launch.Flags, "--settings") {
		return []string{"--settings", hooks}, nil
	}
	manifest := filepath.Join(plugin, ".claude-plugin", "plugin.json")
	return []string{"--plugin-dir", plugin}, safefile.Ensure(manifest, []byte(`{"name":"muster"}`))
}

func claudeHooks(afterTool claudeHook) []byte {
	report := func(state builder.Status, matcher string) []claudeHookGroup {
		hook := throughShell(reporter(state) + transcriptReporter)
		asked := `"$` + agent.ReportVariable + agent.Asked + `"`
		if state == builder.Waiting {
			// The call is noted first, so that it is there for whoever reads the report.
			hook.Command = `event=$(cat); { umask 077; printf '%s %s\n' "$(date +%s)-$$" "$event" >> ` + asked + `; } 2>/dev/null; ` +
				`printf '%s\n' "$event" | ` + hook.Command
		} else {
			hook.Command += `; [ ! -e ` + asked + ` ] || rm -f ` + asked
		}
		if state == builder.Idle {
			hook.Command += `; /bin/sh "$` + agent.ReportVariable + agent.AfterTurn + `" 2>/dev/null || true`
		}
		return []claudeHookGroup{{Matcher: matcher, Hooks: []claudeHook{hook}}}
	}
	rests := claudeHook{
		Type:    "command",
		Command: `echo ` + strings.TrimSpace(agent.RestsLine) + ` >> "$` + agent.ReportVariable + `" || true`,
	}
	content, _ := json.Marshal(map[string]map[string][]claudeHookGroup{"hooks": {
		// Not "compact", which can come in the middle of a turn.
		"SessionStart":      report(builder.Idle, "startup|resume|clear|fork"),
		"UserPromptSubmit":  report(builder.Working, ""),
		"PostToolUse":       {{Hooks: []claudeHook{afterTool}}},
		"PermissionRequest": report(builder.Waiting, ""),
		"Stop":              report(builder.Idle, ""),
		"StopFailure":       report(builder.Idle, ""),
		// Esc fires no hook, and at a shutdown Claude takes away the file that says so.
		"Notification": {{Matcher: "idle_prompt", Hooks: []claudeHook{rests}}},
	}})
	return content
}

// reporter is an awk program that appends a state to the report, unless that line is in its variable "last".
// Only the id is taken from the event, whose other fields hold the user's text. A shell does the
// writing, since awk would fail on a full disk, and Claude shows a hook's failure to the model.
// A shell that cannot open the report reads its input all the same, or awk could die of a broken pipe.
func reporter(state builder.Status) string {
	return `BEGIN { append = "while IFS= read -r line; do printf '%s\\n' \"$line\"; done >> \"$` + agent.ReportVariable + `\"" }
BEGIN { append = append " || while read -r line; do :; done" }
!done && match($0, /"session_id" *: *"[^"]*"/) {
	split(substr($0, RSTART, RLENGTH), part, "\""); line = "` + string(state) + ` " part[4]; done = 1
	if (line != last) print line | append
}
`
}

// transcriptReporter follows reporter. It passes the transcript's path on as the JSON string that it is, unless the report has it.
const transcriptReporter = `!named && match($0, /"transcript_path" *: *"([^"\\]|\\.)*"/) {
	line = substr($0, RSTART, RLENGTH); sub(/^"transcript_path" *: */, "transcript ", line); named = 1
	while ((getline earlier < ENVIRON["` + agent.ReportVariable + `"]) > 0) if (earlier ~ /^transcript /) known = earlier
	if (line != known) print line | append
}
`

func throughShell(program string) claudeHook {
	return claudeHook{Type: "command", Command: platform.QuoteCommand([]string{"awk", program}) + " || true"}
}

// afterTool is the hook that runs every few seconds in a busy agent. It repeats no line, which would wake
// the tray, and where it can it is a script at path, which halves its cost by needing no shell.
func afterTool(path string) claudeHook {
	const awk = "/usr/bin/awk"
	program := `BEGIN { while ((getline line < ENVIRON["` + agent.ReportVariable + `"]) > 0) last = line }` + "\n" +
		reporter(builder.Working)
	// Before 2.1.139 Claude gives the path to a shell all the same.
	needsQuotes, _ := regexp.MatchString(`[^\w/.-]`, path)
	if needsQuotes || !canRun(awk) ||
		safefile.Ensure(path, []byte("#!"+awk+" -f\n"+program)) != nil || os.Chmod(path, 0o700) != nil || !canRun(path) {
		return throughShell(program)
	}
	return claudeHook{Type: "command", Command: path, Args: []string{}}
}

// canRun is also false on a disk that is mounted noexec.
func canRun(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
