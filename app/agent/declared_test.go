package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

func loadConfig(t *testing.T, text string) config.Config {
	t.Helper()
	place := homeWith(t, map[string]string{"config.toml": text})
	conf, warnings, err := config.Load(filepath.Join(place.Env["HOME"], "config.toml"))
	if err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	return conf
}

// resumeOf returns the command that resumes an agent which the user has chosen by name.
func resumeOf(t *testing.T, name string, conf config.Config) string {
	t.Helper()
	spec, _, err := Choose(name, nil, conf)
	if err != nil {
		t.Fatal(err)
	}
	command, err := spec.Agent().Command(Launch{Program: spec.Program, Conversation: id, Resume: true, Support: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(command.Argv, " ")
}

func TestTheManualsUntriedDeclarationsLoadAndResumeById(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "### Untried declarations")
	_, section, _ = strings.Cut(section, "```toml")
	section, _, _ = strings.Cut(section, "```")
	conf := loadConfig(t, section)
	expect.Equal(t, "the declarations", len(conf.Agents), 3)
	for name := range conf.Agents {
		expect.Contains(t, resumeOf(t, name, conf), name+" ", id)
	}
}

func TestADeclarationOutlivesItsAgentsBeingBuiltIn(t *testing.T) {
	const how = "start = ['--begin', '{conversation}']\nresume = ['--again', '{conversation}']\n"
	declared := loadConfig(t, "[agents.pi]\n"+how+"[agents.copilot]\n"+how+"[agents.claude]\n"+how)
	wrapped := loadConfig(t, "[agents.pi]\ncommand = 'wrap'\n[agents.copilot]\ncommand = 'wrap'\n")
	for _, name := range []string{"pi", "copilot"} {
		expect.Equal(t, "as declared", resumeOf(t, name, declared), name+" --again "+id)
		expect.Contains(t, resumeOf(t, name, wrapped), "wrap --", "/"+name)
	}
	expect.Contains(t, resumeOf(t, "claude", declared), "--resume "+id)
}

func TestABuilderFromBeforeItsAgentWasBuiltInKeepsTheLoginsSettings(t *testing.T) {
	login := platform.Environment{"PI_CODING_AGENT_DIR": "/moved"}
	for _, builtIn := range []bool{false, true} {
		env, _ := Spec{Name: "pi", BuiltIn: builtIn, Settings: platform.Environment{"LANG": "C"}}.Environment(login)
		expect.Equal(t, fmt.Sprint("it is taken away, with built in ", builtIn), env["PI_CODING_AGENT_DIR"] == "", builtIn)
	}
}
