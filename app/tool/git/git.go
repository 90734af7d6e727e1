// Package git is the one doorway to git: it creates, inspects, merges, salvages and restores worktrees.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/platform"
)

// git runs git in a folder and returns its output, without the final line break.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	return call{dir: dir}.text(ctx, args...)
}

// call is how git is run, where the folder does not say it all.
type call struct {
	dir    string
	env    platform.Environment
	input  io.Reader
	output io.Writer
	// options stand before git's command.
	options []string
	// selfContained is true where the caller knows that git will start no program of the user's.
	selfContained bool
}

// with returns the call with settings of git's, given as NAME=VALUE.
func (c call) with(settings ...string) call {
	for _, setting := range settings {
		c.options = slices.Concat(c.options, []string{"-c", setting})
	}
	return c
}

// hookless is for a worktree with somebody else's files: with core.hooksPath, those may be the hooks.
func (c call) hookless() call { return c.with("core.hooksPath=/dev/null", "core.fsmonitor=false") }

// exitError is git's refusal.
type exitError struct {
	message string
	status  int
	stderr  string
}

func (e *exitError) Error() string { return e.message }

// exited reports whether git ran, and ended with a status.
func exited(err error, status int) bool {
	exit, ran := errors.AsType[*exitError](err)
	return ran && exit.status == status
}

// complained reports whether git ran, and refused in these words. It has no other way to tell some causes apart.
func complained(err error, words string) bool {
	exit, ran := errors.AsType[*exitError](err)
	return ran && strings.Contains(exit.stderr, words)
}

// text returns git's output, without the final line break, also with an error.
func (c call) text(ctx context.Context, args ...string) (string, error) {
	var output strings.Builder
	c.output = &output
	err := c.run(ctx, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

func (c call) run(ctx context.Context, args ...string) error {
	need := c.needOf(ctx, args[0])
	err := c.runWith(ctx, need, args)
	// The system's git may be too old for a repository that the user's own git made.
	if need == ifKnown && complained(err, "unknown repository extension") && rewind(c.input) {
		return c.runWith(ctx, once, args)
	}
	if err != nil && need == once {
		forgetLogin()
	}
	return err
}

func rewind(input io.Reader) bool {
	seeker, can := input.(io.Seeker)
	if !can {
		return input == nil
	}
	_, err := seeker.Seek(0, io.SeekStart)
	return err == nil
}

// redirecting are variables that would point git elsewhere, as they do when a git hook runs Muster.
var redirecting = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
}

func (c call) runWith(ctx context.Context, need loginNeed, args []string) error {
	env, shellErr := environment(ctx, need)
	program, err := platform.FindProgram("git", env["PATH"], "")
	if err != nil {
		if program, err = platform.FindTool(ctx, "git"); err != nil {
			return err
		}
	}
	for _, name := range redirecting {
		delete(env, name)
	}
	// Looking must not rewrite the index, and nobody is there to type a password.
	env["GIT_OPTIONAL_LOCKS"], env["GIT_TERMINAL_PROMPT"], env["LC_ALL"] = "0", "0", "C"
	maps.Copy(env, c.env)

	var stderr bytes.Buffer
	argv := slices.Concat([]string{program, "-C", c.dir}, c.options, args)
	err = system.Run(ctx, system.Command{Argv: argv, Env: env, Input: c.input, Output: c.output, Errors: &stderr})
	if err == nil {
		return nil
	}
	cause := cmp.Or(strings.TrimSpace(stderr.String()), cmp.Or(context.Cause(ctx), err).Error())
	switch {
	case strings.Contains(cause, "No space left"), strings.Contains(cause, "unable to write"), strings.Contains(cause, "couldn't write"):
		cause += "; if the disk is full, free some space and try again"
	case shellErr != nil && ctx.Err() == nil:
		cause += "; it ran without your shell's variables: " + shellErr.Error()
	case strings.Contains(cause, ": not found"), strings.Contains(cause, "command not found"):
		cause += "; install that program, or add its folder to PATH in your shell's start-up file"
		system.ForgetLoginEnv(ctx)
	}
	return &exitError{message: fmt.Sprintf("git %s: %s", args[0], cause), status: system.ExitStatus(err), stderr: stderr.String()}
}

// piped starts git, and returns its output as it comes. Once stop has returned, git has ended.
func (c call) piped(ctx context.Context, args ...string) (output io.Reader, stop func()) {
	reader, writer := io.Pipe()
	c.output = writer
	var running sync.WaitGroup
	running.Go(func() { _ = writer.CloseWithError(c.run(ctx, args...)) })
	return reader, func() {
		_ = reader.Close()
		running.Wait()
	}
}

// tempDir makes a folder for what git needs only for a moment.
func tempDir() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", "muster-git")
	if err != nil {
		return "", nil, safefile.Explain(err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }, nil
}

// scratch returns a call whose new objects and index go to a temporary folder, so that looking leaves no trace.
func scratch(top string) (c call, remove func(), err error) {
	dir, remove, err := tempDir()
	if err != nil {
		return call{}, nil, err
	}
	if c, err = scratchIn(top, dir); err != nil {
		remove()
	}
	return c, remove, err
}

func scratchIn(top, dir string) (call, error) {
	common, err := CommonDir(top)
	return call{dir: top, env: platform.Environment{
		"GIT_OBJECT_DIRECTORY": dir, "GIT_INDEX_FILE": filepath.Join(dir, "index"),
		"GIT_ALTERNATE_OBJECT_DIRECTORIES": quotePath(filepath.Join(common, "objects")),
	}}, err
}
