package commands

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestABuilderIsAWorktreeABranchAndAnAgent(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	expect.Equal(t, "an empty list", m.Muster("list", "--json"),
		`{"builders":[],"architects":[],"machines":[{"name":"local","dark":false}],"problems":[]}`)
	expect.Equal(t, "an empty offer", m.Muster("recover", "--json"), `{"recoverable":[],"skipped":[]}`)
	expect.Equal(t, "no results", m.Muster("recover", "--apply", "--json"), `{"results":[]}`)
	expect.Equal(t, "no workspaces", m.Muster("workspace", "list", "--json"), `{"workspaces":[]}`)

	b := m.Spawn("fix", "--title", "Fix it", "--issue", "#42", "--", "worker", "two words")
	start := m.AwaitStarts("fix", 1)
	expect.Equal(t, "the builder", b, rig.Builder{
		ID: "fix", Machine: "local", Workspace: m.Dir, Architect: "main", Source: "muster", Agent: "worker", Title: "Fix it",
		Status: "working", PID: b.PID, WorktreePath: start.Dir, Branch: "muster/fix", LastActivity: b.LastActivity,
	})
	expect.Contains(t, m.Run("cat", fmt.Sprintf("/proc/%d/cmdline", b.PID)), "worker\x00two words")
	expect.Contains(t, m.Run("git", "worktree", "list"), b.WorktreePath, "[muster/fix]")
	expect.Equal(t, "git status", m.In(b.WorktreePath).Run("git", "status", "--porcelain"), "")
	expect.Equal(t, "the workspaces", m.Muster("workspace", "list", "--json"), `{"workspaces":[{"path":"`+m.Dir+`"}]}`)
	expect.Equal(t, "stderr", m.TryMuster("list").Stderr, "")

	m.Muster("start", "fix")
	m.Muster("stop", "fix")
	expect.Equal(t, "the agent is alive", m.Alive(b.PID), false)
	m.WantOffer("fix:stopped-by-user")
	m.Refused("is stopped", "send", "fix", "hello")
	m.Refused("is stopped", "attach", "fix")
	m.Muster("start", "fix")
	expect.Equal(t, "the arguments", fmt.Sprintf("%q", m.AwaitStarts("fix", 2).Args), `["two words"]`)

	m.Restart()
	offered := m.Offer().Recoverable[0]
	expect.Equal(t, "the offer", offered, rig.Verdict{
		ID: "fix", Machine: "local", Workspace: m.Dir, Source: "muster", IssueID: "42", IssueTitle: "Fix it", Protocol: "none",
		WorktreePath: b.WorktreePath, AgeDays: offered.AgeDays,
	})
	expect.Equal(t, "starts after a dry run", len(m.Starts("fix")), 2)
}

func TestSpawnChoosesItsBranchAndFolder(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	first := m.Run("git", "rev-parse", "HEAD")
	m.Shell("git branch old && git commit -q --allow-empty -m Second && git branch muster/taken")

	expect.Equal(t, "--base", m.In(m.Spawn("based", "--base", "old", "--", "worker").WorktreePath).Run("git", "rev-parse", "HEAD"), first)
	expect.Equal(t, "--branch", m.Spawn("existing", "--branch", "old", "--", "worker").Branch, "old")
	expect.Equal(t, "a branch name in use", m.Spawn("taken", "--", "worker").Branch, "muster/taken-2")
	here := m.Spawn("here", "--no-worktree", "--", "worker")
	expect.Equal(t, "--no-worktree", here.WorktreePath+" "+here.Branch, m.Dir+" main")
	expect.Equal(t, "no repository needed", m.In(m.Home).Spawn("anywhere", "--no-worktree", "--", "worker").Workspace, m.Home)
	expect.Equal(t, "--workspace", m.In("/").Spawn("far", "--workspace", m.Dir+"/", "--", "worker").Workspace, m.Dir)

	rig.WriteFile(t, m.Dir+"/untracked.sh", "#!/bin/sh\nexec worker\n")
	m.Spawn("script", "--", "./untracked.sh")
	m.AwaitStarts("script", 1)

	for _, want := range []string{"add-csv-export", "add-csv-export-2"} {
		expect.Equal(t, "an id from the prompt",
			rig.Decode[rig.Builder](m, m.Muster("spawn", "--json", "--prompt", "Add CSV export!\nDetails.", "--", "worker")).ID, want)
	}
}

