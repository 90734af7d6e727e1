package agent

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// Direnv is what direnv had loaded where a builder was spawned. No value is stored.
type Direnv struct {
	Dir   string   `json:"dir"`
	Names []string `json:"names"`
}

// direnvOf reads direnv's own note of what it has changed, which is JSON, compressed and then encoded.
func direnvOf(env platform.Environment) *Direnv {
	packed, err := base64.URLEncoding.DecodeString(env["DIRENV_DIFF"])
	if err != nil {
		return nil
	}
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	var diff struct {
		Now map[string]string `json:"n"`
	}
	if json.NewDecoder(io.LimitReader(reader, 8<<20)).Decode(&diff) != nil {
		return nil
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(diff.Now)), func(name string) bool { return strings.HasPrefix(name, "DIRENV_") })
	return &Direnv{Dir: strings.TrimPrefix(env["DIRENV_DIR"], "-"), Names: names}
}

// Load returns an environment with what direnv gives it in that folder. It gives nothing unless the user still allows the folder.
func (d *Direnv) Load(ctx context.Context, env platform.Environment) platform.Environment {
	if d == nil {
		return env
	}
	program, err := platform.FindProgram("direnv", env["PATH"], d.Dir)
	if err != nil {
		return env
	}
	ctx, over := slow.Wait(ctx, "direnv")
	defer over()
	// What it has not given is named by Missing.
	output, _, _ := system.Capture(ctx, system.Command{Argv: []string{program, "export", "json"}, Dir: d.Dir, Env: env})
	var changes map[string]*string
	_ = json.Unmarshal([]byte(output), &changes)
	env = maps.Clone(env)
	for name, value := range changes {
		if value == nil {
			delete(env, name)
		} else {
			env[name] = *value
		}
	}
	return env
}

// Missing returns the variables that direnv gave at the spawn, and that an environment lacks.
func (d *Direnv) Missing(env platform.Environment) []string {
	if d == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Names), func(name string) bool {
		_, present := env[name]
		return present
	})
}
