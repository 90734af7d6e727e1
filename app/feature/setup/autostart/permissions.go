package autostart

import (
	"context"

	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// AskRole is the first argument of the process that asks a Mac's user whether Muster may notify. It stays until they answer.
const AskRole = "ask-to-notify"

// readyOffer sees to it, while the user is at hand, that a Mac will show the offer after a restart.
func readyOffer(ctx context.Context) (warnings []string) {
	glance, over := slow.Wait(slow.Briefly(ctx), "the Notification Center")
	defer over()
	permission, err := platform.ReadNoticePermission(glance)
	if err != nil {
		permission = platform.NoticesUnasked // to ask a user who has answered shows nothing
	}
	return askOrWarn(permission, platform.AutostartBlocked(), func() error { return role.StartSelf(AskRole) })
}

func askOrWarn(permission platform.NoticePermission, blocked bool, ask func() error) (warnings []string) {
	if blocked {
		warnings = append(warnings, platform.AutostartBlockedWarning)
	}
	switch permission {
	case platform.NoticesShown:
	case platform.NoticesUnasked:
		if err := ask(); err != nil {
			warnings = append(warnings, "you were not asked whether Muster may notify: "+err.Error())
		}
	default:
		warnings = append(warnings, permission.Warning())
	}
	return warnings
}
