package store

import (
	"database/sql"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAReadKeepsTheLocksOfAnotherConnection(t *testing.T) {
	s := newStore(t)
	must(t, s.AddWorkspace(t.Context(), "/shop"))
	// Open from the start, since closing it would itself drop the locks.
	probe, err := os.Open(s.paths.Database())
	must(t, err)
	defer probe.Close()
	locked := func() bool {
		lock := unix.Flock_t{Type: unix.F_WRLCK}
		must(t, unix.FcntlFlock(probe.Fd(), unix.F_OFD_GETLK, &lock))
		return lock.Type != unix.F_UNLCK
	}
	must(t, s.transact(t.Context(), reading, func(tx *sql.Tx) error {
		_, err := workspaces(t.Context(), tx)
		must(t, err)
		before := locked()
		_, err = s.read(t.Context())
		if !before || !locked() {
			t.Errorf("locked before the read: %v; after it: %v", before, locked())
		}
		return err
	}))
}
