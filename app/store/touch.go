package store

import (
	"os"

	"github.com/muster-app/muster/app/base/safefile"
)

// Touch has whoever watches the state read everything again.
func (s *Store) Touch() { safefile.Touch(s.paths.Changed()) }

// TouchRecord has them read one record again, with its builder.
func (s *Store) TouchRecord(key string) {
	file := s.paths.ChangeOf(key)
	// Nobody watches for a record that is new.
	isNew := !safefile.Exists(file)
	s.touchPart(file)
	if isNew {
		s.touchPart(s.paths.ChangedList())
	}
}

// TouchNotes has them read all again but the builders that have records.
func (s *Store) TouchNotes() { s.touchPart(s.paths.ChangedNotes()) }

func (s *Store) touchGone(key string) {
	_ = os.Remove(s.paths.ChangeOf(key)) // one that stays harms nothing
	s.touchPart(s.paths.ChangedList())
}

func (s *Store) touchPart(file string) {
	safefile.Touch(file)
	// A full disk has no room for another file.
	if !safefile.Exists(file) {
		s.Touch()
	}
}

// Touched returns what to watch for every touch.
func (s *Store) Touched() []string { return []string{s.paths.Changed(), s.paths.ChangeOf("*")} }
