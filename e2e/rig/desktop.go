package rig

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/muster-app/muster/platform"
)

// The bus starts no service by itself, so that a test decides when each comes.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=%s</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`

// Desktop is one login: Xvfb, a session bus and whichever of Xfce's services the test starts.
type Desktop struct {
	// Machine is a view whose commands run in this login.
	*Machine
	Bus *dbus.Conn

	env      platform.Environment
	services []*exec.Cmd
	notices  *noticeLog
}

// LogIn ends the machine's present login, if it has one, and begins a bare one. Builders are left alone.
func (m *Machine) LogIn() *Desktop {
	m.T.Helper()
	m.life.desktop.Close()
	// The desktop has a home of its own, so that it is no part of what a restart kills by home.
	dir, err := os.MkdirTemp(m.Root, "login")
	Must(m.T, err)
	d := &Desktop{env: platform.Environment{
		"HOME": dir, "XDG_RUNTIME_DIR": dir, "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory",
		"DBUS_SYSTEM_BUS_ADDRESS": m.Env["DBUS_SYSTEM_BUS_ADDRESS"],
	}, Machine: m}
	m.life.desktop = d
	WriteFile(m.T, dir+"/bus.conf", fmt.Sprintf(busConfig, dir))
	WriteFile(m.T, dir+"/.config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", ReadFile(Checkout()+"/e2e/testdata/xfce4-panel.xml"))
	// With -r, a key whose release comes late on a busy machine is not repeated.
	d.env["DISPLAY"] = ":" + d.startAndRead(Need(m.T, "Xvfb"), "-displayfd", "1", "-screen",
		"0", "1280x800x24", "-nolisten", "tcp", "-noreset", "-r", "-fbdir", dir)
	address := d.startAndRead(Need(m.T, "dbus-daemon"), "--config-file", dir+"/bus.conf", "--nofork", "--print-address")
	d.env["DBUS_SESSION_BUS_ADDRESS"] = address
	d.Bus, err = dbus.Connect(address)
	Must(m.T, err)
	d.notices = watchNotices(m.T, address)
	d.Machine = m.With("FYNE_THEME=light", "DISPLAY="+d.env["DISPLAY"], "DBUS_SESSION_BUS_ADDRESS="+address)
	d.startService("org.xfce.Xfconf", Need(m.T, "/usr/lib/*/xfce4/xfconf/xfconfd"))
	return d
}

// LogInFully is LogIn with a notification server and a panel.
func (m *Machine) LogInFully() *Desktop {
	m.T.Helper()
	d := m.LogIn()
	d.StartNotifications()
	d.StartPanel()
	return d
}

// Close ends the desktop's services, as a logout does.
func (d *Desktop) Close() {
	if d == nil {
		return
	}
	for _, service := range slices.Backward(d.services) {
		end(service)
	}
	d.services = nil
}

// end asks first, so that Xvfb removes its socket. Xfce's panel can deadlock in its handler of that signal.
func end(service *exec.Cmd) {
	if service.ProcessState == nil {
		_ = syscall.Kill(-service.Process.Pid, syscall.SIGTERM)
		defer time.AfterFunc(5*time.Second, func() { _ = syscall.Kill(-service.Process.Pid, syscall.SIGKILL) }).Stop()
		_ = service.Wait()
	}
}

func (d *Desktop) service(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = d.env.List(), "/", &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func (d *Desktop) startAndRead(argv ...string) string {
	d.T.Helper()
	cmd := d.service(argv...)
	output, err := cmd.StdoutPipe()
	Must(d.T, errors.Join(err, cmd.Start()))
	d.services = append(d.services, cmd)
	line, err := bufio.NewReader(output).ReadString('\n')
	Must(d.T, err)
	return strings.TrimSpace(line)
}

// startService starts a program, waits until it has its name on the bus, and returns what stops it.
func (d *Desktop) startService(name string, argv ...string) (stop func()) {
	d.T.Helper()
	cmd := d.service(argv...)
	Must(d.T, cmd.Start())
	d.services = append(d.services, cmd)
	Await(d.T, name+" is on the bus", func() bool { return d.hasOwner(name) })
	return func() {
		end(cmd)
		Await(d.T, name+" has left the bus", func() bool { return !d.hasOwner(name) })
	}
}

func (d *Desktop) hasOwner(name string) (owned bool) {
	_ = d.Bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned)
	return owned
}

// StartNotifications starts Xfce's notification server.
func (d *Desktop) StartNotifications() (stop func()) {
	d.T.Helper()
	return d.startService(noticeService, Need(d.T, "/usr/lib/*/xfce4/notifyd/xfce4-notifyd"))
}

// StartPanel starts Xfce's panel, with a tray.
func (d *Desktop) StartPanel() (stop func()) {
	d.T.Helper()
	return d.startService(trayWatcher, Need(d.T, "xfce4-panel"), "--sm-client-disable", "--disable-wm-check")
}

// StartWindowManager starts Xfce's window manager, which focus and raising need.
func (d *Desktop) StartWindowManager() {
	d.T.Helper()
	cmd := d.service(Need(d.T, "xfwm4"), "--sm-client-disable", "--compositor=off")
	Must(d.T, cmd.Start())
	d.services = append(d.services, cmd)
	Await(d.T, "the window manager runs", func() bool { return d.X("get_num_desktops") != "" })
}

// X runs xdotool and returns its output, which is empty if it fails.
func (d *Desktop) X(args ...string) string {
	d.T.Helper()
	output, err := d.service(append([]string{Need(d.T, "xdotool")}, args...)...).Output()
	if err != nil {
		return "" // xdotool prints a value even when it has found none
	}
	return strings.TrimSpace(string(output))
}

// Windows returns the visible windows with exactly this title.
func (d *Desktop) Windows(title string) []string {
	return strings.Fields(d.X("search", "--onlyvisible", "--name", "^"+title+"$"))
}

// AwaitWindow waits until there is one window with a title.
func (d *Desktop) AwaitWindow(title string) string {
	d.T.Helper()
	var windows []string
	Await(d.T, "there is one window named "+title, func() bool { windows = d.Windows(title); return len(windows) == 1 })
	return windows[0]
}

// StartTray starts Muster as launch at login does, and waits until it serves.
func (d *Desktop) StartTray() *Background {
	d.T.Helper()
	tray := d.Start(Binary("muster"), "--login")
	Await(d.T, "the tray has its menu", func() bool { return len(d.Menu().Children) > 0 && d.trayPID() == tray.PID })
	return tray
}

func (d *Desktop) trayPID() int {
	return Decode[struct{ Process platform.Process }](d.Machine, ReadFile(d.MusterHome+"/run/tray.json")).Process.PID
}
