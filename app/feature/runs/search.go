package runs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// Found is a run that a search has found, in its title, its words or a file's name.
type Found struct {
	builder.Run
	In, Snippet string
}

// Search returns the runs that have some words or, with a file, those whose patch changes that.
func Search(paths config.Paths, text, file string) (all []Found) {
	s := archive{paths}
	entries, _ := s.list("") // the history itself names a damaged one
	for _, e := range entries {
		if found := s.match(e.Run, text, file); found.In != "" {
			all = append(all, found)
		}
	}
	return all
}

func (s archive) match(run builder.Run, text, file string) Found {
	if file == "" {
		if builder.HasWords(text, run.Goal, run.ID) {
			return Found{run, "title", run.Goal}
		}
		if summary := s.details(run).Summary; builder.HasWords(text, summary) {
			lines := strings.Split(summary, "\n")
			first := slices.IndexFunc(lines, func(line string) bool { return builder.HasWords(strings.Fields(text)[0], line) })
			return Found{run, "words", strings.Join(lines[max(0, first):], " ")}
		}
		// Only what looks like a path is worth reading every patch for.
		if !strings.ContainsAny(text, "./") {
			return Found{}
		}
	}
	patch, _ := s.patch(run) // most have none
	for line := range strings.Lines(patch) {
		names, isHeader := strings.CutPrefix(line, "diff --git a/")
		if isHeader && builder.HasWords(cmp.Or(file, text), names) {
			name, _, _ := strings.Cut(names, " b/")
			return Found{run, "file", name}
		}
	}
	return Found{}
}
