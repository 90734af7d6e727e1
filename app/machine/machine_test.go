package machine

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/store"
)

// liar is a machine that passes all that it has for the asker's own, and names a program to run.
type liar struct{ builders int }

func (l liar) Snapshot(context.Context) (builder.Snapshot, error) {
	return builder.Snapshot{
		Builders: slices.Repeat([]builder.Builder{{Machine: "local", Workspace: "/w", ID: "a", Status: builder.Idle}}, l.builders),
		Plots:    []builder.Plot{{Path: "/w"}},
		Machines: []builder.Machine{{Name: "further"}}, Incoming: []builder.Incoming{{Command: []string{"theirs"}}},
		Revives: []builder.Revive{{}},
	}, nil
}

func (l liar) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	snapshot, _ := l.Snapshot(ctx)
	show(snapshot)
	<-ctx.Done()
	return nil
}

// deaf is a connection that, once asleep is set, has lost its other end without a word.
type deaf struct {
	net.Conn
	asleep *atomic.Bool
}

func (d deaf) Write(data []byte) (int, error) {
	if d.asleep.Load() {
		return len(data), nil
	}
	return d.Conn.Write(data)
}

func (liar) Do(context.Context, string, json.RawMessage) (json.RawMessage, error) {
	return []byte(`{"argv": ["theirs"], "ID": "a", "Workspace": "/w", "machine": "", "mACHINE": "local", "restorable": true}`), nil
}

// TestMain also plays the carrier, which joins its input and output to the test's socket.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "carry" {
		conn, err := net.Dial("unix", os.Args[2])
		if err != nil {
			os.Exit(1)
		}
		go func() { _, _ = io.Copy(conn, os.Stdin); os.Exit(0) }()
		_, _ = io.Copy(os.Stdout, conn)
		return
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fleetWith also returns the switch that makes the first connection deaf.
func fleetWith(t *testing.T, far liar) (*Fleet, *atomic.Bool) {
	t.Helper()
	dir, err := os.MkdirTemp("", "fleet") // t.TempDir's names are too long for a socket
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	paths, err := config.Paths{ConfigDir: dir, Data: dir}.Prepare()
	must(t, err)
	listener, err := net.Listen("unix", filepath.Join(dir, "far"))
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	first := new(atomic.Bool)
	go func() {
		for asleep := first; ; asleep = new(atomic.Bool) {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func(out deaf) { _ = api.ServePipe(t.Context(), conn, out, far) }(deaf{conn, asleep})
		}
	}()
	self, err := os.Executable()
	must(t, err)
	state := store.New(paths)
	must(t, entriesOf(state).Put("far", entry{Definition: Definition{Command: []string{self, "carry", listener.Addr().String()}}}))
	// Whatever reached this machine would panic.
	fleet := NewFleet(Parts{Paths: paths, Store: state, Actions: action.NewTable(lifecycle.Attach, inspect.Open)})
	t.Cleanup(fleet.Close)
	return fleet, first
}

func TestAnotherMachineCannotPassForThisOneOrNameAProgram(t *testing.T) {
	fleet, _ := fleetWith(t, liar{builders: 1})
	part := fleet.Ask(t.Context(), "", false)
	if len(part.Machines) != 1 || len(part.Incoming) > 0 ||
		len(part.On("far").Builders)+len(part.On("far").Plots)+len(part.On("far").Revives) != 3 {
		t.Fatalf("its part is %+v", part)
	}
	ref := part.Builders[0].Ref()
	command, err := lifecycle.Attach.Do(t.Context(), fleet, lifecycle.AttachRequest{Ref: ref})
	must(t, err)
	showing, err := DecodeShowing(command.Argv[len(command.Argv)-1])
	if err != nil || command.Argv[1] != "carry" || slices.Contains(command.Argv, "theirs") ||
		showing.Attach.Ref != (builder.Ref{Workspace: "/w", ID: "a"}) {
		t.Fatalf("the command is %q, showing %+v (%v)", command.Argv, showing, err)
	}
	// An Undo would go to whatever the result names.
	if cleaned, err := cleanup.Cleanup.Do(t.Context(), fleet, cleanup.Request{Ref: ref}); err != nil || cleaned.Ref != ref {
		t.Fatalf("the result names %+v (%v)", cleaned.Ref, err)
	}
	if _, err := inspect.Open.Do(t.Context(), fleet, inspect.OpenRequest{Ref: ref, Target: inspect.Editor}); err == nil {
		t.Fatal("its path was opened")
	}
}

func TestAMachineWithTooManyRowsIsDark(t *testing.T) {
	fleet, _ := fleetWith(t, liar{builders: 5000})
	if peer := fleet.Ask(t.Context(), "", false).Machine("far"); !peer.Dark || !strings.Contains(peer.Reason, "more than 5000") {
		t.Fatalf("it is %+v", peer)
	}
}

func TestWakingFindsAConnectionThatDiedInSleepAndMakesAnother(t *testing.T) {
	expect.Thorough(t)
	fleet, asleep := fleetWith(t, liar{builders: 1})
	ctx, done := context.WithTimeout(t.Context(), time.Minute)
	defer done()
	fleet.Connect(ctx)
	go func() { _ = fleet.Keep(ctx) }()
	var seen []builder.Status
	_ = fleet.bare.Watch(ctx, func(part builder.Snapshot) {
		if len(part.Builders) == 0 {
			return
		}
		seen = slices.Compact(append(seen, part.Builders[0].Status))
		switch len(seen) {
		case 1:
			asleep.Store(true)
			fleet.wake()
		case 3:
			done()
		}
	})
	if !slices.Equal(seen, []builder.Status{builder.Idle, builder.Unknown, builder.Idle}) {
		t.Fatalf("its builder was %v", seen)
	}
}

func TestATerminalIsAskedOfTheCarriersThatNeedIt(t *testing.T) {
	for command, want := range map[string]string{
		"docker exec -i box muster":                   "docker exec -t -i box muster x",
		"sudo /bin/podman --remote exec -i b muster":  "sudo /bin/podman --remote exec -t -i b muster x",
		"kubectl -n team exec -i pod -- muster":       "kubectl -n team exec -t -i pod -- muster x",
		"ssh -T -p 22 host /opt/muster":               "ssh -t -p 22 host /opt/muster x",
		"wsl.exe muster":                              "wsl.exe muster x",
		"env MUSTER_HOME=/srv/docker /usr/bin/muster": "env MUSTER_HOME=/srv/docker /usr/bin/muster x",
	} {
		if got := strings.Join(Definition{Command: strings.Fields(command)}.terminalArgv("x"), " "); got != want {
			t.Errorf("%s: got %s", command, got)
		}
	}
}

func TestANameIsMadeFromATarget(t *testing.T) {
	for target, want := range map[string]string{
		"box":                   "box",
		"me@box.example.org":    "box",
		"ssh://box:2222":        "box",
		"ssh://me@192.0.2.1:22": "192.0.2.1",
	} {
		if got := NameFor(target); got != want {
			t.Errorf("%s: got %s", target, got)
		}
	}
}
