package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// maxOffs bounds the record. An older gap than these is counted as if the machine had been on.
const maxOffs = 200

// Off is a time in which the machine was off, as far as Muster can tell: from the last that it wrote to the next start.
type Off struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Downtime is when the machine was off, the earliest first.
type Downtime []Off

// Forgive moves a time forward by all that the machine has been off since.
func (d Downtime) Forgive(then time.Time) time.Time {
	forgiven := then
	for _, off := range d {
		if off.To.After(then) {
			forgiven = forgiven.Add(min(off.To.Sub(off.From), off.To.Sub(then)))
		}
	}
	return forgiven
}

// boots is the record of downtime, with the life of the machine in which it was last brought up to date.
type boots struct {
	Life string   `json:"life"`
	Offs Downtime `json:"offs"`
}

func (s *Store) bootsFile() string { return filepath.Join(s.paths.Data, "boots.json") }

// Downtime returns when the machine was off.
func (s *Store) Downtime() Downtime {
	record, _ := s.readBoots()
	return record.Offs
}

// readBoots adds the time before this start, unless that is recorded.
func (s *Store) readBoots() (record boots, recorded bool) {
	record, _ = safefile.ReadJSON[boots](s.bootsFile()) // with none, no earlier gap is known
	if record.Life == platform.LifeID() {
		return record, true
	}
	record.Life = platform.LifeID()
	if off := (Off{From: s.lastWritten(), To: platform.LifeBegan()}); !off.From.IsZero() && off.From.Before(off.To) {
		record.Offs = append(record.Offs[max(0, len(record.Offs)-maxOffs+1):], off)
	}
	return record, false
}

// NoteBoot records how long the machine was off. Call it before anything else is written, since that would hide the gap.
func (s *Store) NoteBoot(ctx context.Context) error {
	if record, _ := safefile.ReadJSON[boots](s.bootsFile()); record.Life == platform.LifeID() {
		return nil
	}
	unlock, err := safefile.Lock(ctx, s.paths.Lock("boots"))
	if err != nil {
		return err
	}
	defer unlock()
	record, recorded := s.readBoots()
	if recorded {
		return nil
	}
	return safefile.WriteJSON(s.bootsFile(), record)
}

// lastWritten is the last sign of life. At a shutdown, the tray writes to its log and each supervisor to its builder's folder.
func (s *Store) lastWritten() (last time.Time) {
	paths := append(pathsIn(s.paths.Logs()), s.paths.Changed(), s.bootsFile())
	for _, dir := range pathsIn(s.paths.Builders()) {
		paths = append(paths, pathsIn(dir)...)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}
