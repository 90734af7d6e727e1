package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/config"
)

const id = "01a2ac61-88a4-75c1-864f-cb9846eba8b0"

func TestOnlyFlagsSurviveFromACommandLine(t *testing.T) {
	for line, want := range map[string]Arguments{
		"claude --model opus hello":           {Flags: []string{"--model", "opus"}, Prompt: "hello"},
		"claude --verbose hello --model=opus": {Flags: []string{"--verbose", "--model=opus"}, Prompt: "hello"},
		"claude --add-dir a b -- hello":       {Flags: []string{"--add-dir", "a", "b"}, Prompt: "hello"},
		"claude --brand-new value":            {Flags: []string{"--brand-new", "value"}},
		"claude -r " + id:                     {Conversation: id, Resume: true},
		"claude --session-id=" + id:           {Conversation: id},
		"claude -c":                           {Unrepeatable: []string{"-c"}},
		"claude -p hello":                     {Headless: true},
		"claude mcp list":                     {Headless: true},
		"codex -p work -i shot.png -m o3 hello": {
			Flags:        []string{"-p", "work", "-m", "o3"},
			OpeningFlags: []string{"-i", "shot.png"},
			Prompt:       "hello",
		},
		"codex --search resume " + id + " hello": {Flags: []string{"--search"}, Conversation: id, Resume: true, Prompt: "hello"},
		"codex resume --last":                    {Unrepeatable: []string{"--last", "resume"}},
		"codex exec hello":                       {Headless: true},
		"gemini -y -i hello":                     {Flags: []string{"-y"}, Prompt: "hello"},
		"gemini --resume latest":                 {Unrepeatable: []string{"resume latest"}},
		"gemini --prompt=hello":                  {Headless: true},
		"opencode web/app --prompt hello -s ses_abc123": {
			Folder:       []string{"web/app"},
			Prompt:       "hello",
			Conversation: "ses_abc123",
			Resume:       true,
		},
		"opencode run hello":             {Headless: true},
		"copilot --yolo -n fix -i hello": {Flags: []string{"--yolo"}, OpeningFlags: []string{"-n", "fix"}, Prompt: "hello"},
		"copilot --resume=" + id:         {Conversation: id, Resume: true},
		"copilot --resume":               {Unrepeatable: []string{"resume"}},
		"copilot svc logs --follow":      {Flags: []string{"--follow"}, Headless: true},
		"copilot -p hello":               {Headless: true},
		"pi -ne -e gate.js hello":        {Flags: []string{"-ne", "-e", "gate.js"}, Prompt: "hello"},
		"pi -r":                          {Unrepeatable: []string{"-r"}},
		"pi --mode rpc":                  {Headless: true},
	} {
		words := strings.Fields(line)
		if got := ParseArguments(builtIn[words[0]], words[1:]); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s:\n got %+v\nwant %+v", line, got, want)
		}
	}
}

func TestChoose(t *testing.T) {
	conf := config.Default()
	conf.Agents = map[string]config.Agent{"codex": {Command: config.Words{"npx", "codex"}}, "mine": {}}
	for request, want := range map[[2]string]string{
		{"", ""}:                          "claude true [claude] []",
		{"", "--model x"}:                 "claude true [claude] [--model x]",
		{"Gemini", ""}:                    "gemini true [gemini] []",
		{"", "/opt/bin/claude --model x"}: "claude true [/opt/bin/claude] [--model x]",
		{"claude", "./wrap.sh a --brief"}: "claude true [./wrap.sh a] [--brief]",
		{"codex", "-m x"}:                 "codex true [npx codex] [-m x]",
		{"", "claude -p hello"}:           "claude false [claude -p hello] []",
		{"", "npm run watch"}:             "npm false [npm run watch] []",
		{"label", "sh -c true"}:           "label false [sh -c true] []",
		{"mine", "--quick"}:               "mine false [mine] [--quick]",
	} {
		spec, _, err := Choose(request[0], strings.Fields(request[1]), conf)
		if got := fmt.Sprint(spec.Name, " ", spec.BuiltIn, spec.Program, spec.Flags); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", request, got, err, want)
		}
	}
}

func TestAResumeNamesItsConversationAndCarriesNoPrompt(t *testing.T) {
	for name, agent := range builtIn {
		command, err := agent.Command(Launch{
			Program:      []string{name},
			Conversation: id,
			Resume:       true,
			Prompt:       "hello",
			Support:      t.TempDir(),
		})
		if err != nil || !slices.Contains(command.Argv, id) || strings.Contains(fmt.Sprint(command.Argv), "hello") {
			t.Errorf("%s: %q, %v", name, command.Argv, err)
		}
	}
}
