package commands

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestEachBuilderKeepsItsOwnPortsAndItsRowNamesWhatListens(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	if !m.Isolated() {
		t.Skip("fixed ports need a network namespace")
	}
	serve := "exec " + rig.Need(t, "node") + ` -e 'require("http").createServer().listen(+process.env.PORT + 1, "127.0.0.1")'`
	rig.WriteFile(t, m.Home+"/.profile", rig.ReadFile(m.Home+"/.profile")+"export PORT=3000\n")
	rig.WriteFile(t, m.Dir+"/.muster.toml", "setup = 'echo $PORT $MUSTER_PORT > ports.ignored'\ndev = '''"+serve+" '''")
	m.Muster("trust")
	ports := map[string]int{}
	for _, b := range m.SpawnWorkers("a", "b") {
		m.Muster("dev", "start", b.ID)
		ports[b.ID] = m.Reviews()[b.ID].Port
		expect.Equal(t, "the setup's", rig.ReadFile(b.WorktreePath+"/ports.ignored"), fmt.Sprintln(ports[b.ID], ports[b.ID]))
		rig.Await(t, b.ID+" listens", func() bool {
			return fmt.Sprint(m.Reviews()[b.ID].Detail.Listening) == fmt.Sprint([]int{ports[b.ID] + 1})
		})
	}
	expect.Equal(t, "the distance", ports["b"]-ports["a"], 10)
	m.Restart()
	m.RecoverAll(2)
	for id, port := range ports {
		env := m.AwaitStarts(id, 2).Env
		expect.Equal(t, "the agent's after a restart", env["PORT"]+env["MUSTER_PORT"], strings.Repeat(strconv.Itoa(port), 2))
	}

	// Node ends with a stack and its version, and may do so long after its start.
	rig.Await(t, "a listens again", func() bool { return len(m.Reviews()["a"].Detail.Listening) > 0 })
	taken := fmt.Sprintf("PORT=%d; export PORT; %s", ports["a"], serve)
	m.Muster("dev", "stop", "b")
	rig.WriteFile(t, m.Dir+"/.muster.toml", "dev = '''until [ -e ~/go ]; do sleep 0.1; done; "+taken+" '''")
	m.Muster("trust")
	m.Muster("dev", "start", "b")
	rig.WriteFile(t, m.Home+"/go", "")
	cause := fmt.Sprintf("status 1: Error: listen EADDRINUSE: address already in use 127.0.0.1:%d", ports["a"]+1)
	rig.Await(t, "the row has the cause", func() bool { return strings.Contains(m.Muster("list"), cause+")") })
}

func TestCopyTakesDeepPatternsAndTheIncludeFileAndSaysWhatMatchesNothing(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	rig.WriteFile(t, m.Dir+"/.muster.toml", `copy = ["**/.env", "packages/**/node_modules", "missing.*"]`)
	rig.WriteFile(t, m.Dir+"/.worktreeinclude", "\ufeff# ours\r\n\r\n*.ignored\r\n!no.ignored\r\nunignored.txt\r\n")
	m.Shell(`mkdir -p apps/web node_modules/x packages/a/node_modules/y other deep; git init -q other
		touch .env apps/web/.env node_modules/x/.env other/.env packages/a/node_modules/y/index.js
		touch deep/yes.ignored :odd.ignored no.ignored unignored.txt other/theirs.ignored`)
	expect.Equal(t, "the warnings", m.TryMuster("spawn", "--id", "a", "--", "worker").Stderr,
		`muster: warning: "missing.*" in .muster.toml matches nothing in `+m.Dir+"\n")
	expect.Equal(t, "the files", m.In(m.Find("a").WorktreePath).Shell("git ls-files --others | LC_ALL=C sort"),
		".env\n:odd.ignored\napps/web/.env\ndeep/yes.ignored\npackages/a/node_modules/y/index.js")
}

func TestCopiesShareTheirBlocksWhereTheFilesystemCan(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	disk := m.Root + "/disk"
	rig.Must(t, os.Mkdir(disk, 0o755))
	m.Shell("truncate -s 320M ../image && " + rig.Need(t, "mkfs.xfs", "/usr/sbin/mkfs.xfs") + " -q ../image")
	if output, err := exec.Command("mount", "-o", "loop", m.Root+"/image", disk).CombinedOutput(); err != nil {
		t.Skipf("an XFS disk cannot be mounted here: %s", output)
	}
	t.Cleanup(func() { _ = exec.Command("umount", "--lazy", disk).Run() })
	m.Restart() // which shows the machine the mount
	m.Shell("cp -a . ../disk/shop")
	m = m.In(disk + "/shop").With("MUSTER_HOME=" + disk + "/muster")
	m.Shell(`echo 'copy = "node_modules"' > .muster.toml; mkdir node_modules; head -c 40M /dev/urandom > node_modules/large; sync -f .`)
	used := func() int {
		megabytes, err := strconv.Atoi(m.Shell("sync -f .; df -m --output=used . | tail -1 | tr -d ' '"))
		rig.Must(t, err)
		return megabytes
	}
	before := used()
	m.Run("cmp", "node_modules/large", m.Spawn("a", "--", "worker").WorktreePath+"/node_modules/large")
	if grown := used() - before; grown > 10 {
		t.Fatalf("a copy of 40 MB takes %d MB", grown)
	}
}
