package notify

import (
	"slices"

	"github.com/godbus/dbus/v5"
)

// expired is the reason of a notification that the server took down unasked.
const expired = 1

// event is what the server says has become of a notification, which may be another program's.
type event struct {
	id uint32
	// key is the action that the user chose. Without one, the notification has closed, for a reason.
	key    string
	reason uint32
}

// listen follows the server's signals until the connection closes.
func (n *Notifier) listen() error {
	signals := make(chan *dbus.Signal, 64)
	n.conn.Signal(signals)
	go func() {
		for signal := range signals {
			n.receive(signal)
		}
	}()
	if err := n.conn.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchInterface(service)); err != nil {
		return err
	}
	// GNOME's relay passes on only the signals of notifications whose id it has heard. The shell behind it sends them all.
	if err := n.conn.AddMatchSignal(dbus.WithMatchSender("org.gnome.Shell"), dbus.WithMatchInterface(service)); err != nil {
		return err
	}
	return n.conn.AddMatchSignal(
		dbus.WithMatchSender("org.freedesktop.DBus"), dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service))
}

func (n *Notifier) receive(signal *dbus.Signal) {
	n.mu.Lock()
	defer n.mu.Unlock()
	var e event
	switch signal.Name {
	case service + ".ActionInvoked":
		if dbus.Store(signal.Body, &e.id, &e.key) == nil && e != n.lastPress {
			n.lastPress = e
			n.apply(e)
		}
	case service + ".NotificationClosed":
		if dbus.Store(signal.Body, &e.id, &e.reason) == nil {
			n.apply(e)
		}
	case "org.freedesktop.DBus.NameOwnerChanged":
		var name, oldOwner, newOwner string
		if dbus.Store(signal.Body, &name, &oldOwner, &newOwner) != nil {
			return
		}
		if oldOwner != "" {
			// The next server gives the same ids to other programs' notifications.
			n.open = nil
			n.early = nil
			n.lastPress = event{}
		}
		if newOwner != "" && len(n.arrived) == 0 {
			n.arrived <- struct{}{}
		}
	}
}

// apply needs mu.
func (n *Notifier) apply(e event) {
	i := slices.IndexFunc(n.open, func(one *shown) bool { return one.id == e.id })
	switch {
	case i < 0 && n.asking > 0:
		n.early = append(n.early, e)
	case i < 0:
		n.pressUnnumbered(e.key)
	case e.key != "":
		press(n.open[i].choices(), e.key)
		n.withdraw(n.open[i])
	case e.reason != expired || len(n.open[i].Buttons) == 0:
		// An expired notification may live on in the desktop's history, with its buttons.
		n.forget(n.open[i])
	}
}

// pressUnnumbered knows an urgent notification whose id was lost by its buttons' keys.
// A click on the body has the same key in every program, so that cannot be known. It needs mu.
func (n *Notifier) pressUnnumbered(key string) {
	for _, one := range slices.Backward(n.open) {
		if one.id == 0 && one.Urgent && press(one.Buttons, key) {
			return
		}
	}
}
