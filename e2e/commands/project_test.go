package commands

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/e2e/rig"
)

const projectFile = `agent = "claude"
copy = [".env", "conf/*.ignored", "build", "../outside", "README.md", "way-out/secret"]
setup = ["echo setup $MUSTER_BUILDER >> ~/ran", "test -e .env && touch ready"]
teardown = "echo teardown $MUSTER_BUILDER >> ~/ran"
dev = "echo serving; echo $$ > ~/dev-pid; exec sleep 1000"
`

func TestAWorkspacesCommandsRunOnlyOnceTrusted(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Configure(`agent = "codex"`)
	rig.WriteFile(t, m.Dir+"/.muster.toml", projectFile)
	m.Shell(`mkdir -p conf build/deep ../private; echo key > .env; touch conf/a.ignored build/deep/b ../outside ../private/secret
		ln -s ../private way-out; echo edited >> README.md`)

	spawned := m.TryMuster("spawn", "--id", "early")
	expect.Contains(t, spawned.Stderr, "the setup was not run", "muster trust", `"../outside" was not copied`)
	early := m.Find("early")
	expect.Equal(t, "the agent", early.Agent, "claude")
	expect.Equal(t, "the files",
		m.In(early.WorktreePath).Shell("cat .env README.md; ls conf build/deep; ls -d way-out 2>/dev/null || true"),
		"key\n# shop\nbuild/deep:\nb\n\nconf:\na.ignored")
	m.Refused("have not trusted", "setup", "early")
	m.Refused("have not trusted", "dev", "start", "early")
	expect.Contains(t, m.TryMuster("cleanup", "early").Stderr, "the teardown did not succeed")
	expect.Contains(t, m.Muster("trust", "--show"), "not trusted")
	expect.Equal(t, "what ran", rig.ReadFile(m.Home+"/ran"), "")

	expect.Contains(t, m.Muster("trust"), "echo teardown", "These are trusted")
	m.OnStart("a", "ls ready > ~/seen-at-start")
	b := m.SpawnClaude("a")
	expect.Equal(t, "the setup's file when the agent started", rig.ReadFile(m.Home+"/seen-at-start"), "ready\n")
	// The agent's own copy is not the workspace's word.
	rig.WriteFile(t, b.WorktreePath+"/.muster.toml", `setup = "echo planted >> ~/ran"`)
	m.Muster("setup", "a")
	m.Muster("dev", "start", "a")
	expect.Equal(t, "the dev server", m.Find("a").DevServer, true)
	m.Muster("dev", "stop", "a")
	expect.Equal(t, "the dev server", m.Find("a").DevServer, false)
	m.Muster("dev", "start", "a")
	m.Muster("cleanup", "a")
	expect.Equal(t, "the dev server outlived its builder", m.Try("sh", "-c", "kill -0 $(cat ~/dev-pid)").Status == 0, false)
	expect.Equal(t, "what ran", rig.ReadFile(m.Home+"/ran"), "setup a\nsetup a\nteardown a\n")

	rig.WriteFile(t, m.Dir+"/.muster.toml", `setup = "echo no network; exit 7"`+"\ndev = 'echo port in use; exit 1'")
	expect.Contains(t, m.TryMuster("spawn", "--id", "changed", "--", "worker").Stderr, "the setup was not run")
	m.Muster("trust")
	expect.Contains(t, m.Refused("exit status 7: no network", "spawn", "--id", "failed", "--", "worker").Stderr, "--no-setup")
	expect.Equal(t, "the failed one's branch", m.Run("git", "branch", "--list", "muster/failed"), "")
	m.Spawn("failed", "--no-setup", "--", "worker")
	m.Refused("port in use", "dev", "start", "failed")
	m.Muster("trust", "--revoke")
	m.Refused("have not trusted", "setup", "failed")

	rig.WriteFile(t, m.Dir+"/.muster.toml", "\ufeffSetpu = 'x'\r\n")
	expect.Contains(t, m.TryMuster("spawn", "--", "worker").Stderr, "nearest known key is setup")
	rig.WriteFile(t, m.Dir+"/.muster.toml", "\nsetup = npm ci\n")
	m.Refused(".muster.toml, line 2", "spawn", "--", "worker")
}

func TestACodevWorkspaceUsesCodevsSettings(t *testing.T) {
	m := newMachine(t)
	codev := m.InstallCodev()
	codev.InstallAfx()
	worktree := codev.AddBuilder(m.Dir, "spir-1", "main")
	rig.WriteFile(t, m.Dir+"/.env", "key")
	rig.WriteFile(t, m.Dir+"/.codev/config.json",
		`{"worktree": {"symlinks": [".env"], "postSpawn": ["touch ready"], "devCommand": "exit 1"}}`)
	rig.WriteFile(t, m.Dir+"/.codev/config.local.json", `{"worktree": {"devCommand": "pwd > ~/served; exec sleep 1000"}}`)
	m.Refused("have not trusted", "setup", "spir-1")
	m.Muster("trust")
	m.Muster("setup", "spir-1")
	expect.Contains(t, codev.Calls(), "setup builder-spir-1")
	m.Muster("dev", "start", "spir-1")
	expect.Equal(t, "the dev server's folder", rig.ReadFile(m.Home+"/served"), worktree+"\n")
	expect.Equal(t, "an own builder's worktree", m.In(m.SpawnWorkers("own")[0].WorktreePath).Shell("ls ready; readlink .env"),
		"ready\n"+m.Dir+"/.env")
}

func TestASlowSetupIsCancelledOverHTTP(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	rig.WriteFile(t, m.Dir+"/.muster.toml", `setup = "sleep 1000 & echo $! > ~/child; wait"`)
	m.Muster("trust")
	m.Serve()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		_, err := lifecycle.Spawn.Do(ctx, m.Door(),
			lifecycle.SpawnRequest{Dir: m.Dir, ID: "a", Command: []string{"worker"}})
		ended <- err
	}()
	rig.Await(t, "the setup runs", func() bool { return rig.ReadFile(m.Home+"/child") != "" })
	expect.Equal(t, "leftovers meanwhile", m.Muster("leftover", "list"), "No leftovers.")
	cancel()
	expect.Contains(t, fmt.Sprint(<-ended), "nothing was spawned")
	child, err := strconv.Atoi(strings.TrimSpace(rig.ReadFile(m.Home + "/child")))
	rig.Must(t, err)
	expect.Equal(t, "the setup's child lives", m.Alive(child), false)
	expect.Equal(t, "worktrees", m.Shell("git worktree list | wc -l"), "1")
}
