package settings

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// Presets are the saved choices for a spawn, by name.
type Presets struct {
	Presets map[string]config.Preset `json:"presets"`
}

// NamedPreset is one of them.
type NamedPreset struct {
	Name string `json:"name"`
	config.Preset
}

// ListPresets reads the presets.
var ListPresets = action.Action[action.None, Presets]{
	Name:        "presets",
	Description: "Returns the presets for a spawn that config.toml has.",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, _ action.None) (Presets, error) {
		conf, err := host.Config()
		return Presets{Presets: conf.SavedPresets()}, err
	},
}

// SavePreset writes a preset to config.toml.
var SavePreset = action.Action[NamedPreset, action.None]{
	Name:        "save-preset",
	Description: "Saves a preset in config.toml, in place of any with its name. One with nothing but a name is removed.",
	Check: func(_ builder.Snapshot, preset NamedPreset) error {
		if plain, _ := regexp.MatchString(`^[\w-]{1,40}$`, preset.Name); !plain {
			return fmt.Errorf("%q cannot name a preset; use letters, digits and dashes, such as quick-fix", preset.Name)
		}
		return nil
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, preset NamedPreset) (action.None, error) {
		return action.None{}, rewrite(ctx, host, preset.apply)
	},
}

func (p NamedPreset) apply(text string) (string, error) {
	table := "presets." + strings.ToLower(p.Name) + "."
	text = config.Set(text, table+"agent", Text.literal(p.Agent))
	text = config.Set(text, table+"model", Text.literal(p.Model))
	text = config.Set(text, table+"mode", Text.literal(p.Mode))
	text = config.Set(text, table+"flags", Text.literal(p.Flags.String()))
	if _, err := toml.Decode(text, new(config.Config)); err != nil {
		return "", fmt.Errorf("the preset cannot be saved beside the way that config.toml spells its others; add it there by hand: %w", err)
	}
	return text, nil
}
