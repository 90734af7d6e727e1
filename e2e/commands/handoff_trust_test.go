package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestNothingStartsInATeammatesFilesUntilTheyAreTrusted(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	rig.Share(alice, bob,
		`printf 'copy = [".env"]\nteardown = "sh down.sh"\ndev = "true"\n' > .muster.toml; echo /.env >> .gitignore; echo true > down.sh`)
	bob.Shell("echo HIS=own > .env")
	bob.Muster("trust")
	alice.In(alice.SpawnClaude("fix").WorktreePath).Shell(`mkdir -p .claude .opencode/plugin; echo '* -diff' > .gitattributes
		echo '{"hooks": "committed"}' > .claude/settings.json; echo 'touch ~/ran' > down.sh; git add .; git commit -qm Hooks
		echo staged > .envrc; git add .envrc; rm .envrc; echo untracked > .opencode/plugin/x.js; echo plain > work.txt`)
	alice.Muster("handoff", "fix", "--to", "bob", "mind the gap")

	expect.Contains(t, bob.Muster("pickup", "fix"), "It is not started.", "\n  .claude/settings.json\n", "muster pickup fix --trust")
	const files = ".claude/settings.json .envrc .opencode/plugin/x.js down.sh"
	expect.Equal(t, "its files", bob.Untrusted("fix"), files)
	top := bob.Find("fix").WorktreePath
	expect.Equal(t, "the work", rig.ReadFile(top+"/work.txt"), "plain\n")
	expect.Equal(t, "his ignored file was copied", rig.Exists(top+"/.env"), false)
	expect.Contains(t, bob.Muster("pickup", "fix"), `+{"hooks": "committed"}`, "+untracked", "+touch ~/ran")
	for _, command := range [][]string{
		{"start", "fix"}, {"start", "fix", "--fresh"}, {"setup", "fix"}, {"dev", "start", "fix"}, {"finish", "fix"},
	} {
		bob.Refused("--trust", command...)
	}
	bob.In(top).Refused("you have not trusted them", "spawn", "--", "worker")
	bob.In(top).Refused("you have not trusted them", "run", "--agent", "claude", "look")
	bob.Restart()
	bob.WantOffer("fix:untrusted")

	// Neither a cleanup nor a restore lets it through.
	bob.Muster("cleanup", "fix")
	bob.Muster("restore", "fix")
	expect.Equal(t, "its files after a restore", bob.Untrusted("fix"), files)
	expect.Equal(t, "what has run", fmt.Sprint(len(bob.Starts("fix")), rig.Exists(bob.Home+"/ran")), "0 false")

	bob.Muster("pickup", "fix", "--trust")
	expect.Contains(t, rig.After(bob.AwaitStarts("fix", 1).Args, "--"), "[handoff from @alice]: mind the gap", "hello from fix")
	expect.Equal(t, "once it is trusted", bob.Untrusted("fix")+rig.ReadFile(top+"/.env"), "HIS=own\n")
	bob.AwaitStatus("fix", "idle")
	bob.Restart()
	bob.WantOffer("fix")
}

func TestWhatComesBackIsHeldToo(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	top := alice.SpawnClaude("fix").WorktreePath
	alice.In(top).Shell("echo hers > CLAUDE.md; git add .; git commit -qm Instructions; touch mine.ignored")
	alice.Muster("handoff", "fix", "--to", "bob")
	bob.Muster("pickup", "fix", "--trust")
	there := bob.In(bob.AwaitStatus("fix", "idle").WorktreePath)

	there.Shell("echo '{}' > .mcp.json; git add .; git commit -qm Server; git push -q")
	expect.Contains(t, alice.Muster("takeback", "fix"), "It is not started.")
	expect.Equal(t, "after a take-back", alice.Untrusted("fix"), ".mcp.json")
	alice.Refused("--trust", "start", "fix")

	// Handing it on does not make it hers.
	alice.Muster("handoff", "fix", "--to", "bob")
	bob.Muster("pickup", "fix", "--trust")
	there.Shell("echo more > work.txt")
	bob.AwaitStatus("fix", "idle")
	bob.Muster("handoff", "fix", "--to", "alice", "yours again")
	alice.Muster("pickup", "fix")
	expect.Contains(t, alice.Untrusted("fix"), ".mcp.json")
	expect.Equal(t, "her ignored file, and her starts", fmt.Sprint(rig.Exists(top+"/mine.ignored"), len(alice.Starts("fix"))), "false 1")

	alice.Muster("pickup", "fix", "--trust")
	alice.AwaitTyped("fix", "[handoff from @bob]: yours again")
	expect.Equal(t, "her ignored file", rig.Exists(top+"/mine.ignored"), true)
}

