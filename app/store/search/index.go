// Package search is the index of what the builders have said and changed. It has nothing that their copies and checkpoints lack,
// so it can be deleted at any time.
package search

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
)

// What is deleted is overwritten, in the table's own structures and in the file, and no log outlasts a change.
const (
	options = "_pragma=secure_delete(1)&_pragma=journal_mode(DELETE)&_txlock=immediate"
	schema  = `
CREATE TABLE IF NOT EXISTS subjects (number INTEGER PRIMARY KEY, key TEXT UNIQUE, stamp TEXT, count INTEGER, digest TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(said, file, at UNINDEXED, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0);
INSERT INTO texts (texts, rank) VALUES ('secure-delete', 1);
PRAGMA user_version = 1`
)

// A subject's texts have the row ids from its number times this on, so that they can be found and deleted as a range.
const perSubject = 1 << 24

// Index is open for one process at a time.
type Index struct {
	db     *sql.DB
	unlock safefile.Unlock
}

// Open waits for the index, and makes it if there is none.
func Open(ctx context.Context, paths config.Paths) (*Index, error) {
	unlock, err := safefile.Lock(ctx, paths.Lock("search"))
	if err != nil {
		return nil, err
	}
	index := &Index{unlock: unlock}
	if index.db, err = open(ctx, paths.SearchIndex()); err != nil {
		unlock()
		return nil, err
	}
	return index, nil
}

func open(ctx context.Context, path string) (*sql.DB, error) {
	// SQLite would make it readable by all.
	file, err := os.OpenFile(path, os.O_CREATE, 0o600)
	if err != nil {
		return nil, safefile.Explain(err)
	}
	_ = file.Close()
	db, err := safefile.OpenDatabase(path, options)
	if err != nil {
		return nil, err
	}
	var version int
	if err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err == nil && version == 0 {
		_, err = db.ExecContext(ctx, schema)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close lets another process have it.
func (x *Index) Close() {
	_ = x.db.Close()
	x.unlock()
}

// Erase deletes the index.
func Erase(ctx context.Context, paths config.Paths) (err error) {
	if unlock, err := safefile.Lock(ctx, paths.Lock("search")); err == nil {
		defer unlock()
	}
	for _, path := range []string{paths.SearchIndex(), paths.SearchIndex() + "-journal"} {
		if fault := os.Remove(path); !errors.Is(fault, fs.ErrNotExist) {
			err = errors.Join(err, fault)
		}
	}
	return err
}

// Forget takes a subject out of the index or, where that fails, deletes the index.
func Forget(ctx context.Context, paths config.Paths, key string) error {
	if !safefile.Exists(paths.SearchIndex()) {
		return nil
	}
	index, err := Open(ctx, paths)
	if err == nil {
		err = index.Drop(ctx, key)
		index.Close()
	}
	if err != nil {
		return Erase(ctx, paths)
	}
	return nil
}

// Text is something that was said, or the names of some files.
type Text struct {
	Said, File string
	At         time.Time
}

// Stamps returns the stamp that each subject was last put with.
func (x *Index) Stamps(ctx context.Context) (map[string]string, error) {
	rows, err := x.db.QueryContext(ctx, "SELECT key, stamp FROM subjects")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	stamps := map[string]string{}
	for rows.Next() {
		var key, stamp string
		if err := rows.Scan(&key, &stamp); err != nil {
			return nil, err
		}
		stamps[key] = stamp
	}
	return stamps, rows.Err()
}

func (x *Index) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := x.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

const deleteTexts = `DELETE FROM texts WHERE rowid >= ?1 * ?2 AND rowid < (?1 + 1) * ?2`

// Drop takes a subject out.
func (x *Index) Drop(ctx context.Context, key string) error {
	return x.transact(ctx, func(tx *sql.Tx) error {
		var number int64
		err := tx.QueryRowContext(ctx, "DELETE FROM subjects WHERE key = ? RETURNING number", key).Scan(&number)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, deleteTexts, number, perSubject)
		}
		return err
	})
}

func digestOf(texts []Text) string {
	sum := sha256.New()
	for _, one := range texts {
		fmt.Fprintln(sum, one.At.UnixMilli(), len(one.Said), one.Said, one.File)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// Put gives a subject its texts. Where those only go on from the ones that it had, only the new ones are indexed.
func (x *Index) Put(ctx context.Context, key, stamp string, texts []Text) error {
	return x.transact(ctx, func(tx *sql.Tx) error {
		var number int64
		var had int
		var digest string
		err := tx.QueryRowContext(ctx, `INSERT INTO subjects (key, stamp, count, digest) VALUES (?1, ?2, 0, '')
			ON CONFLICT (key) DO UPDATE SET stamp = ?2 RETURNING number, count, digest`, key, stamp).Scan(&number, &had, &digest)
		if err == nil && had > 0 && (had > len(texts) || digest != digestOf(texts[:had])) {
			had = 0
			_, err = tx.ExecContext(ctx, deleteTexts, number, perSubject)
		}
		for i := had; i < len(texts) && err == nil; i++ {
			_, err = tx.ExecContext(ctx, "INSERT INTO texts (rowid, said, file, at) VALUES (?, ?, ?, ?)",
				number*perSubject+int64(i), parted(texts[i].Said), parted(texts[i].File), texts[i].At.UnixMilli())
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, "UPDATE subjects SET count = ?, digest = ? WHERE number = ?", len(texts), digestOf(texts), number)
		}
		return err
	})
}

// wordBreak parts two words, and does not show.
const wordBreak = "\u200b"

// parted makes each character a word of its own in the scripts that have no spaces. SQLite would end a text at a NUL.
func parted(text string) string {
	var all strings.Builder
	for _, r := range text {
		switch {
		case r == 0:
			all.WriteByte(' ')
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			all.WriteString(wordBreak + string(r) + wordBreak)
		default:
			all.WriteRune(r)
		}
	}
	return all.String()
}
