package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/muster-app/muster/platform"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
)

// Notifier talks to the desktop's notification service, which need not be there yet.
// No call has a deadline: the bus itself says when the other side has gone.
type Notifier struct {
	conn    *dbus.Conn
	icon    string
	arrived chan struct{}

	mu sync.Mutex // guards the rest, and is never held while an answer is awaited
	// open are the notifications that the server has.
	open []*shown
	// asking counts the calls of Notify that have no answer yet.
	asking int
	// early are the signals of that time for no known id. A press can overtake the answer that gives its id.
	early []event
	// lastPress is kept because GNOME tells of each press twice.
	lastPress event
}

// shown is a notification that the server has been given.
type shown struct {
	Notice
	// id is the server's number for it. It is 0 if the server's answer was lost.
	id uint32
}

// Connect joins the session bus until Close, and waits for a slow one. icon is the path of an image.
func Connect(icon string) (*Notifier, error) {
	conn, err := platform.ConnectSessionBus(context.Background())
	if err != nil {
		return nil, fmt.Errorf("there is no session bus: %w", err)
	}
	n := &Notifier{conn: conn, icon: icon, arrived: make(chan struct{}, 1)}
	if err := n.listen(); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return n, nil
}

// Server returns the name of the desktop's notification service, and whether that shows buttons.
func (n *Notifier) Server(ctx context.Context) (name string, buttons bool, err error) {
	capabilities, err := n.capabilities(ctx)
	if err != nil {
		return "", false, err
	}
	return n.serverName(ctx), slices.Contains(capabilities, "actions"), nil
}

// serverName returns the server's name and version, or "" if it does not say.
func (n *Notifier) serverName(ctx context.Context) string {
	var name, vendor, version, specification string
	_ = n.call(ctx, "GetServerInformation").Store(&name, &vendor, &version, &specification)
	return strings.TrimSpace(name + " " + version)
}

// makeRoom keeps an urgent notification from being pushed out. GNOME keeps three for each
// program, and drops the oldest for a fourth. So the oldest that is not urgent goes first.
func (n *Notifier) makeRoom(ctx context.Context) {
	const gnomeKeeps = 3
	n.mu.Lock()
	crowded := len(n.open) >= gnomeKeeps && slices.ContainsFunc(n.open, func(one *shown) bool { return one.Urgent })
	n.mu.Unlock()
	if !crowded || !strings.HasPrefix(n.serverName(ctx), "gnome-shell") {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, one := range slices.Clone(n.open) {
		if len(n.open) >= gnomeKeeps && !one.Urgent {
			n.withdraw(one)
		}
	}
}

// Arrived receives when a notification service joins the bus.
func (n *Notifier) Arrived() <-chan struct{} { return n.arrived }

// Lost is closed when the session bus goes, as it does at logout.
func (n *Notifier) Lost() <-chan struct{} { return n.conn.Context().Done() }

// Close withdraws the notifications whose buttons would lead nowhere, and leaves the bus.
func (n *Notifier) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, one := range slices.Clone(n.open) {
		n.withdraw(one)
	}
	_ = n.conn.Close()
}

// Show raises a notification, and returns the function that takes it down. It waits for as long as the server lives.
// After an error nothing is on the screen, and nothing will come, so the caller may try again.
func (n *Notifier) Show(ctx context.Context, notice Notice) (withdraw func(), err error) {
	// This question is harmless to repeat, so it is the one that meets a server which is still starting.
	capabilities, err := n.capabilities(ctx)
	if err != nil {
		return nil, err
	}
	n.makeRoom(ctx)
	one := &shown{Notice: notice}
	takeDown := func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.withdraw(one)
	}
	answered := make(chan error, 1)
	go func() { answered <- n.notify(one, capabilities) }()
	select {
	case err := <-answered:
		if err != nil {
			return nil, err
		}
		return takeDown, nil
	case <-ctx.Done():
		go func() {
			if err := <-answered; err == nil {
				takeDown()
			}
		}()
		return nil, ctx.Err()
	}
}

func (n *Notifier) call(ctx context.Context, method string, args ...any) *dbus.Call {
	return n.conn.Object(service, servicePath).CallWithContext(ctx, service+"."+method, 0, args...)
}

func (n *Notifier) capabilities(ctx context.Context) (capabilities []string, err error) {
	err = n.call(ctx, "GetCapabilities").Store(&capabilities)
	if errorName(err) == "org.freedesktop.DBus.Error.ServiceUnknown" && n.owner() == "" {
		return nil, ErrNoServer
	}
	return capabilities, err
}

// owner returns the bus's name for the process that is the server, or "".
func (n *Notifier) owner() (name string) {
	_ = n.conn.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, service).Store(&name)
	return name
}

// notify gives the server a notification, and notes it as open unless it has certainly failed.
func (n *Notifier) notify(one *shown, capabilities []string) error {
	n.mu.Lock()
	n.asking++
	n.mu.Unlock()

	server := n.owner()
	err := n.call(context.Background(), "Notify", notifyArguments(one.Notice, n.icon, capabilities)...).Store(&one.id)
	if timedOut(err) && server != "" && n.owner() == server {
		slog.Warn("the notification server's answer was lost; it still has the notification", "title", one.Title, "error", err)
		err = nil
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	n.asking--
	if err == nil {
		n.open = append(n.open, one)
	}
	early := n.early
	n.early = nil
	for _, e := range early {
		n.apply(e)
	}
	return err
}

func notifyArguments(notice Notice, icon string, capabilities []string) []any {
	body := notice.Body
	if slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	actions := []string{}
	if slices.Contains(capabilities, "actions") {
		for _, button := range notice.choices() {
			actions = append(actions, button.Key, button.Label)
		}
	} else if len(notice.Buttons) > 0 {
		body += "\nOpen Muster from the tray or the menu."
	}
	life := int32(-1) // the server's own
	if notice.Stays {
		life = 0
	}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("muster")}
	if notice.Urgent {
		const critical = byte(2)
		hints["urgency"] = dbus.MakeVariant(critical)
	}
	return []any{appName, uint32(0), icon, notice.Title, body, actions, hints, life}
}

func errorName(err error) string {
	var failure dbus.Error
	if errors.As(err, &failure) {
		return failure.Name
	}
	return ""
}

// timedOut reports whether something between Muster and the server has stopped waiting, which does not stop the server.
// A bus can be set up to do so, and GNOME's relay to its shell does after 25 seconds, with GLib's own error.
func timedOut(err error) bool {
	return slices.Contains([]string{
		"org.freedesktop.DBus.Error.NoReply",
		"org.freedesktop.DBus.Error.Timeout",
		"org.freedesktop.DBus.Error.TimedOut",
		"org.gtk.GDBus.UnmappedGError.Quark._g_2dio_2derror_2dquark.Code24",
	}, errorName(err))
}

// withdraw needs mu.
func (n *Notifier) withdraw(one *shown) {
	if n.forget(one) && one.id != 0 {
		n.conn.Object(service, servicePath).Go(service+".CloseNotification", dbus.FlagNoReplyExpected|dbus.FlagNoAutoStart, nil, one.id)
	}
}

// forget reports whether the notification was open. It needs mu.
func (n *Notifier) forget(one *shown) bool {
	i := slices.Index(n.open, one)
	if i >= 0 {
		n.open = slices.Delete(n.open, i, i+1)
	}
	return i >= 0
}
