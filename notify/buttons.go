//go:build !linux

package notify

import (
	"crypto/rand"
	"strings"
	"sync"
)

// buttons are those of the notifications that are up. The system hands back only a text when one is pressed.
type buttons struct {
	mu   sync.Mutex // guards open
	open map[string][]Button
}

// add returns a name for a notification. It is random, so that a button left from an earlier tray leads nowhere.
func (b *buttons) add(notice Notice) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	name := rand.Text()
	if b.open == nil {
		b.open = map[string][]Button{}
	}
	if choices := notice.choices(); len(choices) > 0 {
		b.open[name] = choices
	}
	return name
}

// take forgets a notification, and returns its buttons.
func (b *buttons) take(name string) []Button {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer delete(b.open, name)
	return b.open[name]
}

// press takes a notification's name, a slash and a button's key.
func (b *buttons) press(word string) {
	name, key, _ := strings.Cut(word, "/")
	press(b.take(name), key)
}

// Arrived never receives: the service is part of the system.
func (*Notifier) Arrived() <-chan struct{} { return nil }

// Lost is never closed: a logout ends the process itself.
func (*Notifier) Lost() <-chan struct{} { return nil }
