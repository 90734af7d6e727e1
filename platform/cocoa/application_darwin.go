package cocoa

import (
	"fmt"
	"sync"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// NotificationCenter returns the program's UNUserNotificationCenter, or 0 if it does not run from its bundle.
func NotificationCenter() (objc.ID, error) { return notificationCenter() }

var notificationCenter = sync.OnceValues(func() (center objc.ID, err error) {
	err = Do(func() error {
		// Outside a bundle, merely asking for the Center ends the process.
		bundle := Send(Class("NSBundle"), "mainBundle")
		if Send(bundle, "bundleIdentifier") == 0 {
			return nil
		}
		for _, framework := range []string{"CoreServices", "UserNotifications"} {
			if err := Load(framework); err != nil {
				return err
			}
		}
		// The Center serves only a bundle that Launch Services knows, and one that was copied in a terminal may be news to that.
		var register func(url objc.ID, update bool) int32
		purego.RegisterLibFunc(&register, purego.RTLD_DEFAULT, "LSRegisterURL")
		register(Send(bundle, "bundleURL"), false)
		center = Send(Class("UNUserNotificationCenter"), "currentNotificationCenter")
		return nil
	})
	return center, err
})

// OnReopen teaches the class of the application's delegate to call reopened when the user opens the running application again.
func OnReopen(delegate string, reopened func()) error {
	answer := objc.NewIMP(func(_ objc.ID, _ objc.SEL, _ objc.ID, _ bool) bool {
		go reopened()
		return false // AppKit has no window to bring back
	})
	class := objc.GetClass(delegate)
	if class == 0 || !class.AddMethod(objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), answer, "B@:@B") {
		return fmt.Errorf("the class %s is missing, or answers that itself", delegate)
	}
	return nil
}