func TestAFailedSpawnLeavesNothingBehind(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Shell("git init -q ../empty && mkdir ../plain && printf 'no program\\0' > ../bin/broken && printf '#!/usr/bin/env " +
		"absent-interpreter\\n' > ../bin/script && chmod +x ../bin/script")
	rig.Must(t, os.Mkdir(m.Root+"/only-git", 0o755))
	rig.Must(t, os.Symlink("/usr/bin/git", m.Root+"/only-git/git"))

	m.In(m.Root+"/plain").Refused("is not a git repository", "spawn", "--", "worker")
	m.In(m.Root+"/empty").Refused("has no commit yet", "spawn", "--", "worker")
	m.Refused("does not exist", "spawn", "--workspace", "/no/such/folder", "--", "worker")
	m.Refused("codex was not found", "spawn", "--agent", "codex")
	m.Refused("not a known agent", "spawn", "--agent", "clawed")
	m.Refused("absent-interpreter was not found", "spawn", "--", "script")
	m.Refused("not executable", "spawn", "--", m.Bin+"/broken")
	m.Refused("not a branch, tag or commit", "spawn", "--base=--all", "--", "worker")
	m.Refused("there is no branch", "spawn", "--branch", "absent", "--", "worker")
	m.Refused("already checked out", "spawn", "--branch", "main", "--", "worker")
	m.Refused("would mean something else", "spawn", "--", "claude", "--continue")
	m.Refused("longer than 100 KiB", "spawn", "--prompt", strings.Repeat("x", 101<<10), "--", "worker")
	for _, id := range []string{"", "../up", "a b", "a:b", "-f", "x.lock", strings.Repeat("x", 65)} {
		m.Refused("cannot be an id", "spawn", "--id="+id, "--", "worker")
	}
	m.With("PATH="+m.Root+"/only-git", "SHELL=/bin/false").Refused("tmux was not found", "spawn", "--", m.Bin+"/worker")

	// These three fail only once the worktree is there.
	rig.WriteFile(t, m.Root+"/bad-tmux/tmux", "#!/bin/sh\necho 'out of ptys' >&2; exit 1\n")
	m.With("PATH="+m.Root+"/bad-tmux:"+m.Env["PATH"]).Refused("out of ptys", "spawn", "--", "worker")
	m.Refused("argument list too long", "spawn", "--env", "A="+strings.Repeat("a", 100<<10), "--agent", "x", "--prompt", "p", "--", m.Shell(
		`printf '#!/bin/sh\n' > ../bin/wide; chmod +x ../bin/wide; `+
			`printf '[agents.x]\nstart = ["%s"]\n' "$(head -c 140000 /dev/zero | tr '\0' x)" > ../muster/config.toml; echo wide`))
	m.Shell(
		`echo '* filter=no' > .git/info/attributes; git config filter.no.required true; ` +
			`git config filter.no.smudge 'echo the filter says no >&2; exit 1'`,
	)
	m.Refused("the filter says no", "spawn", "--", "worker")

	expect.Equal(t, "builders", len(m.List().Builders), 0)
	expect.Equal(t, "workspaces", m.Muster("workspace", "list", "--json"), `{"workspaces":[]}`)
	expect.Equal(t, "branches", m.Run("git", "branch", "--format=%(refname:short)"), "main")
	expect.Equal(t, "git's worktrees", strings.Count(m.Run("git", "worktree", "list"), "\n"), 0)
	expect.Equal(t, "files", m.Shell("find ../muster/worktrees ../muster/builders -mindepth 1"), "")
	rig.Await(t, "tmux has no pane", func() bool {
		return m.Try("tmux", "-S", m.MusterHome+"/run/tmux.sock", "list-panes", "-a").Stdout == ""
	})
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	for _, line := range []string{
		"frobnicate", "list extra", "list --nope", "stop", "send a", "spawn worker", "spawn --env NOVALUE -- worker", "trash",
		"workspace rename",
		"recover --max-age soon", "recover --max-age=-1", "recover --continue", "autostart maybe", "open door", "architect add",
	} {
		if result := m.TryMuster(strings.Fields(line)...); result.Status != 2 || result.Stdout != "" ||
			!strings.Contains(result.Stderr, "--help") {
			t.Errorf("muster %s: %+v", line, result)
		}
	}
	expect.Contains(t, m.Muster("--version"), "muster 0.")
}

