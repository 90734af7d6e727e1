// Package service has `muster serve` run on a machine that nobody logs in to.
package service

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// Setting says whether the user's service runs.
type Setting struct {
	Enabled bool `json:"enabled"`
}

// Outcome is the setting afterwards, with what the user should know.
type Outcome struct {
	Setting
	Warnings []string `json:"warnings,omitempty"`
}

// Set starts the service, now and at every boot, or ends it. Builders are not touched.
var Set = action.Action[Setting, Outcome]{
	Name:        "set-service",
	Description: "Switches on or off the service that runs `muster serve` from boot.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, setting Setting) (Outcome, error) {
		outcome := Outcome{Setting: setting}
		self, err := platform.Self()
		if err == nil && setting.Enabled {
			outcome.Warnings, err = platform.EnableService(ctx, platform.Launch{Program: self, Home: host.Paths.Home}, safefile.Ensure)
		} else if err == nil {
			err = platform.DisableService(ctx)
		}
		if err != nil {
			return Outcome{}, fmt.Errorf("changing the service failed: %w", err)
		}
		return outcome, nil
	},
}
