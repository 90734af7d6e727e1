package git

import (
	"iter"
	"path/filepath"
	"strings"
)

// change is one entry of git's status: a letter for the index, one for the folder, and a path, which ends in a slash for a whole folder.
type change struct {
	index, folder byte
	path          string
}

// statusOf returns the words that ask for a status which changesIn can read.
func statusOf(options ...string) []string {
	return append([]string{"status", "--porcelain", "-z", "--no-renames"}, options...)
}

func changesIn(status string) iter.Seq[change] {
	return func(yield func(change) bool) {
		for entry := range strings.SplitSeq(status, "\x00") {
			if len(entry) > 3 && filepath.IsLocal(entry[3:]) && !yield(change{entry[0], entry[1], entry[3:]}) {
				return
			}
		}
	}
}
