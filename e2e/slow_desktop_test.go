package e2e

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// TestASlowDesktopGivesOneOfferWhoseButtonsWork holds up one part on each of several machines, which share the one wait.
func TestASlowDesktopGivesOneOfferWhoseButtonsWork(t *testing.T) {
	t.Parallel()
	type held struct {
		desktop *rig.Desktop
		release func()
	}
	var all []held
	for _, holdUp := range []func(*rig.Desktop) func(){holdTheServer, holdTheServersAnswer, holdTheBus, holdTheEarlierTray} {
		m := rig.NewMachine(t)
		m.SpawnWorkers("a")
		m.Restart()
		desktop := m.LogIn()
		desktop.StartNotifications()
		all = append(all, held{desktop, holdUp(desktop)})
	}
	time.Sleep(32 * time.Second)
	for _, one := range all {
		one.release()
		offer := one.desktop.AwaitNotice(1, "1 builder stopped — Recover?")
		one.desktop.Press(offer, "Recover All")
		one.desktop.AwaitMenu("!Recoverable", "a · working")
		expect.Equal(t, "notifications", one.desktop.NoticesAsked(), 1)
		expect.Equal(t, "starts", len(one.desktop.Starts("a")), 2)
	}
}

func holdTheServer(desktop *rig.Desktop) (release func()) {
	release = desktop.HoldService("xfce4-notifyd")
	desktop.StartTray()
	desktop.AwaitMenu("Recoverable Builders (1)")
	return release
}

// holdTheServersAnswer stops the X server. The notification server needs that only once it has been given something to show.
func holdTheServersAnswer(desktop *rig.Desktop) (release func()) {
	desktop.AwaitNotificationsReady()
	release = desktop.HoldService("Xvfb")
	desktop.StartTray()
	rig.Await(desktop.T, "the server has been given the offer", func() bool { return desktop.NoticesAsked() == 1 })
	desktop.Choose("Launch at Login")
	desktop.AwaitMenu("Launch at Login ✓")
	expect.Equal(desktop.T, "notifications that the server has answered", len(desktop.Notices()), 0)
	return release
}

func holdTheBus(desktop *rig.Desktop) (release func()) {
	release = desktop.HoldService("dbus-daemon")
	desktop.Start(rig.Binary("muster"), "--login")
	return release
}

func holdTheEarlierTray(desktop *rig.Desktop) (release func()) {
	earlier := desktop.With("DBUS_SESSION_BUS_ADDRESS=", "XDG_SESSION_ID=earlier").Start(rig.Binary("muster"), "--login")
	rig.Await(desktop.T, "the earlier tray serves", func() bool { return rig.Exists(desktop.MusterHome + "/run/api.sock") })
	desktop.Signal("STOP", earlier.PID)
	desktop.Start(rig.Binary("muster"), "--login")
	return func() { desktop.Signal("CONT", earlier.PID) }
}

func TestTheTrayQuitsWhileTheDesktopIsHeldUp(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	desktop := m.LogIn()
	desktop.StartNotifications()
	desktop.HoldService("xfce4-notifyd")
	tray := desktop.StartTray()
	desktop.HoldService("dbus-daemon")
	m.Signal("TERM", tray.PID)
	rig.Await(t, "the tray has ended", tray.Ended)
}
