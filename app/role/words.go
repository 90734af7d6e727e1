package role

import (
	"bufio"
	"net"
	"strings"
	"sync"
)

// Words keeps what other processes tell the windows' one, until that has time for it.
type Words struct {
	listener net.Listener
	arrived  chan struct{}

	mu      sync.Mutex // guards waiting
	waiting []string
}

// HearWords takes words from a listener until Close.
func HearWords(listener net.Listener) *Words {
	w := &Words{listener: listener, arrived: make(chan struct{}, 1)}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			// Each by itself and with no deadline, so that a slow sender is heard, and holds up no other.
			go w.read(conn)
		}
	}()
	return w
}

func (w *Words) read(conn net.Conn) {
	defer conn.Close()
	word, err := bufio.NewReader(conn).ReadString('\n')
	if err != nil {
		return // it only looked whether anyone listens
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting = append(w.waiting, strings.TrimSpace(word))
	if len(w.arrived) == 0 {
		w.arrived <- struct{}{}
	}
}

// Arrived receives when there are words for Next.
func (w *Words) Arrived() <-chan struct{} { return w.arrived }

// Next takes the oldest word, if there is one.
func (w *Words) Next() (word string, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.waiting) == 0 {
		return "", false
	}
	word = w.waiting[0]
	w.waiting = w.waiting[1:]
	return word, true
}

// Close closes the listener, and returns the words that nobody has taken.
func (w *Words) Close() []string {
	_ = w.listener.Close()
	w.mu.Lock()
	defer w.mu.Unlock()
	left := w.waiting
	w.waiting = nil
	return left
}
