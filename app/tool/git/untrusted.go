package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
)

// untrustedFile lies in git's folder for a worktree, where no commit can reach it, and which a cleanup keeps.
const untrustedFile = "muster-untrusted.json"

// UntrustedFile returns the file that marks a worktree as having files of a teammate's which the user has yet to trust.
func UntrustedFile(top string) (string, error) {
	gitDir, err := OwnDir(top)
	return filepath.Join(gitDir, untrustedFile), err
}

// CheckTrusted refuses a folder in such a worktree.
func CheckTrusted(dir string) error {
	location, inRepository := Locate(dir)
	if !inRepository {
		return nil
	}
	if mark, err := UntrustedFile(location.Top); err == nil && safefile.Exists(mark) {
		return fmt.Errorf("%s has files of a teammate's that an agent would load, and you have not trusted them; "+
			"`muster pickup ID` shows them", location.Top)
	}
	return nil
}

// KeptBranches begins the names of the branches that keep what a handoff has replaced.
const KeptBranches = "muster-kept/"

func untrustedKey(branch string) string { return "branch." + branch + ".musterUntrusted" }

// MarkBranch notes whether a branch has commits that the user has yet to trust. The mark outlives its worktree.
func MarkBranch(ctx context.Context, repository, branch string, untrusted bool) error {
	if untrusted {
		_, err := git(ctx, repository, "config", untrustedKey(branch), "true")
		return err
	}
	const wasNotSet = 5
	if _, err := git(ctx, repository, "config", "--unset", untrustedKey(branch)); err != nil && !exited(err, wasNotSet) {
		return err
	}
	return nil
}

// OwnBase returns the commit that a teammate's work is compared with: that of the user's own branch
// with the base's name, or else the one that the workspace is on. It is "" in a repository with no commit.
func OwnBase(ctx context.Context, workspace, base string) string {
	_, unmarked := git(ctx, workspace, "config", untrustedKey(base))
	if base != "" && unmarked != nil && !strings.HasPrefix(base, KeptBranches) {
		if tip := Tip(ctx, workspace, base); tip != "" {
			return tip
		}
	}
	head, _ := commitOf(ctx, workspace, "HEAD")
	return head
}

// Programs is what the user's own settings have git run in a worktree.
type Programs struct {
	// Unasked are the commands that even a checkout or a status runs: filters, and the file monitor.
	Unasked []string
	// Others are diff and merge drivers, and hooks that are named in the settings.
	Others []string
	// HooksPath is the hooks' folder where that lies within each worktree, and Hooks the folder that the user's own checkout uses.
	HooksPath, Hooks string
}

// ProgramsOf reads a workspace's settings of git's.
func ProgramsOf(ctx context.Context, workspace string) (p Programs, err error) {
	const keys = `^(filter\..*\.(clean|smudge|process)|core\.(fsmonitor|hookspath)|(diff|merge)\..*\.(command|textconv|` +
		`driver)|hook\..*\.command)$`
	listing, err := git(ctx, workspace, "config", "-z", "--get-regexp", keys)
	if err != nil && !exited(err, 1) {
		return p, err
	}
	for _, setting := range splitNUL(listing) {
		switch key, value, _ := strings.Cut(setting, "\n"); {
		case key == "core.hookspath" && filepath.IsLocal(value) && !strings.HasPrefix(value, "~"):
			p.HooksPath = filepath.ToSlash(filepath.Clean(value))
		case key == "core.hookspath":
		case strings.HasPrefix(key, "filter.lfs."):
			p.Unasked = append(p.Unasked, ".lfsconfig") // it names the server that a checkout asks
		case key == "core.fsmonitor", strings.HasPrefix(key, "filter."):
			p.Unasked = append(p.Unasked, value)
		default:
			p.Others = append(p.Others, value)
		}
	}
	p.Hooks, err = git(ctx, workspace, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return p, err
}

// DiffOf returns how some of a worktree's files differ from a commit's. No attribute can make it hide a file's text.
func DiffOf(ctx context.Context, top, commit string, paths []string) (patch string, cut bool, err error) {
	trial, remove, err := scratch(top)
	if err != nil {
		return "", false, err
	}
	defer remove()
	trial = trial.hookless().with("core.splitIndex=false", "core.sparseCheckout=false")
	if commit == "" {
		commit, err = trial.text(ctx, "write-tree")
	} else {
		err = trial.run(ctx, "read-tree", commit)
	}
	if err != nil {
		return "", false, err
	}
	// One that lies beyond a link is refused, and then the link itself is among the paths.
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return beyondLink(top, path) })
	if err := trial.withPaths(paths).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", false, err
	}
	return trial.patch(ctx, "diff-index", "--cached", "-p", "--text", commit)
}

func beyondLink(top, path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if isSymlink(filepath.Join(top, dir)) {
			return true
		}
	}
	return false
}
