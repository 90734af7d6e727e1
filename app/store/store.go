// Package store keeps what must outlast a restart: the workspaces and the
// builders' records. SQLite is the truth; a copy of each record in a small file
// lets a damaged database be rebuilt.
package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// Store is the state of one Muster home. It holds nothing open between calls,
// so it never keeps using a database that another process has set aside.
type Store struct {
	paths config.Paths

	mu      sync.Mutex // guards notices
	notices []string
	// cleaningFailed keeps a full disk from costing an attempt at every read.
	cleaningFailed atomic.Bool
}

// New returns the store under paths.
func New(paths config.Paths) *Store { return &Store{paths: paths} }

// State is the store's content at one moment.
type State struct {
	Workspaces []string
	// Records are in the order of their making.
	Records []Record
	// Leftovers are the worktrees in the trash that belong to no builder.
	Leftovers []Entry
	// Fault is why the database could not be opened, if the state is from the copies.
	Fault error
}

// Read returns the whole state. Where the database cannot be opened, as on a
// full disk, it reads the copies instead.
func (s *Store) Read(ctx context.Context) (State, error) {
	state, err := s.read(ctx)
	if err != nil || !s.needsCleaning(state) {
		return state, err
	}
	if err := s.cleanSecrets(ctx); err != nil && ctx.Err() == nil {
		s.cleaningFailed.Store(true)
		s.notice(fmt.Sprintf("secrets that an earlier Muster stored may still be in %s: %v; the next command tries again",
			s.paths.Data, err))
	}
	return s.read(ctx)
}

// ReadAbout is Read for one builder. Where that has a record, the state has no records but those with its id.
func (s *Store) ReadAbout(ctx context.Context, ref builder.Ref) (State, error) {
	// As insert spells it. Looking for a text is far quicker than having SQLite parse each record.
	id, _ := json.Marshal(ref.ID)
	state, err := s.readWhere(ctx, `instr(record, ?)`, `"id":`+string(id))
	found := slices.ContainsFunc(state.Records, func(record Record) bool { return record.Ref() == ref && record.Intent != Removed })
	if err != nil || !found || s.needsCleaning(state) {
		return s.Read(ctx)
	}
	return state, nil
}

func (s *Store) read(ctx context.Context) (State, error) { return s.readWhere(ctx, `true`) }

func (s *Store) readWhere(ctx context.Context, condition string, args ...any) (State, error) {
	var state State
	err := s.transact(ctx, reading, func(tx *sql.Tx) error {
		paths, err := workspaces(ctx, tx)
		if err != nil {
			return err
		}
		rows, err := selectRows(ctx, tx, `SELECT record FROM builders WHERE `+condition+` ORDER BY rowid`, args...)
		state = State{Workspaces: paths}
		state.add(rows)
		return err
	})
	if _, newer := errors.AsType[*NewerError](err); err == nil || newer || ctx.Err() != nil {
		return state, err
	}
	state, copiesErr := s.readCopies()
	state.Fault = err
	return state, copiesErr
}

// Get returns one record.
func (s *Store) Get(ctx context.Context, key string) (Record, error) {
	found, err := s.get(ctx, key)
	return found.Record, err
}

func (s *Store) get(ctx context.Context, key string) (row, error) {
	var found []row
	err := s.transact(ctx, reading, func(tx *sql.Tx) (err error) {
		found, err = selectRows(ctx, tx, `SELECT record FROM builders WHERE key = ?`, key)
		return err
	})
	if err != nil {
		return row{}, err
	}
	if len(found) == 0 {
		return row{}, errors.New("the builder has just been purged")
	}
	return found[0], nil
}

// Put stores a record durably. A new one loses every secret that its shape gives away, whoever made it.
func (s *Store) Put(ctx context.Context, record Record) error {
	return s.put(ctx, row{Record: record})
}

func (s *Store) put(ctx context.Context, one row) error {
	one.Record = one.withoutSecrets(nil, nil)
	one.Version = Version
	defer s.TouchRecord(one.Key)
	return s.transact(ctx, writing, func(tx *sql.Tx) error {
		if err := s.writeCopies(one); err != nil {
			return err
		}
		return insert(ctx, tx, one)
	})
}

// Delete forgets a builder or a leftover, and its small files with it.
func (s *Store) Delete(ctx context.Context, entry Entry) error {
	defer s.touchGone(entry.Key)
	// Files first: on a full disk, that makes room for the transaction.
	if err := s.removeCopies(entry); err != nil {
		return err
	}
	if err := s.Forget(ctx, entry.Key); err != nil {
		return err
	}
	return s.transact(ctx, writing, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM builders WHERE key = ?`, entry.Key)
		return err
	})
}

// AddWorkspace puts a folder at the end of the list, unless it is listed.
func (s *Store) AddWorkspace(ctx context.Context, path string) error {
	return s.changeWorkspaces(ctx, `INSERT OR IGNORE INTO workspaces (path) VALUES (?)`, path)
}

// RemoveWorkspace takes a folder off the list.
func (s *Store) RemoveWorkspace(ctx context.Context, path string) error {
	return s.changeWorkspaces(ctx, `DELETE FROM workspaces WHERE path = ?`, path)
}

func (s *Store) changeWorkspaces(ctx context.Context, statement, path string) error {
	defer s.Touch()
	return s.transact(ctx, writing, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, statement, path); err != nil {
			return err
		}
		list, err := workspaces(ctx, tx)
		if err != nil {
			return err
		}
		return safefile.WriteJSON(s.workspacesCopy(), list)
	})
}

// Notices returns what this process has had to do about a damaged database, or one of an earlier release.
func (s *Store) Notices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.notices)
}

func (s *Store) notice(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.notices, text) {
		s.notices = append(s.notices, text)
	}
}

func workspaces(ctx context.Context, tx *sql.Tx) ([]string, error) {
	return column(tx.QueryContext(ctx, `SELECT path FROM workspaces ORDER BY position`))
}

func column(rows *sql.Rows, err error) ([]string, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values := []string{}
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
