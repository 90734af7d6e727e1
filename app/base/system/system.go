// Package system is what Muster takes from the computer that it runs on: two environments, the process table and other programs.
//
// A System travels in the context, because every call that needs one has a context already, and git alone has a hundred callers.
package system

import (
	"context"

	"github.com/muster-app/muster/platform"
)

// System is the computer. A test replaces any of its parts.
type System struct {
	// Env returns this process's environment, as a copy.
	Env func() platform.Environment
	// LoginEnv returns what a new terminal of the user's would have. With an error it returns Env's.
	LoginEnv func(context.Context) (platform.Environment, error)
	// ForgetLoginEnv makes LoginEnv ask again.
	ForgetLoginEnv func()
	Processes      func() ([]platform.ProcessInfo, error)
	Run            func(context.Context, Command) error
}

// Real returns this computer.
func Real() System {
	return System{
		Env:            platform.CurrentEnvironment,
		LoginEnv:       platform.LoginEnvironment,
		ForgetLoginEnv: platform.ForgetLoginEnvironment,
		Processes:      platform.Processes,
		Run:            run,
	}
}

type contextKey struct{}

// With returns a context whose calls use a system.
func With(ctx context.Context, s System) context.Context {
	return context.WithValue(ctx, contextKey{}, s)
}

// from returns the real system for the helper processes, which have no app to give them one.
func from(ctx context.Context) System {
	if s, given := ctx.Value(contextKey{}).(System); given {
		return s
	}
	return Real()
}

// Env returns this process's environment.
func Env(ctx context.Context) platform.Environment { return from(ctx).Env() }

// LoginEnv returns what a new terminal of the user's would have. With an error it returns this process's environment.
func LoginEnv(ctx context.Context) (platform.Environment, error) { return from(ctx).LoginEnv(ctx) }

// ForgetLoginEnv makes the next LoginEnv ask again, so that a retry sees the fix that a failure asked for.
func ForgetLoginEnv(ctx context.Context) { from(ctx).ForgetLoginEnv() }

// Processes returns the process table.
func Processes(ctx context.Context) ([]platform.ProcessInfo, error) { return from(ctx).Processes() }

// Run runs a program to its end.
func Run(ctx context.Context, command Command) error { return from(ctx).Run(ctx, command) }
