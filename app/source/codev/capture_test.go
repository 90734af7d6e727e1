//go:build linux

package codev

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/e2e/rig"
)

// reference returns a folder of what was captured from the real Codev, which lies beside the checkout.
func reference(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(rig.Checkout(), "..", "shared", "reference", "codev", name)
	if !safefile.Exists(dir) {
		t.Skipf("../shared/reference/codev/%s is absent", name)
	}
	return dir
}

type manifest struct {
	Clock      map[string]time.Time
	Workspaces []struct {
		Worktrees []struct {
			Path   string
			Exists bool
		}
	}
}

// layOut puts a captured state under a scratch home, and returns its root and its clock.
func layOut(t *testing.T, capture, state string) (string, time.Time) {
	t.Helper()
	root := t.TempDir()
	t.Setenv("HOME", root+"/home")
	t.Setenv(farmVariable, "")
	fill := strings.NewReplacer("@ROOT@", root)
	rig.Must(t, os.CopyFS(root, os.DirFS(capture+"/tree")))
	for _, workspace := range []string{"/alpha", "/beta"} {
		rig.Must(t, os.Rename(root+workspace+"/dot-builders", root+workspace+"/.builders"))
	}
	described, err := safefile.ReadJSON[manifest](capture + "/manifest.json")
	rig.Must(t, err)
	for _, workspace := range described.Workspaces {
		for _, worktree := range workspace.Worktrees {
			if worktree.Exists {
				rig.WriteFile(t, fill.Replace(worktree.Path)+"/.git", "gitdir: elsewhere\n")
			}
		}
	}
	rig.Must(t, os.MkdirAll(root+"/home/.agent-farm", 0o700))
	db, err := safefile.OpenDatabase(root+"/home/.agent-farm/global.db", "")
	rig.Must(t, err)
	defer db.Close()
	_, err = db.Exec(fill.Replace(rig.ReadFile(filepath.Join(capture, state, "global.sql"))))
	rig.Must(t, err)

	// One child stands for every terminal: with its own start time while they run, and as a reused pid once they are killed.
	child := exec.Command("sleep", "1000")
	rig.Must(t, child.Start())
	t.Cleanup(func() { _, _ = child.Process.Kill(), child.Wait() })
	started := time.Now()
	if state != "1-running" {
		started = started.Add(-time.Minute)
	}
	_, err = db.Exec(`UPDATE terminal_sessions SET pid = ?1, shellper_pid = ?1, shellper_start_time = ?2`,
		child.Process.Pid, started.UnixMilli())
	rig.Must(t, err)
	return root, described.Clock[state]
}

func TestEachCapturedStateGivesTheExpectedVerdicts(t *testing.T) {
	capture := reference(t, "capture")
	type expectation struct {
		Workspace, Worktree, Protocol, Phase, Architect, Verdict string
		WhileRunning                                             string `json:"verdict_while_running"`
		Gate                                                     string `json:"waiting_gate"`
		Revive                                                   struct{ Argv []string }
	}
	expected, err := safefile.ReadJSON[struct{ Builders []expectation }](capture + "/expected-recover.json")
	rig.Must(t, err)
	reasons := map[string]recovery.Reason{
		"offer": "", "alive": recovery.Running, "stale": recovery.Stale, "finished": recovery.Finished,
		"worktree_missing": recovery.WorktreeMissing, "unsupported_protocol": recovery.Unsupported,
	}
	for _, state := range []string{"1-running", "2-killed", "3-restarted"} {
		t.Run(state, func(t *testing.T) {
			root, clock := layOut(t, capture, state)
			paths := config.Paths{Data: root + "/muster"}
			report := New(paths, store.New(paths)).Report(t.Context(), source.Query{Config: config.Default(), Now: clock})
			builders := slices.DeleteFunc(slices.Clone(report.Builders), func(b builder.Builder) bool {
				return b.Role == builder.RoleArchitect
			})
			if len(report.Problems) > 0 || len(builders) != len(expected.Builders)-1 || len(report.Builders) != len(builders)+3 {
				t.Fatalf("%d builders among %d, with %q", len(builders), len(report.Builders), report.Problems)
			}
			for _, want := range expected.Builders {
				if state == "1-running" {
					want.Verdict = want.WhileRunning
				}
				ref := builder.Ref{Workspace: strings.Replace(want.Workspace, "@ROOT@", root, 1), ID: filepath.Base(want.Worktree)}
				b, err := builder.Snapshot{Builders: builders}.Find(ref)
				if (err != nil) != (want.Verdict == "cleaned_up") {
					t.Errorf("%v is %s: %v", ref, want.Verdict, err)
				}
				if err != nil {
					continue
				}
				got := recovery.Decide(b, clock, 7)
				if got.Reason != reasons[want.Verdict] ||
					[4]string{b.Protocol, b.Phase, b.Architect, b.Gate} != [4]string{want.Protocol, want.Phase, want.Architect, want.Gate} {
					t.Errorf("%v: got %q for %+v; want %+v", ref, got.Reason, b, want)
				}
				if argv := resumeArguments(b); want.Revive.Argv != nil && !slices.Equal(argv, want.Revive.Argv[1:]) {
					t.Errorf("%v would be resumed with %q", ref, argv)
				}
			}
		})
	}
}

func TestEveryRealStatusFileParses(t *testing.T) {
	paths, _ := filepath.Glob(reference(t, "status-samples") + "/*.yaml")
	finished := 0
	for _, path := range paths {
		s, err := readStatus(path)
		if err != nil || !strings.HasPrefix(filepath.Base(path), s.ID+"-") || s.updated.Year() < 2025 {
			t.Errorf("%s: %+v, %v", path, s, err)
		}
		if s.finished() {
			finished++
		}
	}
	if len(paths) != 50 || finished != 17 {
		t.Errorf("%d of %d are finished; want 17 of 50", finished, len(paths))
	}
}
