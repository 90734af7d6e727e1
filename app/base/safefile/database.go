package safefile

import (
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// OpenDatabase opens a SQLite file on one connection, with the driver's query options.
func OpenDatabase(path, options string) (*sql.DB, error) {
	// Without fullfsync, a Mac's commit waits in the disk's own cache, which a power cut empties.
	const always = "_pragma=busy_timeout(5000)&_pragma=fullfsync(1)&"
	// A drive's letter needs a slash before it.
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: always + options}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// OpenDatabaseReadOnly opens another program's SQLite file, without changing it or getting in its way.
func OpenDatabaseReadOnly(path string) (*sql.DB, error) {
	// With no journal nobody has it open, and even a reader would leave a new one behind.
	if !Exists(path+"-wal") && !Exists(path+"-journal") {
		return OpenDatabase(path, "mode=ro&immutable=1")
	}
	// A reader that may write the log's index rebuilds it under sole locks, and its owner, if starting just then, fails.
	if Exists(path + "-shm") {
		return OpenDatabase(path, "mode=ro&readonly_shm=1")
	}
	return OpenDatabase(path, "mode=ro")
}

// DatabaseDamaged reports whether an error says that a file is no whole database.
func DatabaseDamaged(err error) bool {
	fault, fromSQLite := errors.AsType[*sqlite.Error](err)
	return fromSQLite && (fault.Code()&0xff == sqlite3.SQLITE_CORRUPT || fault.Code()&0xff == sqlite3.SQLITE_NOTADB)
}
