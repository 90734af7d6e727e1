package search

import (
	"context"
	"math"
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
	// From one subject straight to the next, so that a common word costs no more than a rare one.
	for below := int64(math.MaxInt64); ; {
		found, number, err := x.findBelow(ctx, expression(text, filesOnly), below)
		if err != nil || len(found) == 0 {
			return all, err
		}
		all = append(all, found...)
		below = number * perSubject
	}
}

// findBelow returns the matches of the last subject that has any below a row id, and that subject's number.
func (x *Index) findBelow(ctx context.Context, query string, below int64) (all []Found, number int64, err error) {
	rows, err := x.db.QueryContext(ctx, `SELECT rowid / ?3, (SELECT key FROM subjects WHERE number = texts.rowid / ?3),
		snippet(texts, -1, '', '', '…', 24), file <> '', at FROM texts WHERE texts MATCH ?1 AND rowid < ?2 ORDER BY rowid DESC LIMIT ?4`,
		query, below, perSubject, perKey)
	if err != nil {
		return nil, 0, err
	}
	defer rows.Close()
	for rows.Next() {
		var one Found
		var own, at int64
		if err := rows.Scan(&own, &one.Key, &one.Snippet, &one.IsFile, &at); err != nil {
			return nil, 0, err
		}
		if len(all) > 0 && own != number {
			break
		}
		number = own
		one.Snippet = strings.ReplaceAll(one.Snippet, wordBreak, "")
		one.At = time.UnixMilli(at).UTC()
		all = append(all, one)
	}
	return all, number, rows.Err()
}
