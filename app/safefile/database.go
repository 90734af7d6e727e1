package safefile

import (
	"database/sql"
	"net/url"

	_ "modernc.org/sqlite" // registers the driver
)

// OpenDatabase opens a SQLite file on one connection, with the driver's query options.
func OpenDatabase(path, options string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(5000)&" + options}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// OpenDatabaseReadOnly opens a SQLite file that must not be changed.
func OpenDatabaseReadOnly(path string) (*sql.DB, error) { return OpenDatabase(path, "mode=ro") }
