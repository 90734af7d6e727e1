package doctor

import (
	"context"

	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// permissions names what macOS keeps Muster from doing. On any other system it finds nothing.
func permissions(ctx context.Context) (checks []Check) {
	const name = "permissions"
	ctx, over := slow.Wait(slow.Briefly(ctx), "the Notification Center")
	defer over()
	switch permission, err := platform.ReadNoticePermission(ctx); {
	case err != nil:
		checks = append(checks, Check{name, Warning, err.Error(), "run this at the Mac's desktop"})
	case permission != platform.NoticesShown:
		checks = append(checks, finding(name, Warning, permission.Warning(), ""))
	}
	if platform.AutostartBlocked() {
		checks = append(checks, finding(name, Warning, platform.AutostartBlockedWarning, ""))
	}
	return checks
}
