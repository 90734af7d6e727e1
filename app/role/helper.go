package role

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/muster-app/muster/platform"
)

// StartSelf starts Muster in another role, to outlive this process.
func StartSelf(args ...string) error {
	_, err := StartHelper(args...)
	return err
}

// StartHelper is StartSelf for a caller that must know the process again.
func StartHelper(args ...string) (platform.Process, error) {
	self, err := platform.Self()
	if err != nil {
		return platform.Process{}, err
	}
	cmd := exec.Command(self, args...)
	// In the caller's folder, it would keep a worktree from being cleaned up.
	cmd.Dir = "/"
	if err := platform.StartDetached(cmd); err != nil {
		return platform.Process{}, err
	}
	started, _ := platform.Inspect(cmd.Process.Pid) // one that has ended already is never alive
	return started.Process, nil
}

// Ready is what a process that StartTold started prints first.
const Ready = "ready\n"

// StartTold starts Muster in a role that takes its orders on its input. Where there is systemd it gets
// a scope of its own, so that it neither ends with the tray nor takes the tray along when it runs out of memory.
func StartTold(ctx context.Context, role string) (platform.Process, io.WriteCloser, error) {
	self, err := platform.Self()
	if err != nil {
		return platform.Process{}, nil, err
	}
	cmd := exec.Command(self, role)
	cmd.Dir = "/"
	orders, inErr := cmd.StdinPipe()
	reply, outErr := cmd.StdoutPipe()
	err = errors.Join(inErr, outErr)
	if err == nil {
		err = platform.StartDetached(cmd)
	}
	if err != nil {
		return platform.Process{}, nil, err
	}
	_, err = io.ReadFull(reply, make([]byte, len(Ready)))
	started, inspectErr := platform.Inspect(cmd.Process.Pid)
	if err = cmp.Or(err, inspectErr); err != nil {
		return platform.Process{}, nil, fmt.Errorf("%s ended as soon as it had started: %w", self, err)
	}
	if err := (platform.Scope{Kind: "run"}).Keep(ctx, started.PID); err != nil {
		_ = orders.Close() // with no orders, it ends
		return platform.Process{}, nil, err
	}
	return started.Process, orders, nil
}
