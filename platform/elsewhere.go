//go:build !linux

package platform

import (
	"context"
	"errors"
	"time"
)

// What follows is what only Linux has, or needs.

// LifeID is BootID: there are no containers here.
func LifeID() string {
	boot, _ := BootID() // without it, a restart shows by its stopped builders alone
	return boot
}

// LifeBegan is the zero time: only a container restarts quickly enough for it to matter.
func LifeBegan() time.Time { return time.Time{} }

// HasScopes is false: there is no systemd.
func HasScopes() bool { return false }

// ScopesOutlastLogin is false: there are none.
func ScopesOutlastLogin() bool { return false }

// Enter has no scope to enter.
func (Scope) Enter(context.Context, ...int) error { return nil }

// HasDisplay reports whether a window could be opened.
func HasDisplay() bool { return !Headless }

// TrayHost is nil: the desktop always has a place for an icon.
func TrayHost(context.Context) error { return nil }

// ServiceEnabled is false: the service is systemd's.
func ServiceEnabled() bool { return false }

// EnableService refuses.
func EnableService(context.Context, Launch, WriteFile) ([]string, error) {
	return nil, errors.New("the service needs systemd; on this system, use `muster autostart on`")
}

// DisableService has nothing to end.
func DisableService(context.Context) error { return nil }
