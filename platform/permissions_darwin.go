package platform

import (
	"context"
	"errors"

	"github.com/ebitengine/purego/objc"

	"github.com/muster-app/muster/platform/cocoa"
)

// ReadNoticePermission asks the Notification Center, and shows the user nothing.
func ReadNoticePermission(ctx context.Context) (NoticePermission, error) {
	center, err := cocoa.NotificationCenter()
	if center == 0 {
		return NoticesShown, err
	}
	answer := make(chan NoticePermission, 1)
	told := objc.NewBlock(func(_ objc.Block, settings objc.ID) {
		answer <- noticePermission(cocoa.Integer(settings, "authorizationStatus"), cocoa.Integer(settings, "alertStyle"))
	})
	defer told.Release()
	cocoa.Send(center, "getNotificationSettingsWithCompletionHandler:", told)
	return cocoa.Await(ctx, answer)
}

// AskToNotify asks the user whether Muster may notify, unless they have answered before, and waits for the answer.
func AskToNotify(ctx context.Context) error {
	center, err := cocoa.NotificationCenter()
	if center == 0 {
		return err
	}
	const alerts = 1 << 2
	answer := make(chan bool, 1)
	told := objc.NewBlock(func(_ objc.Block, granted bool, _ objc.ID) { answer <- granted })
	defer told.Release()
	cocoa.Send(center, "requestAuthorizationWithOptions:completionHandler:", uint(alerts), told)
	granted, err := cocoa.Await(ctx, answer)
	if err == nil && !granted {
		return errors.New(NoticesOff.Warning())
	}
	return err
}

// AutostartBlocked reports whether the user has switched Muster off among the Login Items, which leaves its LaunchAgent in place.
func AutostartBlocked() (blocked bool) {
	const requiresApproval = 2
	path, err := AutostartFile()
	if err != nil || cocoa.Load("ServiceManagement") != nil {
		return false
	}
	_ = cocoa.Do(func() error { // without Foundation, nothing is known
		file := cocoa.Send(cocoa.Class("NSURL"), "fileURLWithPath:", cocoa.String(path))
		blocked = cocoa.Integer(cocoa.Class("SMAppService"), "statusForLegacyURL:", file) == requiresApproval
		return nil
	})
	return blocked
}
