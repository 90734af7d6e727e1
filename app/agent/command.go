package agent

import (
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// command is an agent that Muster does not know: one declared in config.toml or, with
// an empty declaration, any command at all, which is started again as it was.
type command struct{ declared config.Agent }

func (c command) Traits() Traits {
	takesID := strings.Contains(strings.Join(c.declared.Start, " "), "{conversation}")
	return Traits{Converses: len(c.declared.Resume) > 0, TakesID: takesID, Reports: c.declared.Reports}
}

func (c command) Command(launch Launch) (Command, error) {
	template := c.declared.Start
	if launch.Resume {
		template = c.declared.Resume
	}
	if launch.Prompt != "" && !slices.ContainsFunc(template, namesPrompt) {
		template = slices.Concat(template, c.declared.Prompt)
		if len(c.declared.Prompt) == 0 {
			template = append(template, "{prompt}")
		}
	}
	template, err := FillSecrets(template, launch.Env)
	if err != nil {
		return Command{}, err
	}
	argv := slices.Concat(launch.Program, launch.Flags)
	// One pass, so that a placeholder inside the prompt stays text.
	fill := strings.NewReplacer("{conversation}", launch.Conversation, "{prompt}", launch.Prompt)
	for _, word := range template {
		if launch.Prompt != "" || !namesPrompt(word) {
			argv = append(argv, fill.Replace(word))
		}
	}
	return Command{Argv: argv}, nil
}

func namesPrompt(word string) bool { return strings.Contains(word, "{prompt}") }

// Transcript takes the conversation on trust: only the agent knows where it is.
func (command) Transcript(*Files, Place, string) (time.Time, error) { return time.Time{}, nil }

func (command) Recent(*Files, Place, time.Time) []builder.Conversation { return nil }

func (command) Follow(_ *Files, _ Place, _ Run, reported Progress) Progress { return reported }
