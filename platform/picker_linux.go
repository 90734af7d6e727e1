package platform

import (
	"context"
	"errors"
	"net/url"

	"github.com/godbus/dbus/v5"
)

// PickFolder asks the desktop's portal for a folder, and returns "" if the user cancels. An error means that there is no picker.
func PickFolder(ctx context.Context, title, confirm string) (string, error) {
	const portal, request = "org.freedesktop.portal.Desktop", "org.freedesktop.portal.Request"
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return "", err
	}
	defer bus.Close()
	// Listening comes first, since the answer may come before the call returns.
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	if err := errors.Join(bus.Auth(nil), bus.Hello(), bus.AddMatchSignal(dbus.WithMatchInterface(request))); err != nil {
		return "", err
	}
	options := map[string]any{"directory": true, "accept_label": confirm}
	var handle dbus.ObjectPath
	call := bus.Object(portal, "/org/freedesktop/portal/desktop").Call("org.freedesktop.portal.FileChooser.OpenFile", 0, "", title, options)
	if err := call.Store(&handle); err != nil {
		return "", err
	}
	for signal := range signals {
		if signal.Path == handle && signal.Name == request+".Response" {
			return pickedIn(signal.Body)
		}
	}
	return "", errors.New("the session bus has gone")
}

func pickedIn(response []any) (string, error) {
	const cancelled = 1
	var status uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(response, &status, &results); err != nil || status == cancelled {
		return "", err
	}
	addresses, _ := results["uris"].Value().([]string)
	if len(addresses) == 0 {
		return "", errors.New("the portal has no picker")
	}
	address, err := url.Parse(addresses[0])
	if err != nil {
		return "", err
	}
	return address.Path, nil
}
