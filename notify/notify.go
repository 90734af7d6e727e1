// Package notify raises the desktop's notifications, with buttons where they can be had.
package notify

import (
	"context"
	"errors"
	"slices"

	"github.com/gen2brain/beeep"
)

const appName = "Muster"

// bodyKey is the key of a click on a notification itself. The freedesktop.org specification fixes it.
const bodyKey = "default"

// ErrNoServer says that nothing can be shown until a notification service arrives.
var ErrNoServer = errors.New("the desktop has no notification server")

// Notice is one notification.
type Notice struct {
	Title, Body string
	Buttons     []Button
	// Clicked, if set, answers a click on the notification itself. That is easily done by accident, so it should only show something.
	Clicked func()
	// Stays asks that it stay on screen until the user answers.
	Stays bool
	// Urgent makes it stay on GNOME too, which hides every other banner after four seconds. It also passes Do Not Disturb.
	Urgent bool
}

// choices are the buttons, and the click on the body as one more. That has no label, or some servers would draw it.
func (n Notice) choices() []Button {
	if n.Clicked == nil {
		return n.Buttons
	}
	return append(slices.Clone(n.Buttons), Button{Key: bodyKey, Pressed: n.Clicked})
}

// Button is a choice on a notification. Pressed may be nil, for one that only closes it.
type Button struct {
	Key, Label string
	Pressed    func()
}

// press starts what the button with a key does, and reports whether there is one.
func press(buttons []Button, key string) bool {
	i := slices.IndexFunc(buttons, func(button Button) bool { return button.Key == key })
	if i >= 0 && buttons[i].Pressed != nil {
		go buttons[i].Pressed()
	}
	return i >= 0
}

// ConnectUntil is Connect for a caller that may stop waiting.
func ConnectUntil(ctx context.Context, icon string) (*Notifier, error) {
	var n *Notifier
	connected := make(chan error, 1)
	go func() {
		var err error
		n, err = Connect(icon)
		connected <- err
	}()
	select {
	case err := <-connected:
		if err != nil {
			return nil, err
		}
		return n, nil
	case <-ctx.Done():
		go func() {
			if <-connected == nil {
				n.Close()
			}
		}()
		return nil, ctx.Err()
	}
}

// Describe returns the name of the desktop's notification service, and whether that shows buttons.
func Describe(ctx context.Context) (name string, buttons bool, err error) {
	n, err := ConnectUntil(ctx, "")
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
