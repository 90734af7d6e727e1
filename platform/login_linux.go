package platform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/muster-app/muster/platform/slow"
)

// LoginID stays the same within one desktop login, and differs after a logout
// or a restart. No one fact does that everywhere: the session bus can outlast a
// logout, and a desktop need not have a session manager. It waits for a slow
// bus, since a part that was left out would make this login look like another. If ctx ends, it means nothing.
func LoginID(ctx context.Context) string {
	ctx, over := slow.Wait(ctx, "the desktop's bus")
	defer over()
	boot, _ := BootID() // the other two parts still tell logins apart
	return strings.Join([]string{boot, sessionBusID(ctx), desktopSession(ctx)}, "/")
}

// ConnectSessionBus opens a private connection to the desktop's bus. It never
// launches a bus where there is none.
func ConnectSessionBus(ctx context.Context) (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func sessionBusID(ctx context.Context) string {
	conn, err := ConnectSessionBus(ctx)
	if err != nil {
		return ""
	}
	defer conn.Close()
	var id string
	_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetId", 0).Store(&id)
	return id
}

// desktopSession prefers logind's word, since XDG_SESSION_ID reaches a terminal
// but not always a program that systemd starts at login.
func desktopSession(ctx context.Context) string {
	var display struct {
		ID   string
		Path dbus.ObjectPath
	}
	if conn, err := dbus.ConnectSystemBus(dbus.WithContext(ctx)); err == nil {
		defer conn.Close()
		user := conn.Object("org.freedesktop.login1", "/org/freedesktop/login1/user/self")
		if user.StoreProperty("org.freedesktop.login1.User.Display", &display) == nil && display.ID != "" {
			return display.ID
		}
	}
	return os.Getenv("XDG_SESSION_ID")
}

// HasDisplay reports whether a window could be opened.
func HasDisplay() bool { return !Headless && os.Getenv("DISPLAY") != "" }

// TrayHost returns why the desktop has no place for an icon, or nil.
func TrayHost(ctx context.Context) error {
	conn, err := ConnectSessionBus(ctx)
	if err != nil {
		return fmt.Errorf("there is no session bus: %w", err)
	}
	defer conn.Close()
	var present bool
	if err := conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0,
		"org.kde.StatusNotifierWatcher").Store(&present); err != nil || !present {
		return cmp.Or(err, errors.New("no panel takes status icons"))
	}
	return nil
}
