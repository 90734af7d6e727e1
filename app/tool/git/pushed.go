package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Head is a branch on a remote.
type Head struct {
	Remote string `json:"remote"`
	Branch string `json:"branch"`
}

// PushedAs returns the branches on remotes to which a worktree's work has been pushed since a time, under its own name or another.
// It reads git's files and starts no process. With a reftable it knows only of a push that has set the upstream.
func PushedAs(top, branch string, since time.Time) (pushed []Head) {
	common, err := CommonDir(top)
	if err != nil {
		return nil
	}
	if upstream := upstreamIn(filepath.Join(common, "config"), branch); upstream.Branch != "" && upstream.Remote != "." {
		pushed = append(pushed, upstream)
	}
	made := commitsMadeOn(filepath.Join(common, "logs", heads, branch))
	logs := filepath.Join(common, "logs", remotes)
	_ = fs.WalkDir(os.DirFS(logs), ".", func(name string, entry fs.DirEntry, _ error) error {
		remote, there, isBranch := strings.Cut(name, "/")
		if !isBranch || entry.IsDir() {
			return nil
		}
		head := Head{Remote: remote, Branch: there}
		if !slices.Contains(pushed, head) && (there == branch || hasPushOf(filepath.Join(logs, name), made, since)) {
			pushed = append(pushed, head)
		}
		return nil
	})
	return pushed
}

// upstreamIn finds a branch's upstream in a repository's settings, as git itself writes it.
func upstreamIn(config, branch string) (upstream Head) {
	text, _ := os.ReadFile(config)
	_, section, _ := strings.Cut(string(text), `[branch "`+branch+`"]`)
	section, _, _ = strings.Cut(section, "\n[")
	for line := range strings.Lines(section) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " = "); key {
		case "remote":
			upstream.Remote = value
		case "merge":
			upstream.Branch = strings.TrimPrefix(value, heads)
		}
	}
	return upstream
}

// movesIn returns where each entry of a log's file has led, with its subject.
func movesIn(log string) (moves []logEntry) {
	text, _ := os.ReadFile(log)
	for line := range strings.Lines(string(text)) {
		about, subject, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.Fields(about); len(fields) > 1 {
			moves = append(moves, logEntry{commit: fields[1], subject: subject})
		}
	}
	return moves
}

func commitsMadeOn(log string) (commits []string) {
	for _, move := range movesIn(log) {
		if move.makesCommit() {
			commits = append(commits, move.commit)
		}
	}
	return commits
}

func hasPushOf(log string, commits []string, since time.Time) bool {
	if info, err := os.Stat(log); len(commits) == 0 || err != nil || info.ModTime().Before(since) {
		return false
	}
	return slices.ContainsFunc(movesIn(log), func(move logEntry) bool {
		return move.subject == "update by push" && slices.Contains(commits, move.commit)
	})
}

// PushAddress returns where a remote is pushed to, as the user has written it. A remote may itself be an address.
func PushAddress(ctx context.Context, repository, remote string) string {
	own, _ := git(ctx, repository, "config", "remote."+remote+".pushurl")
	shared, _ := git(ctx, repository, "config", "remote."+remote+".url")
	return cmp.Or(own, shared, remote)
}

// RemoteSettings sums up all that a repository's settings say of its remotes. An address may hold a password, so it is only a digest.
func RemoteSettings(ctx context.Context, repository string) string {
	settings, _ := git(ctx, repository, "config", "--get-regexp", `^remote\.`)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(settings)))
}
