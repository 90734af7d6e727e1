package search

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

const (
	// mostWords bounds a query, which may be a pasted page.
	mostWords = 32
	// perKey is how many of one subject's texts are found.
	perKey = 3
)

// Found is a text that matches.
type Found struct {
	Key, Snippet string
	// IsFile is true where it is a file's name.
	IsFile bool
	At     time.Time
}

// expression spells any text as a query for all its words, of which the last may go on. Nothing in it is an operator.
func expression(text string, filesOnly bool) string {
	quote := func(words string) string { return `"` + strings.ReplaceAll(parted(words), `"`, `""`) + `"` }
	if filesOnly {
		return "file : " + quote(text)
	}
	words := strings.Fields(text)
	words = words[:min(len(words), mostWords)]
	for i, word := range words {
		words[i] = quote(word)
	}
	return strings.Join(words, " ") + "*"
}

// Find returns the latest few texts of each subject that have a query's words. The query must have some.
func (x *Index) Find(ctx context.Context, text string, filesOnly bool) (all []Found, err error) {
	query := expression(text, filesOnly)
	wanted, err := x.latest(ctx, query)
	if err != nil || len(wanted) == 0 {
		return nil, err
	}
	list, _ := json.Marshal(wanted)
	// The plus keeps it to one pass. Each lookup by row id would gather all the words that the last one may be anew.
	rows, err := x.db.QueryContext(ctx, `SELECT (SELECT key FROM subjects WHERE number = texts.rowid / ?3),
		snippet(texts, -1, '', '', '…', 24), file <> '', at FROM texts
		WHERE texts MATCH ?1 AND +rowid IN (SELECT value FROM json_each(?2))`, query, string(list), perSubject)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var one Found
		var at int64
		if err := rows.Scan(&one.Key, &one.Snippet, &one.IsFile, &at); err != nil {
			return nil, err
		}
		one.Snippet = strings.ReplaceAll(one.Snippet, wordBreak, "")
		one.At = time.UnixMilli(at).UTC()
		all = append(all, one)
	}
	return all, rows.Err()
}

// latest returns the row ids of each subject's last few matches, which needs none of their texts.
func (x *Index) latest(ctx context.Context, query string) (wanted []int64, err error) {
	rows, err := x.db.QueryContext(ctx, "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rowid DESC", query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row int64
		if err := rows.Scan(&row); err != nil {
			return nil, err
		}
		if before := len(wanted) - perKey; before < 0 || wanted[before]/perSubject != row/perSubject {
			wanted = append(wanted, row)
		}
	}
	return wanted, rows.Err()
}