func TestAnIDIsSoughtHereFirstAndNeverGuessed(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	other := m.In(m.Repository("other, with spaces"))
	mine, theirs := m.Spawn("fix", "--", "worker"), other.Spawn("fix", "--", "worker")
	m.Refused(`"fix" is in use`, "spawn", "--id", "fix", "--", "worker")
	m.Refused("no builder has the id", "stop", "fi")
	expect.Contains(t, m.In("/").Refused("several workspaces", "stop", "fix").Stderr, m.Dir, other.Dir)

	m.In(theirs.WorktreePath+"/web").Muster("stop", "fix")
	expect.Equal(t, "which is alive", [2]bool{m.Alive(mine.PID), m.Alive(theirs.PID)}, [2]bool{true, false})
	rig.Must(t, os.Symlink(other.Dir, m.Root+"/link"))
	m.WantOffer("fix:stopped-by-user", "--workspace", m.Root+"/link/")
}

func TestTheWorkspaceListKeepsItsOrder(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	for _, name := range []string{"zebra", "apple", "mango", "zebra"} {
		rig.Must(t, os.MkdirAll(m.Root+"/"+name, 0o755))
		m.Muster("workspace", "add", "../"+name+"/")
	}
	m.Refused("is not a folder", "workspace", "add", "README.md")
	m.Refused("not a listed workspace", "workspace", "remove", ".")
	rig.Must(t, os.Remove(m.Root+"/apple"))
	m.Muster("workspace", "remove", "../apple")
	expect.Equal(t, "the list", m.Muster("workspace", "list"), m.Root+"/zebra\n"+m.Root+"/mango")
}

func TestUsersTextStaysText(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	const nasty = `-x '"; touch pwned; $(touch pwned) #(touch pwned) #{pid} {conversation} %s \; é ;`
	odd := m.In(m.Repository(`it's #(a) $repo;`)).With("MUSTER_HOME=" + m.Root + "/it's a #(very) $long; " + strings.Repeat("home", 30))
	t.Cleanup(func() { odd.TryMuster("stop", "odd") })
	prompt := nasty + strings.Repeat("long\n", 19<<10)
	odd.Spawn("odd", "--title", nasty, "--prompt", prompt, "--", "worker", nasty, "")
	if !slices.Equal(m.AwaitStarts("odd", 1).Args, []string{nasty, "", prompt}) {
		t.Fatalf("the arguments changed: %.200q", m.Starts("odd")[0].Args)
	}
	odd.Muster("send", "odd", "--", nasty+"\x03\x1b")
	m.AwaitTyped("odd", nasty+"\n")
	expect.Equal(t, "the title", odd.Find("odd").Title, nasty)

	m.Restart()
	odd.RecoverAll(1)
	expect.Equal(t, "the arguments", slices.Equal(m.AwaitStarts("odd", 2).Args, []string{nasty, ""}), true)
	expect.Equal(t, "files made", m.Shell("find "+m.Root+" /pwned -name pwned 2>/dev/null || true"), "")
}

func TestSecretsAreNeverStored(t *testing.T) {
	m := newMachine(t)
	secrets := []string{"key-from-env-31415", "token-in-args-27182", "password-in-url-16180", "unlisted-14142"}
	result := m.With("ANTHROPIC_API_KEY="+secrets[0], "HTTPS_PROXY=http://me:"+secrets[2]+"@127.0.0.1:1", "UNLISTED="+secrets[3]).
		TryMuster("spawn", "--id", "a", "--prompt", "use "+secrets[0], "--", "worker", "--key="+secrets[0], "--auth-token", secrets[1])
	expect.Contains(t, result.Stderr, "AUTH_TOKEN")
	start := m.AwaitStarts("a", 1)
	expect.Equal(t, "the first start's secret", start.Env["ANTHROPIC_API_KEY"]+" "+start.Args[2], secrets[0]+" "+secrets[1])
	server := m.Run("cat", fmt.Sprintf("/proc/%d/environ", m.TmuxPID()),
		fmt.Sprintf("/proc/%d/cmdline", m.TmuxPID())) + m.Tmux("show-environment", "-g")

	m.Restart()
	rig.WriteFile(t, m.Home+"/.bashrc", "export ANTHROPIC_API_KEY=rotated-key-99999\n")
	expect.Contains(t, m.Apply()["a"].Error, "export AUTH_TOKEN")
	rig.WriteFile(t, m.Home+"/.bashrc", "export ANTHROPIC_API_KEY=rotated-key-99999 AUTH_TOKEN=rotated-token-88888\n")
	m.OnStart("a", `echo "bad key $ANTHROPIC_API_KEY"; exit 1`)
	expect.Contains(t, m.Apply()["a"].Error, "bad key [secret]")
	m.OnStart("a", "")
	expect.Equal(t, "the warning", fmt.Sprint(m.Apply()["a"].Warnings),
		"[secrets that it began with are not in your login shell: HTTPS_PROXY]")
	expect.Equal(t, "the arguments", fmt.Sprint(m.AwaitStarts("a", 3).Args), "[--key=rotated-key-99999 --auth-token rotated-token-88888]")

	for _, secret := range append(secrets, "rotated-key-99999", "rotated-token-88888") {
		expect.Equal(t, "files with "+secret, m.Try("grep", "-rl", secret, m.MusterHome, m.Dir).Stdout, "")
		expect.Equal(t, "tmux knows "+secret, strings.Contains(server, secret), false)
	}
}

