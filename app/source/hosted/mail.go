package hosted

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/source"
)

// CourierRole is the command that runs Deliver for one builder's key.
const CourierRole = "deliver-held"

const (
	maxHeld = 100
	// clearFor is how long a dialog must have been gone. One often leads to the next.
	clearFor = time.Second
)

// dialogError is a message that was not typed, since it would answer a dialog or join a draft.
type dialogError struct{ reason string }

func (e *dialogError) Error() string { return e.reason }

// mail returns the files of the held messages, oldest first.
func (f folder) mail() (paths []string) {
	entries, _ := os.ReadDir(f.file("mail"))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(f.file("mail"), entry.Name()))
		}
	}
	return paths
}

// Send implements source.Source. A message is held if it would answer a dialog, join a draft or overtake a held one.
func (s *Source) Send(ctx context.Context, b builder.Builder, message source.Message) (held string, err error) {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return "", err
	}
	held = "an earlier message is still held"
	if message.Force || b.HeldMessages == 0 {
		err = s.deliver(ctx, record, message, false)
		dialog, atDialog := errors.AsType[*dialogError](err)
		if !atDialog {
			return "", err
		}
		held = dialog.reason
	}
	return held, s.hold(record.Key, message.Text)
}

// Hold implements source.Mailbox.
func (s *Source) Hold(b builder.Builder, text string) error { return s.hold(b.Handle, text) }

func (s *Source) hold(key, text string) error {
	dir, number := s.folder(key), 0
	mail := dir.mail()
	if len(mail) >= maxHeld {
		return fmt.Errorf("%d messages are held for it already; answer its dialog or clear its prompt, or discard them", len(mail))
	}
	if len(mail) > 0 {
		number, _ = strconv.Atoi(filepath.Base(mail[len(mail)-1]))
	}
	if err := safefile.Ensure(filepath.Join(dir.file("mail"), fmt.Sprintf("%09d", number+1)), []byte(text)); err != nil {
		return err
	}
	return s.callCourier(key)
}

// callCourier starts a process that delivers the held messages, so that they need no tray.
func (s *Source) callCourier(key string) error {
	if busy, _ := safefile.Held(s.courierLock(key)); busy || len(s.folder(key).mail()) == 0 {
		return nil
	}
	return role.StartSelf(CourierRole, key)
}

func (s *Source) courierLock(key string) string { return s.paths.Lock("courier-" + key) }

// DiscardHeld takes back a builder's held messages, and returns them. The caller holds the builder's lock.
func (s *Source) DiscardHeld(b builder.Builder) (texts []string, err error) {
	for _, path := range s.folder(b.Handle).mail() {
		text, readErr := os.ReadFile(path)
		texts = append(texts, string(text))
		err = errors.Join(err, readErr, os.Remove(path))
	}
	return texts, err
}

// Deliver types a builder's held messages as its dialogs clear. It returns once
// none is left or the agent has ended; the next start takes up the rest.
func (s *Source) Deliver(ctx context.Context, key string) error {
	resign, err := safefile.TryLock(s.courierLock(key))
	if resign == nil {
		return err
	}
	defer resign()
	bell := watch.NewBell()
	alarms := watch.NewAlarms(ctx, bell.Ring)
	defer alarms.Close()
	typed := map[string]bool{}
	bell.Ring()
	for bell.Await(ctx, clearFor) {
		wake, err := s.deliverNext(ctx, key, resign, typed)
		if wake == nil {
			return err
		}
		alarms.Set(*wake)
	}
	return nil
}

// deliverNext tries the oldest message. It returns what calls for another try, or nil if nothing will.
// typed has the texts that are pasted and not yet entered.
func (s *Source) deliverNext(ctx context.Context, key string, resign safefile.Unlock, typed map[string]bool) (*watch.Triggers, error) {
	record, err := s.store.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	// Armed before the look, so that no change falls between them.
	known := s.freshFacts(record)
	printed := s.folder(key).printedFile()
	wake := &watch.Triggers{
		Processes: known.living,
		Files:     append(statusFiles(s.folder(key), record, known), printed, s.paths.ChangeOf(key), s.paths.Changed()),
	}
	if len(known.living) > 0 && s.tmux.AlertOnOutput(ctx, map[string]string{known.run.Pane: printed}) != nil {
		wake.Deadline = time.Now().Add(retryTmuxAfter)
	}
	if s.safeToType(ctx, record, source.Message{}, "") == nil {
		time.Sleep(clearFor)
	}

	unlock, err := source.LockBuilder(ctx, s.paths, record.Ref())
	if err != nil {
		return nil, err
	}
	defer unlock()
	mail := s.folder(key).mail()
	if len(mail) == 0 || len(s.freshFacts(record).living) == 0 {
		resign() // under the builder's lock, so that the next sender calls another courier
		return nil, nil
	}
	content, err := os.ReadFile(mail[0])
	if err != nil {
		return nil, err
	}
	text := string(content)
	if err := s.deliver(ctx, record, source.Message{Text: text}, typed[text]); err != nil {
		typed[text] = typed[text] || errors.Is(err, errNotEntered)
		return wake, nil
	}
	delete(typed, text)
	defer s.store.TouchRecord(key)
	if err := os.Remove(mail[0]); err != nil {
		return nil, err
	}
	wake.Deadline = time.Now()
	return wake, nil
}
