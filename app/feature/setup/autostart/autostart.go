// Package autostart switches launch at login on and off.
package autostart

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/platform"
)

// Setting says whether Muster launches at login.
type Setting struct {
	Enabled bool `json:"enabled"`
	// Warnings, in a result, name what will keep the offer from the user all the same.
	Warnings []string `json:"warnings,omitempty"`
}

// Set switches launch at login. Either answer ends the first start's offer of it.
var Set = action.Action[Setting, Setting]{
	Name:        "set-autostart",
	Description: "Switches launch at login on or off.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, setting Setting) (Setting, error) {
		setting.Warnings = nil
		change := platform.DisableAutostart
		if setting.Enabled {
			change = func() error { return enable(host.Paths) }
		}
		if err := change(); err != nil {
			return setting, fmt.Errorf("change launch at login: %w", err)
		}
		if setting.Enabled {
			setting.Warnings = readyOffer(ctx)
		}
		return setting, host.Store.SetMark(store.AutostartAnswered, "yes")
	},
}

// Decline ends the offer, and leaves launch at login as it is.
var Decline = action.Action[action.None, action.None]{
	Name:        "decline-autostart",
	Description: "Notes that the user does not want Muster to launch at login, so that it is not suggested again.",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, _ action.None) (action.None, error) {
		return action.None{}, host.Store.SetMark(store.AutostartAnswered, "yes")
	},
}

func enable(paths config.Paths) error {
	self, err := platform.Self()
	if err != nil {
		return err
	}
	return platform.EnableAutostart(platform.Launch{Program: self, Home: paths.Home}, assets.DesktopEntry, safefile.Ensure)
}

// Missing returns the program that launch at login names, if that is switched on and the program has gone.
func Missing() string {
	enabled, _ := platform.AutostartEnabled()
	if program := platform.AutostartProgram(); enabled && program != "" {
		if _, err := exec.LookPath(program); err != nil {
			return program
		}
	}
	return ""
}

// Mend points launch at login at this program if its own has gone, as when one way of installing has replaced another.
func Mend(paths config.Paths) error {
	if Missing() == "" {
		return nil
	}
	return enable(paths)
}
