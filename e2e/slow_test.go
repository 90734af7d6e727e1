package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// heldPart holds up one part of a machine that has two builders to recover. It returns what the wait should be called, and what ends it.
type heldPart func(m *rig.Machine) (waitsFor string, release func())

// untilReleased is a script that waits until the test lets it go on.
const untilReleased = "touch ~/held; until [ -e ~/released ]; do sleep .1; done"

func releaser(m *rig.Machine) func() { return func() { rig.WriteFile(m.T, m.Home+"/released", "") } }

func holdTheLoginShell(m *rig.Machine) (string, func()) {
	m.Shell("echo '" + untilReleased + "' >> ~/.profile")
	return "login shell", releaser(m)
}

func holdTmuxAtItsStart(m *rig.Machine) (string, func()) {
	rig.WriteFile(m.T, m.MusterHome+"/tmux.conf", "run-shell '"+untilReleased+"'\n")
	return "tmux", releaser(m)
}

func holdARunningTmux(m *rig.Machine) (string, func()) {
	m.SpawnWorkers("other")
	server := m.TmuxPID()
	m.Signal("STOP", server)
	expect.Equal(m.T, "a listing meanwhile", m.Find("other").Status, "unknown")
	return "tmux", func() { m.Signal("CONT", server) }
}

func holdTheAgents(m *rig.Machine) (string, func()) {
	m.OnStart("", untilReleased)
	return "claude to start", releaser(m)
}

func holdTheState(m *rig.Machine) (string, func()) {
	m.Start("sqlite3", m.MusterHome+"/state.db", "BEGIN IMMEDIATE", ".shell "+untilReleased)
	rig.Await(m.T, "the state is locked", func() bool { return rig.Exists(m.Home + "/held") })
	return "use of the state", releaser(m)
}

func holdSystemd(m *rig.Machine) (string, func()) {
	systemd := m.StartSystemd()
	m.Signal("STOP", systemd)
	return "systemd", func() { m.Signal("CONT", systemd) }
}

func stoppedPair(t *testing.T) *rig.Machine {
	t.Helper()
	m := rig.NewMachine(t)
	m.Shell("echo 'export FROM_LOGIN=yes' >> ~/.profile")
	m.SpawnClaude("a")
	m.SpawnClaude("b")
	m.Restart()
	return m
}

func wantBackOnce(m *rig.Machine) {
	m.T.Helper()
	for _, id := range []string{"a", "b"} {
		m.AwaitStatus(id, "idle")
		starts := m.Starts(id)
		expect.Equal(m.T, "the starts of "+id+", and its environment", fmt.Sprint(len(starts), starts[len(starts)-1].Env["FROM_LOGIN"]),
			"2yes")
	}
}

// recoverThrough holds up each part on a machine of its own, for longer than any deadline that Muster has had. They share the one wait.
func recoverThrough(t *testing.T, parts ...heldPart) {
	t.Helper()
	var finishers []func()
	for _, hold := range parts {
		m := stoppedPair(t)
		waitsFor, release := hold(m)
		wait := m.Begin("muster", "recover", "--apply")
		finishers = append(finishers, func() {
			release()
			result := wait()
			isTold := slices.ContainsFunc(result.Waits, func(what string) bool { return strings.Contains(what, waitsFor) })
			if result.Status != 0 || !isTold {
				t.Fatalf("with %s held up: %+v", waitsFor, result)
			}
			wantBackOnce(m)
		})
	}
	time.Sleep(32 * time.Second)
	for _, finish := range finishers {
		finish()
	}
}

func TestARecoveryWaitsForASlowPart(t *testing.T) {
	t.Parallel()
	recoverThrough(t, holdTheLoginShell, holdTmuxAtItsStart, holdARunningTmux, holdTheAgents, holdTheState)
}

func TestARecoveryWaitsForASlowSystemd(t *testing.T) {
	t.Parallel()
	recoverThrough(t, holdSystemd)
}

func TestWhatWasCancelledIsNotDoneTwice(t *testing.T) {
	t.Parallel()
	for name, hold := range map[string]heldPart{"shell": holdTheLoginShell, "tmux": holdTmuxAtItsStart, "agent": holdTheAgents} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := stoppedPair(t)
			_, release := hold(m)
			recovery := m.Start("muster", "recover", "--apply")
			rig.Await(t, "it is held up", func() bool { return rig.Exists(m.Home + "/held") })
			m.Signal("INT", recovery.PID)
			rig.Await(t, "it has ended", recovery.Ended)
			release()
			m.Muster("recover", "--apply")
			wantBackOnce(m)
		})
	}
}

func TestNoBuilderIsRevivedWithoutItsEnvironment(t *testing.T) {
	t.Parallel()
	m := stoppedPair(t)
	m.Shell("cp ~/.profile ~/good; echo 'exit 1' >> ~/.profile")
	expect.Contains(t, m.Apply()["a"].Error, "login shell")
	expect.Equal(t, "starts", len(m.Starts("a")), 1)
	m.Shell("mv ~/good ~/.profile")
	m.RecoverAll(2)
	wantBackOnce(m)
}

func TestEachShellGivesItsEnvironment(t *testing.T) {
	t.Parallel()
	for shell, startUp := range map[string]string{
		"zsh":  `echo 'export FROM_LOGIN=yes' > ~/.zshrc`,
		"fish": `mkdir -p ~/.config/fish; echo 'set -gx FROM_LOGIN yes' > ~/.config/fish/config.fish`,
		"tcsh": `echo 'setenv FROM_LOGIN yes' > ~/.tcshrc`,
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			m := stoppedPair(t).With("SHELL=" + rig.Need(t, shell))
			m.Shell(startUp)
			m.RecoverAll(2)
			wantBackOnce(m)
		})
	}
}
