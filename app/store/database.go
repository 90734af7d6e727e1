package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform/slow"
)

// migrations[n] takes the database from version n to n+1.
var migrations = [Version]string{
	`CREATE TABLE workspaces (position INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE);
	 CREATE TABLE builders (key TEXT NOT NULL UNIQUE, record TEXT NOT NULL);`,
}

var (
	errDamaged = errors.New("the database is damaged")
	errBehind  = errors.New("the database needs creating or migrating")
)

// NewerError refuses a state that a later release wrote.
type NewerError struct {
	Path    string
	Version int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s was written by a newer Muster (format %d; this one knows %d) and is left untouched; upgrade Muster",
		e.Path, e.Version, Version)
}

// access is the driver's options for a kind of transaction.
type access string

const (
	reading access = ""
	writing access = "_txlock=immediate&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)"
)

// transact runs work in one transaction, after creating, migrating or
// rebuilding the database if it needs that.
func (s *Store) transact(ctx context.Context, mode access, work func(*sql.Tx) error) error {
	waiting, over := slow.Wait(ctx, "another Muster's use of the state")
	defer over()
	for {
		// A transaction that finds the database busy has changed nothing.
		err := s.transactOnce(ctx, waiting, mode, work)
		if sqliteCode(err) != sqlite3.SQLITE_BUSY || waiting.Err() != nil {
			return err
		}
	}
}

// transactOnce waits for locks in waiting. The work has ctx, so that a look which gives up cuts off none.
func (s *Store) transactOnce(ctx, waiting context.Context, mode access, work func(*sql.Tx) error) error {
	unlock, err := safefile.LockShared(waiting, s.paths.Lock("state"))
	if err != nil {
		return err
	}
	err = s.attempt(ctx, mode, work)
	unlock()
	if !errors.Is(err, errBehind) && !damaged(err) {
		return s.explain(err)
	}

	if unlock, err = safefile.Lock(waiting, s.paths.Lock("state")); err != nil {
		return err
	}
	defer unlock()
	// Another process may have done the repair during the wait.
	if err = s.migrate(ctx); err == nil {
		err = s.attempt(ctx, mode, work)
	}
	if damaged(err) {
		if err = s.setAside(err); err == nil {
			err = s.migrate(ctx)
		}
		if err == nil {
			err = s.attempt(ctx, mode, work)
		}
	}
	return s.explain(err)
}

func (s *Store) attempt(ctx context.Context, mode access, work func(*sql.Tx) error) error {
	version, err := s.version(ctx)
	if err != nil {
		return err
	}
	if version < Version {
		return errBehind
	}
	return s.inTransaction(ctx, mode, work)
}

func (s *Store) inTransaction(ctx context.Context, mode access, work func(*sql.Tx) error) error {
	db, err := safefile.OpenDatabase(s.paths.Database(), string(mode))
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// version reads user_version without a writable connection, whose closing would rewrite a newer release's file.
// Only SQLite may open the file: closing any other descriptor of it drops the locks of all this process's connections.
func (s *Store) version(ctx context.Context) (version int, err error) {
	path := s.paths.Database()
	if !safefile.Exists(path) {
		return 0, nil
	}
	// With no log the file has it all, and any other reader would leave a new log behind.
	options := "mode=ro&immutable=1"
	if info, err := os.Stat(path + "-wal"); err == nil && info.Size() > 0 {
		options = "mode=ro"
	}
	db, err := safefile.OpenDatabase(path, options)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version)
	if err == nil && version > Version {
		err = &NewerError{Path: path, Version: version}
	}
	return version, err
}

// migrate brings the database up to date. A new one is filled from the copies.
func (s *Store) migrate(ctx context.Context) error {
	version, err := s.version(ctx)
	if err != nil || version == Version {
		return err
	}
	var copies State
	if version == 0 {
		if copies, err = s.readCopies(); err != nil {
			return err
		}
		// SQLite would make the file readable by all, and gives its journals the same mode.
		// No connection is open, since the caller has sole use of the state's lock.
		file, err := os.OpenFile(s.paths.Database(), os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		_ = file.Close()
	}
	err = s.inTransaction(ctx, writing+"&_pragma=journal_mode(WAL)", func(tx *sql.Tx) error {
		for i, migration := range migrations[version:] {
			if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d;", migration, version+i+1)); err != nil {
				return err
			}
		}
		return fill(ctx, tx, copies)
	})
	if err == nil && len(copies.Records) > 0 {
		s.notice("the state database was rebuilt from the records of " + builder.Count(len(copies.Records), "builder"))
	}
	return err
}

func fill(ctx context.Context, tx *sql.Tx, state State) error {
	for _, path := range state.Workspaces {
		if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO workspaces (path) VALUES (?)`, path); err != nil {
			return err
		}
	}
	for _, one := range state.rows() {
		if err := insert(ctx, tx, one); err != nil {
			return err
		}
	}
	return nil
}

// compact rewrites the database and empties its log, so that nothing that was deleted or replaced stays in either.
func (s *Store) compact(ctx context.Context) error {
	waiting, over := slow.Wait(ctx, "another Muster's use of the state")
	defer over()
	unlock, err := safefile.Lock(waiting, s.paths.Lock("state"))
	if err != nil {
		return err
	}
	defer unlock()
	db, err := safefile.OpenDatabase(s.paths.Database(), string(writing)+"&_pragma=temp_store(MEMORY)")
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, `VACUUM`); err != nil {
		return s.explain(err)
	}
	var busy, logged, moved int
	if err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &moved); err != nil {
		return s.explain(err)
	}
	if busy != 0 {
		return fmt.Errorf("another program is reading %s; close it", s.paths.Database())
	}
	return nil
}

func (s *Store) setAside(cause error) error {
	path := s.paths.Database()
	aside := builder.FreeName(path+".damaged-"+time.Now().Format("20060102-150405"), safefile.Exists)
	// The log goes first: left beside a new database, it would be replayed into it.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	s.notice(fmt.Sprintf("the state database could not be read (%v) and is set aside as %s", cause, aside))
	return nil
}

func sqliteCode(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// damaged counts a plain SQL error too: the statements are fixed, so it means a missing table.
func damaged(err error) bool {
	return errors.Is(err, errDamaged) || safefile.DatabaseDamaged(err) || sqliteCode(err) == sqlite3.SQLITE_ERROR
}

func (s *Store) explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_OK:
		return err
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return fmt.Errorf("cannot use %s: %w; if the disk is full or read-only, free some space or make it writable, and try again",
			s.paths.Database(), err)
	}
	return fmt.Errorf("cannot use %s: %w", s.paths.Database(), err)
}