func TestAgentsCanBeDeclared(t *testing.T) {
	m := newMachine(t)
	m.Configure(`agent = "mine"
keep_env = ["MINE_*"]
[agents.mine]
command = "worker --plain"
start = ["--new", "{conversation}"]
resume = ["--again={conversation}"]
prompt = ["--say", "{prompt}"]`)
	b := m.With("MINE_MODEL=small").Spawn("a", "--prompt", "hello", "--", "--extra")
	expect.Equal(t, "the start", fmt.Sprint(m.AwaitStarts("a", 1).Args), "[--plain --extra --new "+b.ConversationID+" --say hello]")

	m.Configure("")
	m.Restart()
	m.RecoverAll(1)
	start := m.AwaitStarts("a", 2)
	expect.Equal(t, "the resume", fmt.Sprint(start.Args, start.Env["MINE_MODEL"]), "[--plain --extra --again="+b.ConversationID+"]small")
}

func TestADeclarationWithTheNameOfANewerBuiltInAgentStillHolds(t *testing.T) {
	m := newMachine(t)
	m.Configure(`[agents.pi]
command = "worker"
start = ["--new", "{conversation}"]
resume = ["--again", "{conversation}"]`)
	b := m.Spawn("a", "--agent", "pi")
	expect.Equal(t, "the start", fmt.Sprint(m.AwaitStarts("a", 1).Args), "[--new "+b.ConversationID+"]")
	m.Refused("only a built-in agent", "sleep", "a")

	m.Configure("")
	m.Restart()
	m.Refused("only a built-in agent", "sleep", "a")
	m.RecoverAll(1)
	expect.Equal(t, "the resume", fmt.Sprint(m.AwaitStarts("a", 2).Args), "[--again "+b.ConversationID+"]")
}

func TestStopEndsAllThatAnAgentStarted(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.OnStart("a", `trap '' TERM HUP; setsid sleep 1000 & echo $! > "$HOME/child"`)
	b := m.Spawn("a", "--", "worker")
	m.AwaitScreen("a", "worker ready")
	m.Muster("stop", "a")
	expect.Equal(t, "the agent is alive", m.Alive(b.PID), false)
	expect.Equal(t, "its child is alive", m.Alive(rig.Decode[int](m, rig.ReadFile(m.Home+"/child"))), false)
}

func TestASilentCommandIsStalled(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Configure(`stall_after = "1s"`)
	m.SpawnWorkers("quiet")
	m.AwaitStatus("quiet", "stalled")
	m.WantOffer("quiet:running")
}

func TestCommandsRunSideBySide(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	var group sync.WaitGroup
	statuses := make([]int, 16)
	for i := range statuses {
		group.Go(func() { statuses[i] = m.TryMuster("spawn", "--id", fmt.Sprint("b", i/2), "--", "worker").Status })
	}
	group.Wait()
	for i := range len(statuses) / 2 {
		expect.Equal(t, "failures among two spawns of one id", statuses[2*i]+statuses[2*i+1], 1)
		m.AwaitStarts(fmt.Sprint("b", i), 1)
	}
	expect.Equal(t, "builders", len(m.List().Builders), 8)
}
