package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/gh"
)

// withPreset fills in what the request leaves open from the preset that it names.
func (r SpawnRequest) withPreset(conf config.Config) (SpawnRequest, error) {
	if r.Preset == "" {
		return r, nil
	}
	preset := conf.SavedPresets()[strings.ToLower(r.Preset)]
	if preset.Empty() {
		return r, fmt.Errorf("there is no preset named %q; config.toml has %s", r.Preset,
			cmp.Or(strings.Join(slices.Sorted(maps.Keys(conf.SavedPresets())), ", "), "none under [presets]"))
	}
	r.Agent = cmp.Or(r.Agent, preset.Agent)
	r.Model = cmp.Or(r.Model, preset.Model)
	r.Mode = cmp.Or(r.Mode, preset.Mode)
	if len(r.Command) == 0 || strings.HasPrefix(r.Command[0], "-") {
		r.Command = slices.Concat(preset.Flags, r.Command)
	} else {
		r.Command = slices.Concat(r.Command, preset.Flags)
	}
	return r, nil
}

// addChoices adds the flags for a model and a permission mode.
func (r SpawnRequest) addChoices(spec *agent.Spec) error {
	traits := spec.Agent().Traits()
	if r.Model+r.Mode != "" && traits.ModelFlag == "" {
		return fmt.Errorf("%s is no built-in agent, so give its model and its mode as its own flags, after --", spec.Name)
	}
	if r.Model != "" {
		spec.Flags = append(spec.Flags, agent.SpellOption(traits.ModelFlag, traits.ModelFlag, r.Model)...)
	}
	if r.Mode == "" {
		return nil
	}
	var names []string
	for _, mode := range traits.Modes {
		if strings.EqualFold(mode.Name, r.Mode) {
			spec.Flags = append(spec.Flags, mode.Flags...)
			return nil
		}
		names = append(names, mode.Name)
	}
	return fmt.Errorf("%s has no mode %q; choose one of %s", spec.Name, r.Mode, strings.Join(names, ", "))
}

// withIssue takes the title and the task that the request lacks from its issue. Without gh, the builder starts all the same.
func (r SpawnRequest) withIssue(ctx context.Context, dir string, takesPrompt bool) (_ SpawnRequest, warnings []string) {
	number, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(r.Issue), "#"), 10, 64)
	if err != nil || r.Title != "" && !takesPrompt {
		return r, nil
	}
	forge, err := gh.Find(ctx, dir)
	var issue gh.Issue
	if err == nil {
		issue, err = forge.Issue(ctx, number)
	}
	if err != nil && takesPrompt {
		return r, []string{fmt.Sprintf("issue #%d could not be read (%v), so it has no task; send it one", number, err)}
	}
	r.Title = cmp.Or(r.Title, issue.Title)
	if takesPrompt {
		// The page does not show a comment, so the user who chose this issue has not read it.
		body := regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllString(issue.Body, "")
		task := fmt.Sprintf("Work on issue #%d: %s\n%s\n\n%s", number, issue.Title, issue.URL, strings.TrimSpace(body))
		r.Prompt = builder.Shorten(builder.Printable(strings.TrimSpace(task)), MaxText/4)
	}
	return r, nil
}
