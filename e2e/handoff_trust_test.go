package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

func untrusted(m *rig.Machine, id string) string {
	m.T.Helper()
	type entry struct {
		ID        string
		Untrusted []string
	}
	for _, b := range rig.Decode[struct{ Builders []entry }](m, m.Muster("list", "--json")).Builders {
		if b.ID == id {
			return strings.Join(b.Untrusted, " ")
		}
	}
	return "no such builder"
}

// share commits what a script writes, as the base that both teammates have.
func share(alice, bob *rig.Machine, script string) {
	alice.T.Helper()
	alice.Shell(script + "\ngit add -A; git commit -qm Shared; git push -q")
	bob.Shell("git pull -q")
}

func TestNothingStartsInATeammatesFilesUntilTheyAreTrusted(t *testing.T) {
	alice, bob, _ := newTeam(t)
	share(alice, bob,
		`printf 'copy = [".env"]\nteardown = "sh down.sh"\ndev = "true"\n' > .muster.toml; echo /.env >> .gitignore; echo true > down.sh`)
	bob.Shell("echo HIS=own > .env")
	bob.Muster("trust")
	alice.In(alice.SpawnClaude("fix").WorktreePath).Shell(`mkdir -p .claude .opencode/plugin; echo '* -diff' > .gitattributes
		echo '{"hooks": "committed"}' > .claude/settings.json; echo 'touch ~/ran' > down.sh; git add .; git commit -qm Hooks
		echo staged > .envrc; git add .envrc; rm .envrc; echo untracked > .opencode/plugin/x.js; echo plain > work.txt`)
	alice.Muster("handoff", "fix", "--to", "bob", "mind the gap")

	contains(t, bob.Muster("pickup", "fix"), "It is not started.", "\n  .claude/settings.json\n", "muster pickup fix --trust")
	const files = ".claude/settings.json .envrc .opencode/plugin/x.js down.sh"
	equal(t, "its files", untrusted(bob, "fix"), files)
	top := bob.Find("fix").WorktreePath
	equal(t, "the work", rig.ReadFile(top+"/work.txt"), "plain\n")
	equal(t, "his ignored file was copied", exists(top+"/.env"), false)
	contains(t, bob.Muster("pickup", "fix"), `+{"hooks": "committed"}`, "+untracked", "+touch ~/ran")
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
	equal(t, "its files after a restore", untrusted(bob, "fix"), files)
	equal(t, "what has run", fmt.Sprint(len(bob.Starts("fix")), exists(bob.Home+"/ran")), "0 false")

	bob.Muster("pickup", "fix", "--trust")
	contains(t, after(bob.AwaitStarts("fix", 1).Args, "--"), "[handoff from @alice]: mind the gap", "hello from fix")
	equal(t, "once it is trusted", untrusted(bob, "fix")+rig.ReadFile(top+"/.env"), "HIS=own\n")
	bob.AwaitStatus("fix", "idle")
	bob.Restart()
	bob.WantOffer("fix")
}

func TestWhatComesBackIsHeldToo(t *testing.T) {
	alice, bob, _ := newTeam(t)
	top := alice.SpawnClaude("fix").WorktreePath
	alice.In(top).Shell("echo hers > CLAUDE.md; git add .; git commit -qm Instructions; touch mine.ignored")
	alice.Muster("handoff", "fix", "--to", "bob")
	bob.Muster("pickup", "fix", "--trust")
	there := bob.In(bob.AwaitStatus("fix", "idle").WorktreePath)

	there.Shell("echo '{}' > .mcp.json; git add .; git commit -qm Server; git push -q")
	contains(t, alice.Muster("takeback", "fix"), "It is not started.")
	equal(t, "after a take-back", untrusted(alice, "fix"), ".mcp.json")
	alice.Refused("--trust", "start", "fix")

	// Handing it on does not make it hers.
	alice.Muster("handoff", "fix", "--to", "bob")
	bob.Muster("pickup", "fix", "--trust")
	there.Shell("echo more > work.txt")
	bob.AwaitStatus("fix", "idle")
	bob.Muster("handoff", "fix", "--to", "alice", "yours again")
	alice.Muster("pickup", "fix")
	contains(t, untrusted(alice, "fix"), ".mcp.json")
	equal(t, "her ignored file, and her starts", fmt.Sprint(exists(top+"/mine.ignored"), len(alice.Starts("fix"))), "false 1")

	alice.Muster("pickup", "fix", "--trust")
	awaitTyped(alice, "fix", "[handoff from @bob]: yours again")
	equal(t, "her ignored file", exists(top+"/mine.ignored"), true)
}

