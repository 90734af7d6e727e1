package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

const (
	setupLimit    = 30 * time.Minute
	teardownLimit = 5 * time.Minute
	// outputTail is how much of a command's output is kept.
	outputTail = 64 << 10
)

// Site is where commands run, and for which builder.
type Site struct {
	builder.Ref
	// Handle names whose ports they get.
	Handle, Dir string
}

func siteOf(b builder.Builder) Site { return Site{Ref: b.Ref(), Handle: b.Handle, Dir: b.WorktreePath} }

// Prepare readies a new worktree. Setup commands that are not trusted are left out, with a warning.
func (s Settings) Prepare(ctx context.Context, state *store.Store, site Site, env platform.Environment) (warnings []string, err error) {
	if !s.prepares() {
		return nil, nil
	}
	if warnings, err = s.bringFiles(ctx, site.Dir); err != nil || len(s.Setup) == 0 {
		return warnings, err
	}
	if err := s.checkTrusted(state); err != nil {
		return append(warnings, fmt.Sprintf("the setup was not run: %v, and `muster setup %s` then runs it", err, site.ID)), nil
	}
	if _, err := site.run(ctx, state, s.Setup, env, setupLimit); err != nil {
		return warnings, fmt.Errorf("nothing was spawned, since the setup failed; correct it, or spawn with --no-setup. %w", err)
	}
	return warnings, nil
}

// Refurnish is Prepare for a worktree that has been made again. Its faults are only warnings, since the work is back.
func Refurnish(ctx context.Context, state *store.Store, b builder.Builder) (warnings []string) {
	s, err := Load(b.Workspace)
	if err == nil {
		warnings, err = s.bringFiles(ctx, b.WorktreePath)
	}
	if err == nil && len(s.Setup) > 0 {
		if err = s.checkTrusted(state); err == nil {
			_, err = siteOf(b).runAsAtLogin(ctx, state, s.Setup, setupLimit)
		}
	}
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("it was not set up: %v; `muster setup %s` tries again", err, b.ID))
	}
	return warnings
}

// BringFiles is Prepare for somebody else's work. The setup commands would run that work's scripts, so they are left to the user.
func BringFiles(ctx context.Context, ref builder.Ref, top string) (warnings []string) {
	s, err := Load(ref.Workspace)
	if err == nil {
		warnings, err = s.bringFiles(ctx, top)
	}
	if err != nil {
		warnings = append(warnings, "the workspace's files were not copied: "+err.Error())
	}
	if len(s.Setup) > 0 {
		warnings = append(warnings, "the setup was not run on your teammate's work; `muster setup "+ref.ID+"` runs it")
	}
	return warnings
}

// Teardown runs a workspace's teardown commands in a worktree that is being cleaned up. Its faults do not stop that.
func Teardown(ctx context.Context, state *store.Store, b builder.Builder) (warnings []string) {
	// Nothing was set up among untrusted files, and a teardown might run them.
	if b.SharedFolder || b.WorktreeMissing || len(b.Untrusted) > 0 {
		return nil
	}
	s, err := Load(b.Workspace)
	if err == nil && len(s.Teardown) > 0 {
		if err = s.checkTrusted(state); err == nil {
			_, err = siteOf(b).runAsAtLogin(ctx, state, s.Teardown, teardownLimit)
		}
	}
	if err != nil {
		return []string{"the teardown did not succeed: " + err.Error()}
	}
	return nil
}

// runAsAtLogin is run with the login shell's environment.
func (s Site) runAsAtLogin(ctx context.Context, state *store.Store, commands []string, limit time.Duration) (string, error) {
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return "", err
	}
	return s.run(ctx, state, commands, login, limit)
}

// run runs shell commands in order, until one fails, and returns the end of their output.
func (s Site) run(
	ctx context.Context, state *store.Store, commands []string, env platform.Environment, limit time.Duration,
) (string, error) {
	port, err := state.Port(ctx, s.Handle)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took over %v minutes", limit.Minutes()))
	defer cancel()
	// A file and no pipe: a command may leave a daemon that writes on.
	log, err := os.CreateTemp("", "muster-output")
	if err != nil {
		return "", safefile.Explain(err)
	}
	defer func() { _, _ = log.Close(), os.Remove(log.Name()) }()

	env = agent.WithoutCaller(env)
	maps.Copy(env, platform.Environment{"MUSTER_BUILDER": s.ID, "MUSTER_WORKSPACE": s.Workspace, "PWD": s.Dir})
	maps.Copy(env, agent.PortVariables(port))
	shell, err := platform.FindProgram("bash", env["PATH"], s.Dir) // which Codev's commands are written for
	if err != nil {
		shell = "/bin/sh"
	}
	output := ""
	for _, command := range commands {
		err := system.Run(ctx, system.Command{Argv: []string{shell, "-ec", command}, Dir: s.Dir, Env: env, Log: log})
		output, _, _ = agent.ReadFrom(log.Name(), 0, outputTail)
		output = agent.SecretsOf(env).Redact(output)
		if err != nil {
			last := agent.LastLines(output, 5)
			slices.Reverse(last)
			said := builder.Shorten(builder.OneLine(strings.Join(last, " ")), 1000)
			return output, fmt.Errorf("%q ended with %w%s", builder.Shorten(command, 80), cmp.Or(context.Cause(ctx), err),
				strings.TrimSuffix(": "+said, ": "))
		}
	}
	return output, nil
}
