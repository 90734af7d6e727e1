package codex

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/platform"
)

func TestAConversationIsGivenTheProviderThatCodexWouldChoose(t *testing.T) {
	home := t.TempDir()
	launch := agent.Launch{Place: agent.Place{Env: platform.Environment{"CODEX_HOME": home}}}
	expect.Equal(t, "with no settings", providerOf(launch), "openai")
	expect.File(t, home+"/config.toml", "\ufeffmodel_provider = 'proxy'\r\n")
	expect.File(t, home+"/work.config.toml", `model_provider = "azure"`)
	for flags, want := range map[string]string{
		"": "proxy", "-p work": "azure", "--profile=absent": "proxy", `-p work -c model_provider="own"`: "own",
		"--config=model_provider=own -c model=x": "own", "--oss --local-provider lmstudio": "lmstudio",
	} {
		launch.Flags = strings.Fields(flags)
		expect.Equal(t, "with "+flags, providerOf(launch), want)
	}
}
