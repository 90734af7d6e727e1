package notify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/muster-app/muster/platform"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
	callTimeout = 30 * time.Second
)

// Notifier talks to the desktop's notification service, which need not be there yet.
type Notifier struct {
	conn    *dbus.Conn
	icon    string
	arrived chan struct{}

	mu   sync.Mutex // guards open; held during Notify, so that a press cannot come before its buttons are known
	open map[uint32][]Button
}

// Connect joins the session bus until Close. icon is the path of an image.
func Connect(icon string) (*Notifier, error) {
	conn, err := platform.ConnectSessionBus(context.Background())
	if err != nil {
		return nil, fmt.Errorf("there is no session bus: %w", err)
	}
	for _, match := range [][]dbus.MatchOption{
		{dbus.WithMatchSender(service), dbus.WithMatchInterface(service)},
		{dbus.WithMatchSender("org.freedesktop.DBus"), dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service)},
	} {
		if err := conn.AddMatchSignal(match...); err != nil {
			_ = conn.Close()
			return nil, err
		}
	}
	n := &Notifier{conn: conn, icon: icon, arrived: make(chan struct{}, 1), open: map[uint32][]Button{}}
	signals := make(chan *dbus.Signal, 64)
	conn.Signal(signals)
	go func() {
		for signal := range signals {
			n.receive(signal)
		}
	}()
	return n, nil
}

// Server returns the name of the desktop's notification service, and whether that shows buttons.
func (n *Notifier) Server(ctx context.Context) (name string, buttons bool, err error) {
	var vendor, version, specification string
	var capabilities []string
	server := n.conn.Object(service, servicePath)
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return "", false, err
	}
	_ = server.CallWithContext(ctx, service+".GetServerInformation", 0).Store(&name, &vendor, &version, &specification) // the name is only for the user
	return strings.TrimSpace(name + " " + version), slices.Contains(capabilities, "actions"), nil
}

// Arrived receives when a notification service joins the bus.
func (n *Notifier) Arrived() <-chan struct{} { return n.arrived }

// Lost is closed when the session bus goes, as it does at logout.
func (n *Notifier) Lost() <-chan struct{} { return n.conn.Context().Done() }

// Close withdraws the notifications whose buttons would lead nowhere, and leaves the bus.
func (n *Notifier) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for id := range n.open {
		n.withdraw(id)
	}
	_ = n.conn.Close()
}

// Show raises a notification, and returns the function that takes it down.
func (n *Notifier) Show(ctx context.Context, notice Notice) (withdraw func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	server := n.conn.Object(service, servicePath)
	var capabilities []string
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return nil, err
	}
	if slices.Contains(capabilities, "body-markup") {
		notice.Body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(notice.Body)
	}
	if !slices.Contains(capabilities, "actions") {
		return func() {}, showPlainApart(ctx, notice.Title, notice.Body+"\nOpen Muster from the tray or the menu.", n.icon)
	}
	actions := []string{}
	for _, button := range notice.Buttons {
		actions = append(actions, button.Key, button.Label)
	}
	life := int32(-1) // the server's own
	if notice.Stays {
		life = 0
	}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("muster")}

	n.mu.Lock()
	defer n.mu.Unlock()
	var id uint32
	if err := server.CallWithContext(ctx, service+".Notify", 0, appName, uint32(0), n.icon, notice.Title, notice.Body, actions, hints, life).Store(&id); err != nil {
		return nil, err
	}
	n.open[id] = notice.Buttons
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.withdraw(id)
	}, nil
}

// withdraw needs mu.
func (n *Notifier) withdraw(id uint32) {
	if _, open := n.open[id]; open {
		delete(n.open, id)
		n.conn.Object(service, servicePath).Go(service+".CloseNotification", dbus.FlagNoReplyExpected|dbus.FlagNoAutoStart, nil, id)
	}
}

func (n *Notifier) receive(signal *dbus.Signal) {
	n.mu.Lock()
	defer n.mu.Unlock()
	var id, reason uint32
	var key, name, oldOwner, newOwner string
	switch {
	case signal.Name == service+".ActionInvoked" && dbus.Store(signal.Body, &id, &key) == nil:
		for _, button := range n.open[id] {
			if button.Key == key && button.Pressed != nil {
				go button.Pressed()
			}
		}
		n.withdraw(id)
	case signal.Name == service+".NotificationClosed" && dbus.Store(signal.Body, &id, &reason) == nil:
		// An expired notification may live on in the desktop's history, with its buttons.
		const expired = 1
		if reason != expired || len(n.open[id]) == 0 {
			delete(n.open, id)
		}
	case strings.HasSuffix(signal.Name, ".NameOwnerChanged") && dbus.Store(signal.Body, &name, &oldOwner, &newOwner) == nil:
		if oldOwner != "" {
			clear(n.open) // the next server gives the same ids to other programs' notifications
		}
		if newOwner != "" && len(n.arrived) == 0 {
			n.arrived <- struct{}{}
		}
	}
}
