package runs

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/source"
)

// maxLatest is how many ended runs the snapshot has.
const maxLatest = 6

// latestFile lists the folders of the running runs and of the latest ones, so that a snapshot need not read them all.
// Every writer touches it.
func (s archive) latestFile() string { return filepath.Join(s.root(), "latest.json") }

// noteLatest puts a run first among the latest, or with none only drops those that are gone. The caller holds the lock.
func (s archive) noteLatest(runs ...builder.Run) {
	earlier, _ := safefile.ReadJSON[[]string](s.latestFile())
	var kept []string
	for _, run := range runs {
		kept = append(kept, filepath.Join(config.ShortHash(run.Workspace), run.ID))
	}
	for _, name := range earlier {
		if e, err := read(filepath.Join(s.root(), name)); err == nil && !slices.Contains(kept, name) &&
			(len(kept) < maxLatest || e.Status == builder.RunRunning) {
			kept = append(kept, name)
		}
	}
	_ = safefile.WriteJSON(s.latestFile(), kept) // the history itself is whole without it
}

// Overlay returns the live.Overlay that adds the latest runs to a watched snapshot.
func Overlay(paths config.Paths) live.Overlay {
	s := archive{paths}
	return func(_ context.Context, query source.Query, snapshot *builder.Snapshot, wake *watch.Triggers) live.Mark {
		snapshot.Runs = []builder.Run{}
		if !query.Watched {
			return nil
		}
		wake.Files = append(wake.Files, s.latestFile())
		if info, err := os.Stat(s.latestFile()); err == nil {
			snapshot.History = strconv.FormatInt(info.ModTime().UnixNano(), 36)
		}
		names, _ := safefile.ReadJSON[[]string](s.latestFile())
		for _, name := range names {
			e, err := read(filepath.Join(s.root(), name))
			if err != nil {
				continue
			}
			e.Goal = builder.Shorten(builder.OneLine(e.Goal), 200)
			snapshot.Runs = append(snapshot.Runs, e.Run)
			if e.Status == builder.RunRunning {
				wake.Processes = append(wake.Processes, e.Runner)
				snapshot.History = snapshot.History + " " + e.ID
			}
		}
		return nil
	}
}
