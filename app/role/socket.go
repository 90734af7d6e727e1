package role

import (
	"context"
	"net"
	"os"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
)

// The roles that listen on a socket.
const (
	API     = "api"
	Windows = "windows"
)

// Listen claims a role and its socket, or returns ErrRunning. Closing the listener gives both up.
func Listen(paths config.Paths, role string) (net.Listener, error) {
	release, err := safefile.TryLock(paths.Lock(role))
	if err != nil {
		return nil, err
	}
	if release == nil {
		return nil, ErrRunning
	}
	listener, err := listen(paths, role)
	if err != nil {
		release()
		return nil, err
	}
	return roleListener{Listener: listener, release: release}, nil
}

func listen(paths config.Paths, role string) (net.Listener, error) {
	socket, err := paths.Socket(role)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(socket) // the lock is ours, so this is what a killed process left
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, safefile.Explain(err)
	}
	if err := os.Chmod(socket, 0o600); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

type roleListener struct {
	net.Listener
	release safefile.Unlock
}

func (l roleListener) Close() error {
	defer l.release()
	return l.Listener.Close()
}

// dial needs no deadline: the kernel takes or refuses the connection at once, however slow the listener is.
func dial(paths config.Paths, role string) (net.Conn, error) {
	socket, err := paths.Socket(role)
	if err != nil {
		return nil, err
	}
	return net.Dial("unix", socket)
}

// Answers reports whether some process listens in a role.
func Answers(paths config.Paths, role string) bool {
	conn, err := dial(paths, role)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// pause is the wait between two looks at a role that is changing hands.
func pause(ctx context.Context) error {
	select {
	case <-time.After(50 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
