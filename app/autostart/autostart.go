// Package autostart switches launch at login on and off.
package autostart

import (
	"context"
	"fmt"
	"os"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/platform"
)

// Setting says whether Muster launches at login.
type Setting struct {
	Enabled bool `json:"enabled"`
}

// Set switches launch at login. Either answer ends the first start's offer of it.
var Set = action.Action[Setting, Setting]{
	Name: "set-autostart",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, setting Setting) (Setting, error) {
		path, err := platform.AutostartFile()
		if err != nil {
			return setting, err
		}
		if setting.Enabled {
			err = enable(path, host.Paths)
		} else if err = os.Remove(path); os.IsNotExist(err) {
			err = nil
		}
		if err != nil {
			return setting, fmt.Errorf("change launch at login: %w", err)
		}
		return setting, host.Store.SetMark(store.AutostartAnswered, "yes")
	},
}

// Decline ends the offer, and leaves launch at login as it is.
var Decline = action.Action[action.None, action.None]{
	Name: "decline-autostart",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, _ action.None) (action.None, error) {
		return action.None{}, host.Store.SetMark(store.AutostartAnswered, "yes")
	},
}

func enable(path string, paths config.Paths) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := []string{self, "--login"}
	if paths.Home != "" {
		command = append([]string{"env", "MUSTER_HOME=" + paths.Home}, command...)
	}
	return safefile.Ensure(path, platform.AutostartEntry(assets.DesktopEntry, command))
}
