package notify

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// server plays a notification server on a real bus. The test answers each call of Notify itself.
type server struct {
	t       *testing.T
	conn    *dbus.Conn
	calls   chan []string
	answers chan *dbus.Error
	closed  chan uint32
}

// theID is what the server numbers each notification with.
const theID = uint32(7)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startBus starts a session bus with some limits, and returns a notifier on it.
func startBus(t *testing.T, limits string) *Notifier {
	t.Helper()
	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		t.Skip("dbus-daemon is not installed; `make test` installs it")
	}
	dir := t.TempDir()
	config := fmt.Sprintf(`<busconfig><type>session</type><listen>unix:abstract=%s</listen>%s<policy context="default">
		<allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`,
		filepath.Base(filepath.Dir(dir)), limits)
	must(t, os.WriteFile(dir+"/bus.conf", []byte(config), 0o600))
	bus := exec.CommandContext(t.Context(), "dbus-daemon", "--config-file", dir+"/bus.conf", "--nofork", "--print-address")
	output, err := bus.StdoutPipe()
	must(t, err)
	must(t, bus.Start())
	t.Cleanup(func() { _ = bus.Wait() })
	address, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
	n, err := Connect("")
	must(t, err)
	t.Cleanup(n.Close)
	return n
}

func startServer(t *testing.T) *server {
	t.Helper()
	conn, err := dbus.Connect(os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	must(t, err)
	s := &server{t: t, conn: conn, calls: make(chan []string, 9), answers: make(chan *dbus.Error, 9), closed: make(chan uint32, 9)}
	t.Cleanup(func() { close(s.answers) })
	must(t, conn.ExportMethodTable(map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"actions"}, nil },
		"Notify": func(_ string, _ uint32, _, _, _ string, actions []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			s.calls <- actions
			return theID, <-s.answers
		},
		"CloseNotification": func(id uint32) *dbus.Error {
			s.closed <- id
			return nil
		},
	}, servicePath, service))
	_, err = conn.RequestName(service, dbus.NameFlagDoNotQueue)
	must(t, err)
	return s
}

func (s *server) press(id uint32, key string) {
	s.t.Helper()
	must(s.t, s.conn.Emit(servicePath, service+".ActionInvoked", id, key))
}

// offer returns a notice whose presses arrive on a channel.
func offer() (Notice, <-chan string) {
	pressed := make(chan string, 9)
	return Notice{
		Title: "Recover?", Urgent: true, Clicked: func() { pressed <- "body" },
		Buttons: []Button{{Key: "recover-all", Label: "Recover All", Pressed: func() { pressed <- "button" }}},
	}, pressed
}

func show(ctx context.Context, n *Notifier, notice Notice) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := n.Show(ctx, notice)
		result <- err
	}()
	return result
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("%s: got %v, want %v", what, got, wanted)
	}
}

func TestAClickOnTheBodyCountsEvenBeforeTheServerHasAnswered(t *testing.T) {
	n := startBus(t, "")
	s := startServer(t)
	notice, pressed := offer()
	result := show(t.Context(), n, notice)
	if actions := <-s.calls; !slices.Equal(actions, []string{"recover-all", "Recover All", "default", ""}) {
		t.Fatalf("the actions are %q", actions)
	}
	s.press(theID+1, "recover-all")
	s.press(theID, "default")
	s.answers <- nil
	must(t, <-result)
	want(t, "the press", <-pressed, "body")
	want(t, "the one that is taken down", <-s.closed, theID)
	want(t, "presses on another program's notification", len(pressed), 0)
}

func TestANotificationWhoseAnswerTimesOutCountsAsShownAndItsButtonsWork(t *testing.T) {
	for name, limits := range map[string]string{"bus": `<limit name="reply_timeout">2000</limit>`, "relay": ""} {
		t.Run(name, func(t *testing.T) {
			n := startBus(t, limits)
			s := startServer(t)
			if limits == "" {
				s.answers <- &dbus.Error{Name: "org.gtk.GDBus.UnmappedGError.Quark._g_2dio_2derror_2dquark.Code24"}
			}
			notice, pressed := offer()
			must(t, <-show(t.Context(), n, notice))
			s.press(theID+1, "default")
			s.press(theID, "recover-all")
			want(t, "the press", <-pressed, "button")
			want(t, "calls", len(s.calls), 1)
			want(t, "presses on another program's notification", len(pressed), 0)
		})
	}
}

func TestWhatHasCertainlyFailedIsAnError(t *testing.T) {
	n := startBus(t, "")
	notice, _ := offer()
	want(t, "with no server", errors.Is(<-show(t.Context(), n, notice), ErrNoServer), true)

	s := startServer(t)
	<-n.Arrived()
	s.answers <- dbus.MakeFailedError(errors.New("not ready"))
	want(t, "a refusal is an error", <-show(t.Context(), n, notice) != nil, true)
	<-s.calls

	result := show(t.Context(), n, notice)
	<-s.calls
	must(t, s.conn.Close())
	want(t, "the server's death is an error", <-result != nil, true)
}

func TestANotificationThatIsCancelledOnItsWayIsTakenDownWhenItArrives(t *testing.T) {
	n := startBus(t, "")
	s := startServer(t)
	notice, _ := offer()
	ctx, cancel := context.WithCancel(t.Context())
	result := show(ctx, n, notice)
	<-s.calls
	cancel()
	want(t, "cancelled", errors.Is(<-result, context.Canceled), true)
	s.answers <- nil
	want(t, "the one that is taken down", <-s.closed, theID)
}
