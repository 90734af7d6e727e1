package platform

import (
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sys/unix"
)

type kernelQueue struct {
	fd int

	mu      sync.Mutex // guards watches
	watches map[uint64]func()
}

// OpenNodeQueue returns a queue with no watches.
func OpenNodeQueue() (NodeQueue, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	unix.CloseOnExec(fd)
	if _, err := unix.Kevent(fd, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD}}, nil, nil); err != nil {
		_ = unix.Close(fd)
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	q := &kernelQueue{fd: fd, watches: map[uint64]func(){}}
	go q.deliver()
	return q, nil
}

func (q *kernelQueue) Watch(path string, changed func()) (release func(), err error) {
	// O_EVTONLY keeps no disk from being ejected.
	fd, err := unix.Open(path, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	const anyChange = unix.NOTE_WRITE | unix.NOTE_EXTEND | unix.NOTE_ATTRIB | unix.NOTE_DELETE | unix.NOTE_RENAME | unix.NOTE_REVOKE
	wanted := unix.Kevent_t{Ident: uint64(fd), Filter: unix.EVFILT_VNODE, Flags: unix.EV_ADD | unix.EV_CLEAR, Fflags: anyChange}
	if _, err := unix.Kevent(q.fd, []unix.Kevent_t{wanted}, nil, nil); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	q.watches[wanted.Ident] = changed
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.watches, wanted.Ident)
		_ = unix.Close(fd) // that also takes it off the queue
	}, nil
}

func (q *kernelQueue) deliver() {
	defer func() { _ = unix.Close(q.fd) }()
	events := make([]unix.Kevent_t, 64)
	for {
		n, err := unix.Kevent(q.fd, nil, events, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return
		}
		for _, event := range events[:n] {
			if event.Filter == unix.EVFILT_USER {
				return
			}
			q.mu.Lock()
			changed := q.watches[event.Ident]
			q.mu.Unlock()
			if changed != nil {
				changed()
			}
		}
	}
}

func (q *kernelQueue) Close() {
	_, _ = unix.Kevent(q.fd, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
}
