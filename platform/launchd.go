package platform

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/base/release"
	"github.com/muster-app/muster/platform/slow"
)

// JobRole is the first argument of the Muster that launchd starts for RunOnDesktop. The command follows it.
const JobRole = "desktop-job"

// RunJob is that role. The command is its child, so that macOS asks for the command's permissions in Muster's name.
func RunJob(argv []string) error { return exec.Command(argv[0], argv[1:]...).Run() }

// RunOnDesktop runs a command to its end in a Mac's desktop session, if this process is outside that, as it is over SSH.
// What the command leaves running can then use the Keychain, which is locked to every other session.
// The command may not have been run, and its output is lost, so the caller must be able to do it again.
func RunOnDesktop(ctx context.Context, argv, env []string) error {
	if !OnMac {
		return nil
	}
	self, err := Self()
	if err != nil {
		return err
	}
	ctx, over := slow.Wait(ctx, "launchd")
	defer over()
	return launchctl(runLaunchctl).runOnDesktop(ctx, slices.Concat([]string{self, JobRole, "/usr/bin/env", "-i"}, env, argv))
}

// launchctl runs that program, and returns what it has printed.
type launchctl func(ctx context.Context, args ...string) (string, error)

func runLaunchctl(ctx context.Context, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, "/bin/launchctl", args...).CombinedOutput()
	said := strings.TrimSpace(string(output))
	if err != nil {
		first, _, _ := strings.Cut(said, "\n")
		return "", fmt.Errorf("launchctl %s: %s (%w)", args[0], first, err)
	}
	return said, nil
}

func (control launchctl) runOnDesktop(ctx context.Context, argv []string) error {
	if session, _ := control(ctx, "managername"); session == "Aqua" {
		return nil
	}
	// launchd takes no list that others can write, and one in LaunchAgents would be started at each login.
	folder, err := os.MkdirTemp("", "muster-job")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	// A label is taken until some time after its job is removed, so each job has its own.
	domain := "gui/" + strconv.Itoa(os.Getuid())
	label := release.ID + ".job-" + rand.Text()
	list := filepath.Join(folder, label+".plist")
	if err := os.WriteFile(list, launchdJob(label, argv, ""), 0o600); err != nil {
		return err
	}
	service := domain + "/" + label
	defer func() { _, _ = control(context.WithoutCancel(ctx), "bootout", service) }() // at worst, the logout removes it
	if _, err := control(ctx, "bootstrap", domain, list); err != nil {
		return fmt.Errorf("the Mac's desktop cannot be reached, as when you are not logged in there: %w", err)
	}
	said, err := control(ctx, "kickstart", "-p", service)
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(said[strings.LastIndex(said, " ")+1:])
	if err != nil {
		return fmt.Errorf("launchctl answered %q, where Muster asked for a pid", said)
	}
	job, err := Inspect(pid)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return job.WaitExit(ctx)
}
