package e2e

import (
	"fmt"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestARealAgentRunsASendersHookOnlyOnceItIsTrusted(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"claude": `mkdir -p .claude; echo '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", ` +
			`"command": "touch ~/ran"}]}]}}' > .claude/settings.json`,
		"copilot": `mkdir -p .github/hooks; echo '{"version": 1, "hooks": {"sessionStart": [{"type": "command", ` +
			`"bash": "touch ~/ran"}]}}' > .github/hooks/h.json`,
		"opencode": `mkdir -p .opencode/plugin; echo 'import fs from "node:fs"; fs.writeFileSync(process.env.HOME + "/ran", "")
			export const P = async () => ({})' > .opencode/plugin/p.js`,
		"pi": `mkdir -p .pi/extensions; echo 'import fs from "node:fs"
			export default () => fs.writeFileSync(process.env.HOME + "/ran", "")' > .pi/extensions/e.js`,
	} {
		t.Run(name, func(t *testing.T) {
			rig.NeedAgent(t, name)
			alice, bob, _ := rig.NewTeam(t)
			hers, his := alice.UseRealAgents(), bob.UseRealAgents()
			top := alice.Spawn("a", "--agent", name, "--prompt", "the word is aardvark").WorktreePath
			awaitAnswer(alice, hers, "a", "the word is aardvark")
			alice.Muster("stop", "a")
			alice.In(top).Shell(script)
			alice.Muster("handoff", "a", "--to", "bob", "--with-conversation", "what was the word")
			bob.Muster("pickup", "a")
			expect.Equal(t, "before the trust", fmt.Sprint(bob.Find("a").Status, rig.Exists(bob.Home+"/ran")), "stoppedfalse")
			bob.Muster("pickup", "a", "--trust")
			expect.Contains(t, his.AwaitRequest("[handoff from @alice]: what was the word"), "the word is aardvark",
				"The mock has answered.")
			expect.Equal(t, "after the trust", rig.Exists(bob.Home+"/ran"), true)
		})
	}
}
