package store

import (
	"os"
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
)

// Mark names something that Muster must do only once. Marks are plain files,
// so that rebuilding the database repeats nothing.
type Mark string

// The marks.
const (
	// NotifiedLogin holds the id of the login that has had its notification.
	NotifiedLogin Mark = "notified-login"
	// OfferedElsewhere holds the stopped builders of other machines that have had theirs.
	OfferedElsewhere Mark = "offered-elsewhere"
	// AutostartAnswered is set once the user has said yes or no to launch at login.
	AutostartAnswered Mark = "autostart-answered"
	// ToldHandoffs holds the changes of handoffs that have had their notification, and Teammates the people of earlier ones.
	ToldHandoffs Mark = "told-handoffs"
	Teammates    Mark = "teammates"
	// secretsCleaned is set once nothing in the data folder has the secrets that an earlier release left there.
	secretsCleaned Mark = "secrets-cleaned"
)

// Mark returns a mark's value, or "".
func (s *Store) Mark(mark Mark) string {
	value, _ := os.ReadFile(s.markFile(mark))
	return string(value)
}

// SetMark sets a mark's value.
func (s *Store) SetMark(mark Mark, value string) error {
	defer s.Touch()
	return safefile.Ensure(s.markFile(mark), []byte(value))
}

func (s *Store) markFile(mark Mark) string { return filepath.Join(s.paths.Data, "marks", string(mark)) }

func (s *Store) clearMark(mark Mark) error {
	if err := os.Remove(s.markFile(mark)); err != nil && !os.IsNotExist(err) {
		return err
	}
	return nil
}
