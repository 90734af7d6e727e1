package platform

// NoticePermission is what macOS lets Muster's notifications do.
type NoticePermission int

// The permissions. NoticesShown also stands for any other system, and for a program outside its bundle, which cannot ask.
const (
	NoticesShown NoticePermission = iota
	NoticesUnasked
	NoticesOff
	// NoticesBrief leave the screen after a few seconds.
	NoticesBrief
)

// Warning says what the user misses and, after a semicolon, what to do. It is "" if they miss nothing.
func (p NoticePermission) Warning() string {
	const where = " in System Settings > Notifications > Muster"
	switch p {
	case NoticesUnasked:
		return "macOS has not asked yet whether Muster may notify; run `muster autostart on`, and allow it"
	case NoticesOff:
		return "Muster may not notify, so no gate is announced, and after a restart it opens its window instead; allow notifications" +
			where
	case NoticesBrief:
		return "the offer after a restart leaves the screen within seconds; choose the style Alerts, or Persistent," + where
	}
	return ""
}

// AutostartBlockedWarning goes with AutostartBlocked.
const AutostartBlockedWarning = "macOS keeps Muster from launching at login; allow it in System Settings > General > Login Items"
