package codex

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
)

// Codex files a transcript under the day of its making, and begins an id with its time. So those of earlier days need no look.

// beganAt returns the time in an id of UUID version 7. For any other it is the zero time.
func beganAt(id string) time.Time {
	const versionAt = 14
	if len(id) <= versionAt || id[versionAt] != '7' {
		return time.Time{}
	}
	milliseconds, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}

// transcriptsFrom returns the transcripts that were made at a time or later, and some from just before.
func transcriptsFrom(files *agent.Files, place agent.Place, from time.Time) (paths []string) {
	// The days are local ones, of whatever zone Codex was in.
	first := from.UTC().AddDate(0, 0, -1).Format("2006/01/02")
	var walk func(dir, date string)
	walk = func(dir, date string) {
		if len(date) >= len(first) {
			paths = append(paths, files.Below(dir, 0)...)
			return
		}
		for _, name := range files.List(dir) {
			if within := strings.TrimPrefix(date+"/"+name, "/"); within >= first[:min(len(within), len(first))] {
				walk(filepath.Join(dir, name), within)
			}
		}
	}
	walk(filepath.Join(codexHome(place), "sessions"), "")
	return slices.DeleteFunc(paths, func(path string) bool { return !agent.IsTranscript(path) })
}

// oldestInUse returns a time before which no conversation began that is open now, or has begun since another time.
// A resumed conversation stays in the folder of its first day, and has a lock while it is open.
func oldestInUse(files *agent.Files, place agent.Place, since time.Time) time.Time {
	locks := filepath.Join(codexHome(place), codexLocks)
	if !safefile.Exists(locks) {
		return time.Time{}
	}
	for _, name := range files.List(locks) {
		if began := beganAt(name); !strings.HasPrefix(name, ".") && began.Before(since) {
			since = began
		}
	}
	return since
}
