// Package builtin lists the agents that Muster knows. Importing it registers them.
package builtin

import (
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/claude"
	"github.com/muster-app/muster/app/agent/codex"
	"github.com/muster-app/muster/app/agent/copilot"
	"github.com/muster-app/muster/app/agent/gemini"
	"github.com/muster-app/muster/app/agent/opencode"
	"github.com/muster-app/muster/app/agent/pi"
)

func init() {
	agent.Register("claude", claude.CLI{})
	agent.Register("codex", codex.CLI{})
	agent.Register("copilot", copilot.CLI{})
	agent.Register("gemini", gemini.CLI{})
	agent.Register("opencode", opencode.CLI{})
	agent.Register("pi", pi.CLI{})
}
