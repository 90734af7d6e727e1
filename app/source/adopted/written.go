package adopted

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source/hosted"
)

func (w *watcher) noteWritten(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written[path] = true
}

// steady returns the last sightings of the kinds of agent that have since written only files which are known to be theirs.
// all is true if that holds for every kind.
func (w *watcher) steady() (steady []sighting, all bool) {
	w.mu.Lock()
	written := w.written
	w.written = map[string]bool{}
	w.mu.Unlock()
	seen := w.sighted.Load()
	if seen == nil {
		return nil, false
	}
	steady, all = slices.Clone(*seen), true
	for path := range written {
		names := namer(path)
		isOf := func(one sighting) bool { return one.hasOpening() && names(one.process.PID, one.progress.Conversation) }
		if slices.ContainsFunc(*seen, isOf) {
			continue
		}
		all = false
		kind := cmp.Or(w.kinds[path], w.kinds[filepath.Join(filepath.Dir(path), "*")])
		steady = slices.DeleteFunc(steady, func(one sighting) bool { return kind == "" || one.name == kind })
	}
	return steady, all
}

// isOfOwnBuilder reports whether a file is known to be that of an agent which Muster runs.
func isOfOwnBuilder(snapshot *builder.Snapshot, path string) bool {
	if snapshot == nil {
		return false
	}
	names := namer(path)
	for b := range snapshot.Rows() {
		if b.PID != 0 && b.Source == hosted.Name && names(b.PID, b.ConversationID) {
			return true
		}
	}
	return false
}

// namer returns what tells whether a file is named after a process, as Claude's status file is, or after a conversation.
func namer(path string) func(pid int, conversation string) bool {
	// Gemini names a file after this much of the id. Where ids begin with the time, so little of one would be others' too.
	const short = 8
	name := filepath.Base(path)
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	named, _ := strconv.Atoi(stem)
	return func(pid int, conversation string) bool {
		if named != 0 || len(conversation) < short {
			return named == pid
		}
		return strings.Contains(name, conversation) || strings.HasSuffix(stem, conversation[:short])
	}
}