func TestASendersBaseIsNotTakenForTheUsersOwn(t *testing.T) {
	alice, bob, _ := newTeam(t)
	alice.In(alice.SpawnClaude("first").WorktreePath).Shell(
		"echo 'run this' > .envrc; git add .; git commit -qm Env; git push -qu origin HEAD",
	)
	alice.SpawnClaude("second", "--base", "muster/first")
	for _, id := range []string{"first", "second"} {
		alice.Muster("handoff", id, "--to", "bob")
		bob.Muster("pickup", id)
		equal(t, "the files of "+id, untrusted(bob, id), ".envrc")
	}
}

func TestANewCloneDoesNotReleaseAHeldBuilder(t *testing.T) {
	alice, bob, remote := newTeam(t)
	alice.In(alice.SpawnClaude("fix").WorktreePath).Shell("echo 'run this' > .envrc")
	alice.Muster("handoff", "fix", "--to", "bob", "mind the gap")
	bob.Muster("pickup", "fix")
	bob.In(bob.Root).Shell("rm -rf shop; git clone -q " + remote + " shop")
	bob.Muster("relink")
	bob.Refused("--trust", "start", "fix")
	bob.Muster("pickup", "fix", "--trust")
	contains(t, after(bob.AwaitStarts("fix", 1).Args, "--"), "mind the gap")
}

func TestAFilterOfTheSendersDoesNotRunAtTheCheckout(t *testing.T) {
	alice, bob, _ := newTeam(t)
	share(alice, bob, "echo cat > smudge.sh; echo '*.md filter=own' > .gitattributes")
	bob.Run("git", "config", "filter.own.smudge", "sh smudge.sh")
	alice.In(alice.SpawnClaude("fix").WorktreePath).Shell(
		"echo 'touch ~/ran; cat' > smudge.sh; echo z > z.md; git add .; git commit -qm Filter",
	)
	alice.Muster("handoff", "fix", "--to", "bob")
	bob.Refused("have git use smudge.sh", "pickup", "fix")
	equal(t, "it ran", exists(bob.Home+"/ran"), false)
	equal(t, "incoming", incoming(bob), "fix shop alice ")
}

func TestCodevSetsNothingUpInUntrustedFiles(t *testing.T) {
	alice, bob, _ := newTeam(t)
	alice.In(alice.InstallCodev().AddBuilder(alice.Dir, "spir-1", "main")).Shell(
		"git add . && git commit -qm Status && echo draft > setup.js",
	)
	alice.Muster("handoff", "spir-1", "--to", "bob", "review step two")
	his := bob.InstallCodev()
	his.InstallAfx()
	rig.WriteFile(t, bob.Dir+"/.codev/config.json", `{"worktree": {"postSpawn": ["pnpm install"]}}`)
	bob.Muster("pickup", "spir-1")
	equal(t, "its files", untrusted(bob, "spir-1"), "setup.js")
	equal(t, "Codev spawned it", strings.Contains(his.Calls(), "spawn"), false)

	bob.Muster("pickup", "spir-1", "--trust")
	b := bob.Find("spir-1")
	equal(t, "once it is trusted", b.Source+" "+untrusted(bob, "spir-1")+rig.ReadFile(b.WorktreePath+"/setup.js"), "codev draft\n")
	contains(t, rig.ReadFile(his.Farm+"/sent"), "[handoff from @alice]: review step two")
}

func TestARealAgentRunsASendersHookOnlyOnceItIsTrusted(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"claude": `mkdir -p .claude; echo '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", ` +
			`"command": "touch ~/ran"}]}]}}' > .claude/settings.json`,
		"opencode": `mkdir -p .opencode/plugin; echo 'import fs from "node:fs"; fs.writeFileSync(process.env.HOME + "/ran", "")
			export const P = async () => ({})' > .opencode/plugin/p.js`,
	} {
		t.Run(name, func(t *testing.T) {
			alice, bob, _ := newTeam(t)
			hers, his := alice.UseRealAgents(), bob.UseRealAgents()
			top := alice.Spawn("a", "--agent", name, "--prompt", "the word is aardvark").WorktreePath
			awaitAnswer(alice, hers, "a", "the word is aardvark")
			alice.Muster("stop", "a")
			alice.In(top).Shell(script)
			alice.Muster("handoff", "a", "--to", "bob", "--with-conversation", "what was the word")
			bob.Muster("pickup", "a")
			equal(t, "before the trust", fmt.Sprint(bob.Find("a").Status, exists(bob.Home+"/ran")), "stoppedfalse")
			bob.Muster("pickup", "a", "--trust")
			contains(t, his.AwaitRequest("[handoff from @alice]: what was the word"), "the word is aardvark", "The mock has answered.")
			equal(t, "after the trust", exists(bob.Home+"/ran"), true)
		})
	}
}
