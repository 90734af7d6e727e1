package rig

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

const noticeService = "org.freedesktop.Notifications"

// Notice is a notification that a server accepted.
type Notice struct {
	Title, Body string
	Buttons     []string
	At          time.Time
}

// noticeLog is what a monitor of the bus has seen.
type noticeLog struct {
	mu      sync.Mutex
	notices []Notice
}

func watchNotices(t testing.TB, address string) *noticeLog {
	t.Helper()
	conn, err := dbus.Connect(address)
	Must(t, err)
	rules := []string{"type=method_call,interface=" + noticeService + ",member=Notify", "type=method_return"}
	Must(t, conn.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
	messages := make(chan *dbus.Message, 1024)
	conn.Eavesdrop(messages)
	log := &noticeLog{}
	go log.follow(messages)
	return log
}

func (l *noticeLog) follow(messages <-chan *dbus.Message) {
	type call struct {
		sender string
		serial uint32
	}
	asked := map[call]Notice{}
	for message := range messages {
		var from call
		if message.Type == dbus.TypeMethodCall && len(message.Body) == 8 {
			notice := Notice{At: time.Now()}
			var actions []string
			_ = dbus.Store(message.Body[3:6], &notice.Title, &notice.Body, &actions)
			for i := 1; i < len(actions); i += 2 {
				notice.Buttons = append(notice.Buttons, actions[i])
			}
			_ = message.Headers[dbus.FieldSender].Store(&from.sender)
			asked[call{from.sender, message.Serial()}] = notice
		} else if message.Type == dbus.TypeMethodReply {
			from.sender, _ = message.Headers[dbus.FieldDestination].Value().(string)
			from.serial, _ = message.Headers[dbus.FieldReplySerial].Value().(uint32)
			if notice, found := asked[from]; found {
				l.mu.Lock()
				l.notices = append(l.notices, notice)
				l.mu.Unlock()
			}
		}
	}
}

// Notices returns this login's notifications so far.
func (d *Desktop) Notices() []Notice {
	d.notices.mu.Lock()
	defer d.notices.mu.Unlock()
	return slices.Clone(d.notices.notices)
}

// AwaitNotice waits for this login's nth notification, which must be its last, and checks its title.
func (d *Desktop) AwaitNotice(n int, title string) Notice {
	d.T.Helper()
	Await(d.T, "a notification says "+title, func() bool { return len(d.Notices()) >= n })
	notices := d.Notices()
	if len(notices) != n || notices[n-1].Title != title {
		d.T.Fatalf("the notifications are %+v, want %d, the last saying %q", notices, n, title)
	}
	return notices[n-1]
}

// Press clicks, with the mouse, a button of the one notification on screen, until that closes.
func (d *Desktop) Press(notice Notice, label string) {
	d.T.Helper()
	// The buttons stand at the bottom right, each as wide as the widest.
	pitch := 35 + 6*len(slices.MaxFunc(notice.Buttons, func(a, b string) int { return len(a) - len(b) }))
	fromRight := len(notice.Buttons) - 1 - slices.Index(notice.Buttons, label)
	window := d.AwaitWindow("xfce4-notifyd")
	Await(d.T, "the notification has closed", func() bool {
		if !slices.Contains(d.Windows("xfce4-notifyd"), window) {
			return true
		}
		d.ClickFromCorner(window, 10+pitch/2+fromRight*pitch, -28)
		return false
	})
}

// ServePlainNotifications plays a notification server that has no buttons.
func (d *Desktop) ServePlainNotifications() {
	d.T.Helper()
	Must(d.T, d.Bus.ExportMethodTable(map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"body"}, nil },
		"Notify": func(string, uint32, string, string, string, []string, map[string]dbus.Variant, int32) (uint32, *dbus.Error) {
			return 1, nil
		},
	}, "/org/freedesktop/Notifications", noticeService))
	_, err := d.Bus.RequestName(noticeService, dbus.NameFlagDoNotQueue)
	Must(d.T, err)
}
