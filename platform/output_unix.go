//go:build unix

package platform

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// StartPrinting starts a command, and returns what copies its standard output and waits for its end.
// The command's WaitDelay bounds only the wait for a process that it leaves behind. Go's own would
// also drop what the command itself printed, if the machine or the reader is that slow.
func StartPrinting(cmd *exec.Cmd, output io.Writer) (wait func() error, err error) {
	pipe, printer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout = printer
	if err := errors.Join(cmd.Start(), printer.Close()); cmd.Process == nil {
		_ = pipe.Close()
		return nil, err
	}
	return func() error {
		ended := make(chan error, 1)
		go func() {
			ended <- cmd.Wait()
			_ = pipe.SetReadDeadline(time.Now().Add(cmd.WaitDelay))
		}()
		_, err := io.Copy(output, pipe)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			err = copyUnread(output, pipe)
		}
		_ = pipe.Close() // ends a command that prints more than is wanted
		return cmp.Or(<-ended, err)
	}, nil
}

// copyUnread copies what is in a pipe now, and waits for no more.
func copyUnread(output io.Writer, pipe *os.File) error {
	const largestPipe = 1 << 20
	raw, err := pipe.SyscallConn()
	if err != nil {
		return err
	}
	unread := make([]byte, largestPipe)
	size := 0
	// An empty pipe answers with an error.
	err = raw.Control(func(fd uintptr) { size, _ = syscall.Read(int(fd), unread) })
	if size > 0 {
		_, err = output.Write(unread[:size])
	}
	return err
}
