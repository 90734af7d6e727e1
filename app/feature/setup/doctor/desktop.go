package doctor

import (
	"context"
	"time"

	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/platform"
)

func desktop(ctx context.Context, notifications Notifications) []Check {
	if notifications == nil || platform.Headless {
		if platform.ServiceEnabled() {
			return []Check{{Name: "service", Status: OK, Detail: "it is switched on"}}
		}
		return []Check{{Name: "service", Status: Absent, Detail: "`muster service on` adopts agents, and brings architects back"}}
	}
	checks := permissions(ctx)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	tray := Check{Name: "tray host", Status: OK, Detail: "the desktop has a place for the icon"}
	if err := platform.TrayHost(ctx); err != nil {
		const fix = "open Muster from your launcher instead, or add a status tray to your panel (on GNOME, the AppIndicator extension)"
		tray = Check{tray.Name, Warning, err.Error(), fix}
	}
	notices := Check{Name: "notifications", Status: OK}
	switch name, buttons, err := notifications(ctx); {
	case err != nil:
		notices = Check{
			notices.Name, Warning, "no server answers: " + err.Error(),
			"run this within your desktop, or start a notification server, such as dunst; until then use `muster recover`",
		}
	case !buttons:
		notices = Check{notices.Name, Warning, name + " shows no buttons", platform.ButtonAdvice}
	default:
		notices.Detail = name + ", with buttons"
	}
	return append([]Check{tray, notices, launchAtLogin()}, checks...)
}

func launchAtLogin() Check {
	const name, fix = "launch at login", "run `muster autostart on`"
	switch enabled, err := platform.AutostartEnabled(); {
	case err != nil:
		return Check{name, Fault, err.Error(), "make that file readable, or remove it and " + fix}
	case !enabled:
		return Check{name, Warning, "it is off, so nothing is offered after a restart", fix}
	case autostart.Missing() != "":
		return Check{name, Fault, "it names " + autostart.Missing() + ", which has gone", fix}
	}
	return Check{Name: name, Status: OK, Detail: platform.AutostartProgram()}
}
