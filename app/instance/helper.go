package instance

import (
	"cmp"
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

// StartTold starts Muster in a role that takes its orders on its input. Where there is systemd it gets a scope of its own, so that it does not end with the tray's.
func StartTold(role string) (platform.Process, io.WriteCloser, error) {
	self, err := platform.Self()
	if err != nil {
		return platform.Process{}, nil, err
	}
	if scope := platform.OwnScope(); scope != nil {
		if process, orders, err := startTold(append(scope, self, role)); err == nil {
			return process, orders, nil
		}
	}
	return startTold([]string{self, role})
}

func startTold(argv []string) (platform.Process, io.WriteCloser, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = "/"
	orders, inErr := cmd.StdinPipe()
	reply, outErr := cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = platform.StartDetached(cmd)
	}
	if err != nil {
		return platform.Process{}, nil, err
	}
	_, err = io.ReadFull(reply, make([]byte, len(Ready)))
	started, inspectErr := platform.Inspect(cmd.Process.Pid)
	if err = cmp.Or(err, inspectErr); err != nil {
		return platform.Process{}, nil, fmt.Errorf("%s ended as soon as it had started: %w", argv[0], err)
	}
	return started.Process, orders, nil
}
