package platform

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/muster-app/muster/platform/slow"
)

const (
	systemdName    = "org.freedesktop.systemd1"
	systemdManager = systemdName + ".Manager"
	// stopTimeout is the longest that a scope holds up a shutdown. systemd's own is 90 seconds.
	stopTimeout = 5 * time.Second
)

// unitProperty and helperUnit have the shapes that StartTransientUnit takes.
type unitProperty struct {
	Name  string
	Value dbus.Variant
}

type helperUnit struct {
	Name       string
	Properties []unitProperty
}

type unitCommand struct {
	Program       string
	Argv          []string
	IgnoreFailure bool
}

func property[T any](name string, value T) unitProperty {
	return unitProperty{Name: name, Value: dbus.MakeVariant(value)}
}

// HasScopes reports whether the user has a systemd to make scopes.
func HasScopes() bool {
	runtime := os.Getenv("XDG_RUNTIME_DIR")
	_, managerErr := os.Stat(filepath.Join(runtime, "systemd", "private"))
	_, busErr := os.Stat(filepath.Join(runtime, "bus"))
	return runtime != "" && managerErr == nil && busErr == nil
}

// ScopesOutlastLogin is false in an SSH login that may be the user's last. Their systemd would end with
// it and take its scopes along, while what stays in the login's own scope lives on, and keeps systemd up.
func ScopesOutlastLogin() bool { return os.Getenv("SSH_CONNECTION") == "" || Lingers() }

// Lingers reports whether the user's systemd runs while they are logged out.
func Lingers() bool {
	account, err := user.Current()
	if err != nil {
		return false
	}
	_, err = os.Stat("/var/lib/systemd/linger/" + account.Username)
	return err == nil
}

// Enter moves processes into a new scope, however long systemd takes. They must have started
// nothing yet, which would stay behind. Without HasScopes it does nothing.
func (s Scope) Enter(ctx context.Context, pids ...int) error {
	if !HasScopes() {
		return nil
	}
	ctx, over := slow.Wait(ctx, "systemd")
	defer over()
	err := s.enter(ctx, pids)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("systemd gave it no scope of its own: %w", err)
	}
	return nil
}

func (s Scope) enter(ctx context.Context, pids []int) error {
	// Not the session's bus, which may be one that systemd is not on.
	address := "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "bus"))
	conn, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer conn.Close()
	name := "muster-" + s.Kind + "-" + strings.ToLower(rand.Text()[:12])
	signals := make(chan *dbus.Signal, 1)
	conn.Signal(signals)
	err = conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(systemdName), dbus.WithMatchMember("JobRemoved"),
		dbus.WithMatchArg(2, name+".scope"))
	if err != nil {
		return err
	}
	properties, helpers := s.describe(name, pids)
	start := func(properties []unitProperty) error {
		manager := conn.Object(systemdName, "/org/freedesktop/systemd1")
		return manager.CallWithContext(ctx, systemdManager+".StartTransientUnit", 0, name+".scope", "fail", properties, helpers).Err
	}
	err = start(append(properties, s.memoryPolicy()))
	// Before systemd 252.2 a scope has no such policy, and always carries on. A refusal has started nothing.
	if refusal, refused := errors.AsType[dbus.Error](err); refused && refusal.Name == "org.freedesktop.DBus.Error.PropertyReadOnly" {
		err = start(properties)
	}
	if err != nil {
		return err
	}
	return awaitJob(signals)
}

func (s Scope) memoryPolicy() unitProperty {
	if s.ResultFile != "" {
		return property("OOMPolicy", "stop")
	}
	return property("OOMPolicy", "continue")
}

func (s Scope) describe(name string, pids []int) ([]unitProperty, []helperUnit) {
	var members []uint32
	for _, pid := range pids {
		members = append(members, uint32(pid))
	}
	properties := []unitProperty{
		property("Description", "Muster "+s.Kind),
		property("PIDs", members),
		property("TimeoutStopUSec", uint64(stopTimeout.Microseconds())),
		property("SendSIGHUP", true), // an interactive shell ignores SIGTERM
		property("MemoryAccounting", true),
	}
	if s.ResultFile == "" {
		return append(properties, property("CollectMode", "inactive-or-failed")), nil
	}
	// systemd-oomd kills all of a scope, so only systemd is left to write down why.
	command := func(argv ...string) unitCommand { return unitCommand{Program: argv[0], Argv: argv} }
	recorder := helperUnit{Name: name + "-ended.service", Properties: []unitProperty{
		property("Description", "Muster notes why a "+s.Kind+" ended"),
		property("Type", "oneshot"),
		property("CollectMode", "inactive-or-failed"),
		property("StandardOutputFileToAppend", s.ResultFile),
		property("StandardError", "journal"),
		property("ExecStart", []unitCommand{
			command("systemctl", "--user", "show", "--property=Result", "--value", name+".scope"),
			command("touch", strings.ReplaceAll(s.WakeFile, "$", "$$")),
			command("systemctl", "--user", "reset-failed", name+".scope"),
		}),
	}}
	return append(properties, property("OnFailure", []string{recorder.Name})), []helperUnit{recorder}
}

// awaitJob waits for the end of the one job that the connection listens for. Only then have the processes moved.
func awaitJob(signals <-chan *dbus.Signal) error {
	for signal := range signals {
		if signal.Name != systemdManager+".JobRemoved" || len(signal.Body) != 4 {
			continue
		}
		if result := signal.Body[3]; result != "done" {
			return fmt.Errorf("its start ended as %q; `journalctl --user` says why", result)
		}
		return nil
	}
	return errors.New("the bus has gone")
}
