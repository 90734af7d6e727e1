package safefile

import (
	"path/filepath"
	"testing"
)

func TestADatabaseAsksAMacsDiskToFlushItsCache(t *testing.T) {
	db, err := OpenDatabase(filepath.Join(t.TempDir(), "a b.db"), "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var full bool
	if err := db.QueryRow("PRAGMA fullfsync").Scan(&full); err != nil || !full {
		t.Fatalf("fullfsync is %v, %v", full, err)
	}
}
