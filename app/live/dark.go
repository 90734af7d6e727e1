package live

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/muster-app/muster/app/builder"
)

// keepLastKnown gives the builders that cannot be read now what was last known
// of them: what cannot be read is not gone.
func keepLastKnown(snapshot *builder.Snapshot, last builder.Snapshot) {
	darkSources := map[string]string{}
	for _, problem := range snapshot.Problems {
		if problem.Dark {
			darkSources[problem.Source] = problem.Message
		}
	}
	listed := func(list, earlier []builder.Builder) []builder.Builder {
		return byWorkspace(withLastKnown(list, earlier, darkSources), snapshot.Workspaces)
	}
	if darkSources[StateProblem] != "" {
		snapshot.Workspaces = append(snapshot.Workspaces, last.Workspaces...)
	}
	snapshot.Builders, snapshot.Architects = listed(snapshot.Builders, last.Builders), listed(snapshot.Architects, last.Architects)
	if len(darkSources) > 0 {
		for _, path := range last.Discovered {
			if !slices.Contains(snapshot.Discovered, path) && !slices.Contains(snapshot.Workspaces, path) {
				snapshot.Discovered = append(snapshot.Discovered, path)
			}
		}
		snapshot.Plots = plotsOf(*snapshot)
	}
}

func withLastKnown(list, earlier []builder.Builder, darkSources map[string]string) []builder.Builder {
	place := make(map[builder.Ref]int, len(list))
	for i, b := range list {
		place[b.Ref()] = i
	}
	for _, was := range earlier {
		status := cmp.Or(was.LastKnown, was.Status)
		if i, present := place[was.Ref()]; present {
			if list[i].Dark != "" {
				list[i].LastKnown = status
			}
		} else if cause := cmp.Or(darkSources[was.Source], darkSources[StateProblem]); cause != "" {
			was.Status = builder.Unknown
			was.LastKnown = status
			was.Dark = cause
			was.Problem = cause
			was.Processes = nil
			was.Attention = nil
			list = append(list, was)
		}
	}
	return list
}

// plotsOf looks at each workspace's folder.
func plotsOf(snapshot builder.Snapshot) []builder.Plot {
	plots := []builder.Plot{}
	for _, path := range snapshot.Known() {
		plots = append(plots, builder.Plot{Path: path, Dark: whyDark(path)})
	}
	return plots
}

func whyDark(path string) string {
	// The final dot makes it fail for a file, and for a folder that may not be entered.
	_, err := os.Stat(path + "/.")
	if errors.Is(err, fs.ErrNotExist) {
		return "its folder is gone; put it back, mount its disk, or run `muster relink` where it is now"
	}
	if err != nil {
		return "its folder cannot be read (" + errors.Unwrap(err).Error() + "); check its permissions and its disk"
	}
	return ""
}
