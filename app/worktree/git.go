// Package worktree is the one doorway to git: it creates, inspects, salvages and restores worktrees.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/muster-app/muster/platform"
)

// git runs git in a folder and returns its output, without the final line break.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	program, err := platform.FindTool(ctx, "git")
	if err != nil {
		return "", err
	}
	env := platform.CurrentEnvironment()
	// Set by a git hook that runs Muster, these would point git at another worktree.
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"} {
		delete(env, name)
	}
	// Looking must not rewrite the index, and nobody is there to type a password.
	env["GIT_OPTIONAL_LOCKS"], env["GIT_TERMINAL_PROMPT"], env["LC_ALL"] = "0", "0", "C"
	cmd := exec.CommandContext(ctx, program, append([]string{"-C", dir}, args...)...)
	cmd.Env, cmd.WaitDelay = env.List(), time.Second
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		cause := cmp.Or(strings.TrimSpace(stderr.String()), err.Error())
		if strings.Contains(cause, "No space left") || strings.Contains(cause, "unable to write") || strings.Contains(cause, "couldn't write") {
			cause += "; if the disk is full, free some space and try again"
		}
		return "", fmt.Errorf("git %s: %s", args[0], cause)
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}
