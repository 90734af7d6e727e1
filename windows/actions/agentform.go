package actions

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// agentForm is the part of the spawn form that a preset fills: the agent, its model, its mode and its flags.
type agentForm struct {
	Actions
	machine      string
	agent        *widgets.Select
	mode         *widgets.Choice
	model, flags *widgets.Field
	presets      *widgets.Button
	// modes are the chosen agent's, after one that leaves it to the agent.
	modes []agent.Mode
}

// newAgentForm offers the agents that Muster knows, with the workspace's default first.
func (a Actions) newAgentForm(box *widgets.Dialog, home builder.Ref) *agentForm {
	there := a.within(home)
	names := slices.Clone(there.Agents)
	if own := there.Plot(home.Workspace).Setup.Agent; own != "" {
		names = slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == own }), 0, own)
	}
	f := &agentForm{
		Actions: a, machine: home.Machine, agent: widgets.NewSelect(names, min(0, len(names)-1)), mode: box.Choice(),
		model: box.Field("The agent's own", 1), flags: box.Field("For the agent, such as --add-dir ../docs", 1),
	}
	f.presets = widgets.NewButton("Presets", widget.MediumImportance, f.showPresets)
	f.agent.OnChanged = f.offerModes
	f.offerModes()
	return f
}

func (f *agentForm) rows() []widgets.FormRow {
	return []widgets.FormRow{
		{Label: "Agent", Input: widgets.Beside(f.agent, f.presets)},
		{Label: "Model", Input: f.model},
		{Label: "Permissions", Input: f.mode},
		{Label: "Flags", Input: f.flags},
	}
}

func (f *agentForm) offerModes() {
	f.modes = []agent.Mode{{Label: "Its default"}}
	if kind, known := agent.BuiltIn(f.agent.Value()); known {
		f.modes = append(f.modes, kind.Traits().Modes...)
	}
	f.mode.Options = nil
	for _, mode := range f.modes {
		f.mode.Options = append(f.mode.Options, mode.Label)
	}
	f.mode.Select(0)
}

func (f *agentForm) chosen() (config.Preset, error) {
	preset := config.Preset{Agent: f.agent.Value(), Model: trimmed(f.model), Mode: f.modes[f.mode.Selected].Name}
	flags := trimmed(f.flags)
	if flags != "" && (preset.Flags.UnmarshalTOML(flags) != nil || !strings.HasPrefix(flags, "-")) {
		return preset, errors.New("the flags cannot be read; begin them with a dash, check their quotes, and leave out pipes")
	}
	return preset, nil
}

func (f *agentForm) fill(preset config.Preset) {
	if i := slices.IndexFunc(f.agent.Options, func(name string) bool { return strings.EqualFold(name, preset.Agent) }); i >= 0 {
		f.agent.Selected = i
		f.agent.Refresh()
	}
	f.offerModes()
	f.mode.Select(slices.IndexFunc(f.modes, func(mode agent.Mode) bool { return strings.EqualFold(mode.Name, preset.Mode) }))
	f.model.SetText(preset.Model)
	f.flags.SetText(preset.Flags.String())
}

func (f *agentForm) showPresets() {
	run(f.Actions, "Reading the presets", settings.ListPresets.On(f.machine), action.None{}, func(saved settings.Presets) {
		var menu, removals []widgets.Entry
		for _, name := range slices.Sorted(maps.Keys(saved.Presets)) {
			menu = append(menu, widgets.Entry{Label: name, Do: func() { f.fill(saved.Presets[name]) }})
			removals = append(removals, widgets.Entry{Label: "Remove " + name, Do: func() { f.save(name, config.Preset{}) }})
		}
		menu = append(menu, widgets.Entry{}, widgets.Entry{Label: "Save These as a Preset…", Do: f.askName})
		widgets.ShowMenu(f.Canvas(), f.presets.Below(), tidy(append(menu, removals...)))
	})
}

func (f *agentForm) askName() {
	var name *widgets.Field
	box := widgets.NewDialog(f, "Save a preset", "Save", func() {
		preset, err := f.chosen()
		if err != nil {
			f.Bar.Fail(err)
			return
		}
		f.save(strings.Join(strings.Fields(name.Text), "-"), preset)
	})
	box.Width = 420
	name = box.Field("Its name, such as quick-fix", 1)
	box.Require(name)
	box.Open(name, box.Note("It has the agent, the model, the permissions and the flags."), widgets.Inset(0, 6, name))
}

func (f *agentForm) save(name string, preset config.Preset) {
	run(f.Actions, "Saving", settings.SavePreset.On(f.machine), settings.NamedPreset{Name: name, Preset: preset}, nil)
}
