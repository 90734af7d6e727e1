package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// row is how format 1 stores a builder's record and a leftover alike, in the database and in the copies.
type row struct {
	Record
	Leftover bool `json:"leftover,omitempty"`
}

// leftoverRow fills in the fields that the format requires of every row.
func leftoverRow(entry Entry) row {
	record := Record{
		Entry:   entry,
		Version: Version,
		Role:    builder.RoleBuilder,
		Intent:  Removed,
		Dir:     entry.Top,
		Agent:   agent.Spec{Program: []string{"true"}},
		Cleaned: true,
	}
	return row{Record: record, Leftover: true}
}

func (s *State) add(rows []row) {
	for _, one := range rows {
		if one.Leftover {
			s.Leftovers = append(s.Leftovers, one.Entry)
		} else {
			s.Records = append(s.Records, one.Record)
		}
	}
}

func (s State) rows() (rows []row) {
	for _, record := range s.Records {
		rows = append(rows, row{Record: record})
	}
	for _, entry := range s.Leftovers {
		rows = append(rows, leftoverRow(entry))
	}
	return rows
}

func insert(ctx context.Context, tx *sql.Tx, one row) error {
	content, err := json.Marshal(one)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO builders (key, record) VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET record = ?2`,
		one.Key, string(content))
	return err
}

func selectRows(ctx context.Context, tx *sql.Tx, query string, args ...any) ([]row, error) {
	texts, err := column(tx.QueryContext(ctx, query, args...))
	if err != nil {
		return nil, err
	}
	rows := make([]row, len(texts))
	for i, text := range texts {
		if json.Unmarshal([]byte(text), &rows[i]) != nil || !rows[i].valid() {
			return nil, fmt.Errorf("%w: a builder's row cannot be read", errDamaged)
		}
	}
	return rows, nil
}
