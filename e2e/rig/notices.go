package rig

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	noticeService = "org.freedesktop.Notifications"
	noticePath    = "/org/freedesktop/Notifications"
)

// Notice is a notification that a server accepted.
type Notice struct {
	Title, Body string
	Buttons     []string
	At          time.Time
	// Clickable says that a click on its body has an action, Stays that it has no timeout, and Critical that GNOME honours that.
	Clickable, Stays, Critical bool
}

// noticeLog is what a monitor of the bus has seen.
type noticeLog struct {
	mu      sync.Mutex
	notices []Notice
	// asked counts the calls, answered or not.
	asked int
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
			_ = message.Headers[dbus.FieldSender].Store(&from.sender)
			asked[call{from.sender, message.Serial()}] = readNotice(message.Body)
			l.mu.Lock()
			l.asked++
			l.mu.Unlock()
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

// readNotice reads the arguments of a call of Notify.
func readNotice(args []any) Notice {
	notice := Notice{At: time.Now()}
	var actions []string
	var hints map[string]dbus.Variant
	var timeout int32
	_ = dbus.Store(args[3:], &notice.Title, &notice.Body, &actions, &hints, &timeout)
	notice.Stays = timeout == 0
	notice.Critical = hints["urgency"].Value() == byte(2)
	for action := range slices.Chunk(actions, 2) {
		if action[0] == "default" {
			notice.Clickable = true
		} else {
			notice.Buttons = append(notice.Buttons, action[1])
		}
	}
	return notice
}

// Notices returns this login's notifications so far.
func (d *Desktop) Notices() []Notice {
	d.notices.mu.Lock()
	defer d.notices.mu.Unlock()
	return slices.Clone(d.notices.notices)
}

// NoticesAsked counts the notifications that the server was given, also those that it has not dealt with yet.
func (d *Desktop) NoticesAsked() int {
	d.notices.mu.Lock()
	defer d.notices.mu.Unlock()
	return d.notices.asked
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

// Press presses a button of the one notification on screen, and waits until that has closed.
func (d *Desktop) Press(notice Notice, label string) {
	d.T.Helper()
	if !slices.Contains(notice.Buttons, label) {
		d.T.Fatalf("%+v has no button %q", notice, label)
	}
	window := d.AwaitWindow("xfce4-notifyd")
	// The focus begins on the first button, and keys wait their turn however slowly the window is drawn.
	tabs := slices.Repeat([]string{"Tab"}, slices.Index(notice.Buttons, label))
	d.X(slices.Concat([]string{"windowfocus", "--sync", window, "key"}, tabs, []string{"space"})...)
	Await(d.T, "the notification has closed", func() bool { return !slices.Contains(d.Windows("xfce4-notifyd"), window) })
}

// ServePlainNotifications plays a notification server that has no buttons.
func (d *Desktop) ServePlainNotifications() {
	d.T.Helper()
	Must(d.T, d.Bus.ExportMethodTable(map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"body"}, nil },
		"Notify": func(string, uint32, string, string, string, []string, map[string]dbus.Variant, int32) (uint32, *dbus.Error) {
			return 1, nil
		},
	}, noticePath, noticeService))
	_, err := d.Bus.RequestName(noticeService, dbus.NameFlagDoNotQueue)
	Must(d.T, err)
}
