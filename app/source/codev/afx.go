package codev

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

const (
	// afxGrace is how long a cancelled afx may go on. Cut off midway, it could leave a terminal that Codev has no row for.
	afxGrace          = 10 * time.Second
	architectVariable = "CODEV_ARCHITECT_NAME"
)

// afx is the one doorway to Codev's command, in one workspace.
type afx struct {
	program, dir string
	env          platform.Environment
}

// findAfx uses the login's environment, since every agent inherits that of the Tower that afx starts.
func (f farm) findAfx(ctx context.Context, workspace string) (afx, error) {
	// afx looks upwards for its workspace, and would act on the same id in another.
	if root := rootAround(workspace); !safefile.Exists(workspace) || root != "" && root != workspace {
		return afx{}, fmt.Errorf("its workspace %s is gone or no longer a repository; put it back", workspace)
	}
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return afx{}, err
	}
	env := agent.WithoutCaller(login)
	delete(env, architectVariable)
	env["TERM"] = "xterm-256color"
	if string(f) != filepath.Join(env["HOME"], ".agent-farm") || env[farmVariable] != "" {
		env[farmVariable] = string(f)
	}
	program, err := platform.FindProgram("afx", env["PATH"], workspace)
	if err != nil {
		system.ForgetLoginEnv(ctx)
	}
	return afx{program: program, dir: workspace, env: env}, err
}

// rootAround returns the nearest folder that afx would take for a workspace, or "".
func rootAround(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if safefile.Exists(filepath.Join(dir, "codev")) || safefile.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return ""
}

// as returns afx acting for an architect. Without one, Codev gives a builder to main.
func (a afx) as(architect string) afx {
	if architect != "" {
		a.env = maps.Clone(a.env)
		a.env[architectVariable] = architect
	}
	return a
}

func (a afx) run(ctx context.Context, args ...string) error {
	return a.execute(ctx, args[0], system.Command{Argv: append([]string{a.program}, args...)})
}

// startTower starts Tower in a scope of its own, so that it does not end with the tray.
func (a afx) startTower(ctx context.Context) error {
	// The shell holds afx back until it is in the scope.
	held, gate := io.Pipe()
	return a.execute(ctx, "tower", system.Command{
		Argv:  []string{"/bin/sh", "-c", `read -r _ && exec "$0" tower start </dev/null`, a.program},
		Input: held,
		Started: func(pid int) {
			if (platform.Scope{Kind: "tower"}).Keep(ctx, pid) == nil {
				_, _ = io.WriteString(gate, "\n") // a shell that has ended shows in its status
			}
			_ = gate.Close()
		},
	})
}

// execute runs afx for as long as it takes.
func (a afx) execute(ctx context.Context, verb string, command system.Command) error {
	ctx, over := slow.Wait(ctx, "Codev's afx")
	defer over()
	graced, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(afxGrace, kill) })()
	command.Dir = a.dir
	command.Env = a.env
	command.IsClient = true
	output, complaints, err := system.Capture(graced, command)
	if err == nil {
		return nil
	}
	system.ForgetLoginEnv(ctx)
	cause := cmp.Or(agent.SecretsOf(a.env).Redact(complaint(output+complaints)), cmp.Or(ctx.Err(), err).Error())
	if strings.Contains(cause, "Failed to fetch issue") {
		return fmt.Errorf(
			"the forge is unreachable, and Codev needs it to resume a builder; check the network and `gh auth status` (afx: %s)",
			cause,
		)
	}
	return fmt.Errorf("%s %s: %s", filepath.Base(a.program), verb, cause)
}

// complaint picks afx's errors out of its output, or else its last lines.
func complaint(output string) string {
	output = regexp.MustCompile(`\x1b\[[0-9;]*m`).ReplaceAllString(output, "")
	var errs []string
	for line := range strings.Lines(output) {
		if _, text, isError := strings.Cut(line, "[error]"); isError {
			errs = append(errs, text)
		}
	}
	if len(errs) == 0 {
		errs = agent.LastLines(output, 3)
		slices.Reverse(errs)
	}
	return builder.Shorten(builder.OneLine(strings.Join(errs, " ")), 600)
}
