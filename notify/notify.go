// Package notify raises the desktop's notifications, with buttons where they can be had.
package notify

import (
	"context"

	"github.com/gen2brain/beeep"
)

const appName = "Muster"

// Notice is one notification.
type Notice struct {
	Title, Body string
	Buttons     []Button
	// Stays keeps it on screen until the user answers.
	Stays bool
}

// Button is a choice on a notification. Pressed may be nil, for one that only closes it.
type Button struct {
	Key, Label string
	Pressed    func()
}

// Describe returns the name of the desktop's notification service, and whether that shows buttons.
func Describe(ctx context.Context) (name string, buttons bool, err error) {
	n, err := Connect("")
	if err != nil {
		return "", false, err
	}
	defer n.Close()
	return n.Server(ctx)
}

// PlainRole is the first argument of the process that runs ShowPlain.
const PlainRole = "plain-notice"

// ShowPlain raises a notification without buttons.
func ShowPlain(title, body, icon string) error {
	beeep.AppName = appName
	return beeep.Notify(title, body, icon)
}
