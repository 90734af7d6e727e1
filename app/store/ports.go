package store

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"strconv"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// The builders' ports lie below those that Linux and macOS hand out by chance.
const firstPort, lastPort = 21000, 31999

const portsKey = "given"

// portNotes has one note, with the first port of each builder by its handle.
func (s *Store) portNotes() Notes[map[string]int] { return NotesOf[map[string]int](s, "ports") }

// Ports returns the first port of each builder that has been given some, by its handle.
func (s *Store) Ports() map[string]int {
	given, _ := s.portNotes().Get(portsKey) // after damage each gets new ones, and those in use are passed over
	if given == nil {
		return map[string]int{}
	}
	return given
}

// Port returns the first of a builder's ports. One that has none yet gets some that no other has, and on which nothing listens.
func (s *Store) Port(ctx context.Context, handle string) (int, error) {
	if port := s.Ports()[handle]; port != 0 {
		return port, nil
	}
	unlock, err := safefile.Lock(ctx, s.paths.Lock("ports"))
	if err != nil {
		return 0, err
	}
	defer unlock()
	given := s.Ports()
	if given[handle] != 0 {
		return given[handle], nil
	}
	port := freePorts(given)
	if port == 0 {
		// Only now do those in the trash give theirs up, since their files may name them.
		state, _ := s.Read(ctx)
		for _, entry := range state.Trash() {
			delete(given, entry.Key)
		}
		port = freePorts(given)
	}
	if port == 0 {
		return 0, errors.New("no ports are free for it; clean some builders up")
	}
	given[handle] = port
	return port, s.portNotes().Put(portsKey, given)
}

// freePorts returns the first port of a free block, or 0.
func freePorts(given map[string]int) int {
	taken := slices.Sorted(maps.Values(given))
	for first := firstPort; first < lastPort; first += builder.PortCount {
		if _, has := slices.BinarySearch(taken, first); !has && unused(first) {
			return first
		}
	}
	return 0
}

func unused(first int) bool {
	for port := first; port < first+builder.PortCount; port++ {
		// On loopback, since a Mac's firewall asks the user about any other address.
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		if err != nil {
			return false
		}
		_ = listener.Close()
	}
	return true
}

func (s *Store) releasePorts(ctx context.Context, handle string) error {
	if s.Ports()[handle] == 0 {
		return nil
	}
	unlock, err := safefile.Lock(ctx, s.paths.Lock("ports"))
	if err != nil {
		return err
	}
	defer unlock()
	given := s.Ports()
	delete(given, handle)
	return s.portNotes().Put(portsKey, given)
}
