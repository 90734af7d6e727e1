package worktree

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// logEntry is one move of a ref.
type logEntry struct {
	ref, commit, subject string
	at                   time.Time
}

// reflog returns the moves of the refs that git's arguments choose, newest first. A ref may have no log.
func reflog(ctx context.Context, dir string, which ...string) []logEntry {
	args := append([]string{"log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gD %gs"}, which...)
	listing, _ := git(ctx, dir, append(args, "--")...)
	return logEntriesIn(listing)
}

func logEntriesIn(listing string) (entries []logEntry) {
	for line := range strings.Lines(listing) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if len(fields) < 3 {
			continue
		}
		ref, stamp, _ := strings.Cut(strings.TrimSuffix(fields[1], "}"), "@{")
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		entries = append(entries, logEntry{ref: ref, commit: fields[0], subject: fields[2], at: time.Unix(seconds, 0)})
	}
	return entries
}