func TestASendersBaseIsNotTakenForTheUsersOwn(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	alice.In(alice.SpawnClaude("first").WorktreePath).Shell(
		"echo 'run this' > .envrc; git add .; git commit -qm Env; git push -qu origin HEAD",
	)
	alice.SpawnClaude("second", "--base", "muster/first")
	for _, id := range []string{"first", "second"} {
		alice.Muster("handoff", id, "--to", "bob")
		bob.Muster("pickup", id)
		expect.Equal(t, "the files of "+id, bob.Untrusted(id), ".envrc")
	}
}

func TestANewCloneDoesNotReleaseAHeldBuilder(t *testing.T) {
	expect.Thorough(t)
	alice, bob, remote := rig.NewTeam(t)
	alice.In(alice.SpawnClaude("fix").WorktreePath).Shell("echo 'run this' > .envrc")
	alice.Muster("handoff", "fix", "--to", "bob", "mind the gap")
	bob.Muster("pickup", "fix")
	bob.In(bob.Root).Shell("rm -rf shop; git clone -q " + remote + " shop")
	bob.Muster("relink")
	bob.Refused("--trust", "start", "fix")
	bob.Muster("pickup", "fix", "--trust")
	expect.Contains(t, rig.After(bob.AwaitStarts("fix", 1).Args, "--"), "mind the gap")
}

func TestAFilterOfTheSendersDoesNotRunAtTheCheckout(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	rig.Share(alice, bob, "echo cat > smudge.sh; echo '*.md filter=own' > .gitattributes")
	bob.Run("git", "config", "filter.own.smudge", "sh smudge.sh")
	alice.In(alice.SpawnClaude("fix").WorktreePath).Shell(
		"echo 'touch ~/ran; cat' > smudge.sh; echo z > z.md; git add .; git commit -qm Filter",
	)
	alice.Muster("handoff", "fix", "--to", "bob")
	bob.Refused("have git use smudge.sh", "pickup", "fix")
	expect.Equal(t, "it ran", rig.Exists(bob.Home+"/ran"), false)
	expect.Equal(t, "incoming", bob.Incoming(), "fix shop alice ")
}

func TestCodevSetsNothingUpInUntrustedFiles(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	alice.In(alice.InstallCodev().AddBuilder(alice.Dir, "spir-1", "main")).Shell(
		"git add . && git commit -qm Status && echo draft > setup.js",
	)
	alice.Muster("handoff", "spir-1", "--to", "bob", "review step two")
	his := bob.InstallCodev()
	his.InstallAfx()
	rig.WriteFile(t, bob.Dir+"/.codev/config.json", `{"worktree": {"postSpawn": ["pnpm install"]}}`)
	bob.Muster("pickup", "spir-1")
	expect.Equal(t, "its files", bob.Untrusted("spir-1"), "setup.js")
	expect.Equal(t, "Codev spawned it", strings.Contains(his.Calls(), "spawn"), false)

	bob.Muster("pickup", "spir-1", "--trust")
	b := bob.Find("spir-1")
	expect.Equal(t, "once it is trusted", b.Source+" "+bob.Untrusted("spir-1")+rig.ReadFile(b.WorktreePath+"/setup.js"), "codev draft\n")
	expect.Contains(t, rig.ReadFile(his.Farm+"/sent"), "[handoff from @alice]: review step two")
}
