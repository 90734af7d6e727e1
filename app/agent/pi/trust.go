package pi

import (
	"path/filepath"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
)

// inheritsTrust reports whether the user trusts the workspace and has said nothing of the builder's folder.
// pi would ask again for each worktree of a project that has settings or extensions for it.
func inheritsTrust(launch agent.Launch) bool {
	dir := home(launch.Place)
	for _, moved := range agent.FlagValues(launch.Flags, "--agent-dir") {
		dir = folderAt(launch.Place, moved)
	}
	decisions, _ := safefile.ReadJSON[map[string]*bool](filepath.Join(dir, "trust.json")) // with none, pi asks
	_, decided := nearestDecision(decisions, launch.Dir)
	trusted, _ := nearestDecision(decisions, launch.Workspace)
	return trusted && !decided
}

// nearestDecision returns what the user has said of a folder, or else of the nearest one above it.
func nearestDecision(decisions map[string]*bool, dir string) (trusted, decided bool) {
	for decisions[dir] == nil {
		if dir == filepath.Dir(dir) {
			return false, false
		}
		dir = filepath.Dir(dir)
	}
	return *decisions[dir], true
}
