package git

import (
	"context"
	"regexp"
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

// trail is what git's logs say that a builder has done. Only they can tell its commits from the base's, once that has them.
type trail struct {
	// made are the commits that it has made, newest first. Merges are not among them.
	made []string
	// visited are the branches that it has been on, and arrivals the commit at which it first came to each.
	visited  []string
	arrivals map[string]string
}

func (p Pair) trail(ctx context.Context) trail {
	t := trail{arrivals: map[string]string{}}
	for _, entry := range reflog(ctx, p.Top, "HEAD") {
		if entry.makesCommit() {
			t.made = append(t.made, entry.commit)
		}
		if move, switched := strings.CutPrefix(entry.subject, "checkout: moving from "); switched {
			from, to, _ := strings.Cut(move, " to ")
			t.visited = append(t.visited, to, from)
			t.arrivals[to] = entry.commit
		}
	}
	if len(t.made) > 0 || p.Branch == "" || p.Tip == p.Origin.Commit {
		return t
	}
	// A worktree that was made anew, as by a take-back, has a shorter log than its branch.
	for _, entry := range reflog(ctx, p.Repository, heads+p.Branch) {
		if entry.makesCommit() && entry.at.Unix() >= p.Origin.At.Unix() {
			t.made = append(t.made, entry.commit)
		}
	}
	return t
}

var commitVerb = regexp.MustCompile(
	`^(commit|commit \(amend\)|cherry-pick|am|revert|(rebase|pull)[^:]* \((pick|reword|edit|squash|fixup|continue)\)): `,
)

func (e logEntry) makesCommit() bool {
	return commitVerb.MatchString(e.subject) && e.subject != "cherry-pick: fast-forward"
}
