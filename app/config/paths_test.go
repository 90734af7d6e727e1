package config

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

func TestAMacsDataIsWhereItsStateIs(t *testing.T) {
	const old, fresh = "Library/Application Support/Muster", ".local/share/muster"
	for name, c := range map[string]struct {
		files []string
		data  string
	}{
		"a new user":                     {nil, fresh},
		"settings alone":                 {[]string{old + "/config.toml", old + "/.DS_Store"}, fresh},
		"the first release's state":      {[]string{old + "/state.db"}, old},
		"its copies, with no database":   {[]string{old + "/builders/k/record.json"}, old},
		"only agents started by hand":    {[]string{old + "/notes/adopted/k.json"}, old},
		"its tray, with nothing stored":  {[]string{old + "/run/tray.lock"}, old},
		"that state, and new worktrees":  {[]string{old + "/state.db", fresh + "/worktrees/shop/a/.git"}, old},
		"the first release, run by slip": {[]string{fresh + "/state.db", old + "/state.db"}, fresh},
	} {
		home, err := platform.RealPath(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range c.files {
			if err := safefile.Ensure(filepath.Join(home, file), nil); err != nil {
				t.Fatal(err)
			}
		}
		// The second time, it finds what the first has made.
		for range 2 {
			paths, err := usualPaths(platform.MacFolders(home)).Prepare()
			if err != nil || paths.Data != filepath.Join(home, c.data) || paths.ConfigDir != filepath.Join(home, old) {
				t.Errorf("%s: got %+v, %v", name, paths, err)
			}
			all := paths.AllWorktrees()
			if paths.Worktrees() != filepath.Join(home, fresh, "worktrees") ||
				!slices.Contains(all, filepath.Join(paths.Data, "worktrees")) {
				t.Errorf("%s: new worktrees go to %s, and all are in %q", name, paths.Worktrees(), all)
			}
		}
	}
}
