package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
	"github.com/muster-app/muster/platform"
)

func TestTakeBackBringsInWhatWasPushedAndLosesNothing(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	b := alice.SpawnClaude("fix")
	here := alice.In(b.WorktreePath)
	here.Shell("echo carried > committed-by-bob; echo carried > left-by-bob; touch mine.ignored")
	alice.Muster("handoff", "fix", "--to", "bob")
	expect.Equal(t, "incoming", bob.Incoming(), "fix shop alice ")
	expect.Contains(t, alice.Muster("takeback", "fix"), "Took fix back from @bob.")
	bob.Refused("@alice has taken it back", "pickup", "fix")
	alice.Refused("nothing to take back", "takeback", "fix")
	expect.Equal(t, "starts", len(alice.Starts("fix")), 1)

	alice.Muster("handoff", "fix", "--to", "bob")
	bob.Muster("pickup", "fix")
	there := bob.In(bob.AwaitStatus("fix", "idle").WorktreePath)
	there.Shell("echo bob >> committed-by-bob; git add committed-by-bob; git commit -qm Pushed; git push -q; echo unpushed > unpushed")
	here.Shell("echo meanwhile >> committed-by-bob; echo meanwhile > meanwhile; git commit -q --allow-empty -m 'Her own'")
	hers := here.Shell("git status --porcelain; cat committed-by-bob; git log --format=%s")

	salvaged := rig.Decode[struct{ Salvaged string }](alice, alice.Muster("takeback", "fix", "--json")).Salvaged
	expect.Equal(t, "the worktree", here.Shell("git log --format=%s; git status --porcelain --ignored; cat committed-by-bob"),
		"Pushed\nBegin\n?? left-by-bob\n?? meanwhile\n!! mine.ignored\ncarried\nbob")
	kept := rig.Decode[rig.Builder](alice, alice.Muster("restore", salvaged, "--json")).WorktreePath
	expect.Equal(t, "what she had", alice.In(kept).Shell("git status --porcelain; cat committed-by-bob; git log --format=%s"), hers)
	alice.Muster("start", "fix")

	expect.Equal(t, "incoming", bob.Incoming(), "")
	expect.Equal(t, "his builder", bob.Find("fix").Status+" "+bob.Find("fix").HandedOffTo, "stopped alice")
	expect.Equal(t, "his unpushed work", rig.ReadFile(there.Dir+"/unpushed"), "unpushed\n")

	// Once it is merged, the one who gave it up can clean up.
	bob.Refused("owned by @alice", "cleanup", "fix")
	here.Shell("git add . && git commit -qm Rest && git push -q origin HEAD")
	alice.Shell("git merge -q --squash muster/fix && git commit -qm Squashed && git push -q")
	bob.Muster("cleanup", "fix")
	expect.Equal(t, "incoming", alice.Incoming(), "")
	expect.Equal(t, "her builder", alice.Find("fix").Status+alice.Find("fix").HandedOffTo, "idle")
}

func TestAHandoffNeedsAStableBoundary(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	here := alice.In(alice.SpawnClaude("fix").WorktreePath)
	here.Shell("git init -q nested")
	alice.Refused("nested is a nested repository", "handoff", "fix", "--to", "bob")
	here.Shell(
		"rm -rf nested; git submodule add -q " + alice.Repository("library") +
			" library; git commit -qm Library; echo dirty >> library/README.md",
	)
	alice.Refused("library is a nested repository, or a submodule with changes", "handoff", "fix", "--to", "bob")
	here.Shell("git -C library commit -qam Unpushed; git commit -qam Bump")
	alice.Refused("library has commits that are not pushed", "handoff", "fix", "--to", "bob")
	here.Shell("rm -rf library; git reset -q --hard main; git commit -q --allow-empty -m One; " +
		"git rebase -q --exec false main 2>/dev/null || true")
	alice.Refused("a rebase is under way", "handoff", "fix", "--to", "bob")
	here.Shell("git rebase --abort")

	alice.Say("fix", "work")
	alice.AwaitStatus("fix", "working")
	expect.Contains(t, alice.Refused("in the middle of a turn", "handoff", "fix", "--to", "bob").Stderr, "muster peek fix", "--when-idle")
	alice.Muster("handoff", "fix", "--to", "carol", "--when-idle")
	expect.Equal(t, "calling it off", alice.Muster("takeback", "fix"), "fix stays with you.")
	expect.Contains(t, alice.Muster("handoff", "fix", "--to", "bob", "--when-idle", "later"), "when this turn ends")
	expect.Equal(t, "incoming in mid-turn", bob.Incoming(), "")
	here.Shell("echo last > last")
	alice.TypeLine("fix", "done")
	expect.Equal(t, "the owner", alice.AwaitStatus("fix", "stopped").HandedOffTo, "bob")
	bob.Muster("pickup", "fix")
	expect.Equal(t, "the turn's last file", rig.Exists(bob.Find("fix").WorktreePath+"/last"), true)
}

// plant pushes a record as anybody with access could, made from the remote's first by a sed script.
func plant(m *rig.Machine, key, script string) {
	m.T.Helper()
	m.Shell(
		`[ -e ../record ] || { git fetch -q origin 'refs/muster/handoffs/*:refs/seen/*'; ` +
			`git show "$(git for-each-ref --format='%(objectname)' refs/seen)":handoff.json > ../record; }
		blob=$(sed ` + platform.QuoteCommand([]string{script}) + ` ../record | git hash-object -w --stdin)
		git push -qf origin "$(git commit-tree -m x "$(printf '100644 blob %s\thandoff.json\n' $blob | git ` +
			`mktree)")":refs/muster/handoffs/` + key)
}

func TestARecordIsSomebodyElsesData(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	b := alice.Spawn("tool", "--env", "COLOUR=red", "--", "worker", "--api-key", "hunter2-hunter2")
	rig.WriteFile(t, b.WorktreePath+"/hooks/post-checkout", "#!/bin/sh\ntouch ~/hooked\n")
	alice.In(b.WorktreePath).Shell("git add . && git commit -qm Hook")
	alice.Muster("stop", "tool")
	alice.Muster("handoff", "tool", "--to", "bob", "$(touch ~/ran) \x1b[2J")
	skipped := map[string][2]string{
		"newer": {`s/"version": 1/"version": 2/`, "upgrade Muster"}, "cut": {`$d`, "malformed"},
		"id":    {`s|"builder": .*|"builder": "../../x",|`, "cannot be an id"},
		"flag":  {`s/"branch": .*/"branch": "--orphan",/`, "branch's name"},
		"work":  {`s/"work": "[^"]*/"work": "--upload-pack=x/`, "work is not valid"},
		"agent": {`s|"agent": .*|"agent": "/bin/sh",|`, "agent is not valid"},
		"large": {`1s/$/` + strings.Repeat(" ", 70_000) + `/`, "larger than 64 KiB"},
	}
	for key, c := range skipped {
		plant(alice, key, c[0])
	}
	listing := bob.TryMuster("incoming")
	for key, c := range skipped {
		_, reason, _ := strings.Cut(listing.Stderr, "handoffs/"+key+" was skipped")
		expect.Contains(t, strings.Split(reason, "\n")[0], c[1])
	}
	expect.Equal(t, "incoming", bob.Incoming(), "tool shop alice $(touch ~/ran) [2J")

	// Work that would delete outside the worktree, or write through a link into git's own files.
	work := alice.Shell(`sed -n 's/.*"work": "\(.*\)".*/\1/p' ../record`)
	forge := func(name, entry string) string {
		commit := alice.Shell(fmt.Sprintf(`git commit-tree -m x -p %s^ $({ git ls-tree %[1]s | grep -v '	%s$'; %s; } | git mktree)`,
			work, name, entry))
		alice.Run("git", "push", "-qf", "origin", commit+":refs/muster/work/forged")
		return `s/"work": "[^"]*/"work": "` + commit + `/; s/"builder": .*/"builder": "forged",/`
	}
	plant(alice, "forged", forge("deleted", `printf '100644 blob %s\tdeleted\n' $(printf ../../x | git hash-object -w --stdin)`))
	bob.Refused("not within a worktree", "pickup", "forged", "--", "worker")
	plant(
		alice, "forged",
		forge("files",
			`printf '040000 tree %s\tfiles\n' $(printf '100644 blob %s\t.GIT\n' $(echo x | git hash-object -w --stdin) | git mktree)`),
	)
	bob.Refused("malformed", "pickup", "forged", "--", "worker")

	bob.Run("git", "config", "core.hooksPath", "hooks")
	refusal := bob.Refused("worker --api-key ${API_KEY}", "pickup", "tool").Stderr
	expect.Equal(t, "the secret travelled", strings.Contains(refusal+rig.ReadFile(alice.Root+"/record"), "hunter2"), false)
	expect.Contains(t, bob.Muster("pickup", "tool", "--", "worker", "mine"), "hooks/post-checkout")
	bob.Muster("pickup", "tool", "--trust")
	start := bob.AwaitStarts("tool", 1)
	expect.Equal(t, "what runs", fmt.Sprint(start.Args, start.Env["COLOUR"]), "[mine]")
	expect.Equal(t, "something of the record's ran", rig.Exists(bob.Home+"/hooked") || rig.Exists(bob.Home+"/ran"), false)
}

func TestACodevBuilderIsPickedUpInCodevWhereThereIsOne(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	hers := alice.InstallCodev()
	hers.InstallAfx()
	for _, id := range []string{"spir-1", "spir-2"} {
		alice.In(hers.AddBuilder(alice.Dir, id, "main")).Shell(
			"git add . && git commit -qm Status && echo draft > draft && touch .builder-start.sh",
		)
		alice.Muster("handoff", id, "--to", "bob", "review step two")
	}
	bob.Muster("pickup", "spir-2")
	expect.Equal(t, "without Codev", bob.Find("spir-2").Source, "muster")

	his := bob.InstallCodev()
	his.InstallAfx()
	bob.Shell("mkdir .codev")
	bob.Muster("pickup", "spir-1")
	b := bob.Find("spir-1")
	expect.Contains(t, his.Calls(), "spawn 1 --protocol spir --branch builder/spir-1")
	expect.Equal(t, "with Codev", b.Source+" "+bob.In(b.WorktreePath).Shell("cat draft; ls -A | grep -c builder-start || true"),
		"codev draft\n0")
	expect.Contains(t, rig.ReadFile(b.WorktreePath+"/codev/state/spir-1_thread.md"), "[handoff from @alice]: review step two")
	expect.Contains(t, rig.ReadFile(his.Farm+"/sent"), "[handoff from @alice]: review step two")

	// Codev knows nothing of handoffs, and starts it again.
	alice.Shell("afx tower start && afx spawn 1 --resume --protocol spir")
	expect.Contains(t, alice.TryMuster("list").Stderr, "spir-1 is owned by @bob", "muster stop spir-1", "muster takeback spir-1")
	alice.Muster("stop", "spir-1")
	expect.Equal(t, "warnings afterwards", alice.TryMuster("list").Stderr, "")
}

func TestAPickupInCodevThatIsRepeatedKeepsWhatItsAgentHasDone(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	alice.In(alice.InstallCodev().AddBuilder(alice.Dir, "spir-1", "main")).Shell("git add . && git commit -qm Status && echo draft > draft")
	alice.Muster("handoff", "spir-1", "--to", "bob")
	bob.InstallCodev().InstallAfx()
	bob.Shell("mkdir .codev; mv ../bin/afx ../bin/real-afx")
	rig.WriteFile(t, bob.Bin+"/afx", "#!/bin/sh\nreal-afx \"$@\" && [ \"$5\" != --branch ]\n")
	bob.Refused("until you pick it up again", "pickup", "spir-1")
	top := bob.Find("spir-1").WorktreePath
	rig.WriteFile(t, top+"/README.md", "the agent's work")
	expect.Contains(t, bob.TryMuster("pickup", "spir-1").Stderr, "is in the trash")
	kept := rig.Decode[rig.TrashListing](bob, bob.Muster("trash", "list", "--json")).Trash[0].Path
	expect.Equal(t, "both sides' work", rig.ReadFile(top+"/draft")+rig.ReadFile(kept+"/README.md"), "draft\nthe agent's work")
	expect.Equal(t, "its status", bob.Find("spir-1").PID > 0, true)
}

func TestEachHandoffIsListedOnceAndNoneIsHiddenByAnother(t *testing.T) {
	expect.Thorough(t)
	alice, bob, remote := rig.NewTeam(t)
	alice.SpawnClaude("fix")
	alice.Muster("handoff", "fix", "--to", "bob")
	alice.In(remote).Shell(
		`tree=$(printf '100644 blob %040d\tgone\n' 1 | git mktree --missing); ` +
			`git commit-tree -m x $tree > $(git for-each-ref --format='%(refname)' 'refs/muster/handoffs' | sed 's|[^/]*$|000000000000|')`,
	)
	expect.Equal(t, "beside a record that cannot be fetched", strings.Fields(bob.Incoming() + " -")[0], "fix")
	bob.Muster("workspace", "add", "web")
	bob.TryMuster("incoming", "--workspace", "web")
	expect.Equal(t, "with two workspaces of one repository", strings.Count(bob.Incoming(), "fix"), 1)
}

func TestThereAndBackByteForByte(t *testing.T) {
	expect.Thorough(t)
	t.Parallel()
	for _, way := range []string{"path", "ssh"} {
		t.Run(way, func(t *testing.T) {
			alice, bob, remote := rig.NewTeam(t)
			if way == "ssh" {
				alice.ReachOverSSH(remote)
				bob.ReachOverSSH(remote)
			}
			b := alice.SpawnClaude("fix", "--title", "Fix it")
			alice.In(b.WorktreePath).Shell(rig.EveryKindOfChange)
			sent := alice.CarriedState(b.WorktreePath)
			expect.Contains(t, alice.Muster("handoff", "fix", "--to", "@BOB", "mind the", "gap"),
				"1 unpushed commit", "staged:    both", "untracked: raw.txt", "Handed off fix to @bob")
			rig.SameLines(t, "the donor's worktree", alice.CarriedState(b.WorktreePath), sent)
			expect.Equal(t, "the donor's builder", alice.Find("fix").Status+" "+alice.Find("fix").HandedOffTo, "stopped bob")
			for _, command := range [][]string{
				{"start", "fix"}, {"send", "fix", "hi"}, {"attach", "fix"}, {"cleanup", "fix"}, {"finish", "fix"},
				{"handoff", "fix", "--to", "carol"},
			} {
				alice.Refused("owned by @bob; use Take Back to resume control", command...)
			}
			expect.Contains(t, alice.Muster("diff", "fix"), "+inside")
			alice.Restart()
			alice.WantOffer("fix:handed-off")
			if way == "ssh" {
				alice.Shell("rm -r ../ssh")
				alice.ReachOverSSH(remote)
			}

			before := bob.Shell("git for-each-ref; git count-objects; git worktree list")
			expect.Equal(t, "incoming", bob.Incoming()+alice.Incoming(), "fix shop alice mind the gap")
			expect.Equal(t, "the recipient's repository before the pickup",
				bob.Shell("git for-each-ref; git count-objects; git worktree list"),
				before)
			expect.Contains(t, bob.Muster("pickup", "fix"), "[handoff from @alice]: mind the gap\nPicked up fix")
			there := bob.AwaitStatus("fix", "idle").WorktreePath
			rig.SameLines(t, "the recipient's worktree", bob.CarriedState(there), sent)
			expect.Equal(t, "an ignored file travelled", rig.Exists(there+"/secret.ignored") || rig.Exists(there+"/now-ignored"), false)
			start := bob.AwaitStarts("fix", 1)
			expect.Contains(t, rig.After(start.Args, "--"), "[handoff from @alice]: mind the gap\n", "hello from fix", "- Work so far")
			expect.Contains(t, rig.ReadFile(start.Env["MUSTER_THREAD"]), "[handoff from @alice]: mind the gap")
			expect.Equal(t, "incoming afterwards", bob.Incoming(), "")

			bob.In(there).Shell("git commit -qm 'Staged by Alice'; echo bob >> edited; echo new > by-bob; git add by-bob; rm empty")
			back := bob.CarriedState(there)
			bob.Muster("handoff", "fix", "--to", "alice", "over to you")
			expect.Equal(t, "incoming", alice.Incoming(), "fix shop bob over to you")
			alice.Muster("pickup", "fix")
			rig.SameLines(t, "the worktree after its return", alice.CarriedState(b.WorktreePath), back)
			expect.Equal(t, "her ignored file stayed", rig.Exists(b.WorktreePath+"/secret.ignored"), true)
			alice.AwaitTyped("fix", "[handoff from @bob]: over to you")
			expect.Equal(t, "her conversation", alice.Find("fix").ConversationID, b.ConversationID)

			alice.Muster("cleanup", "fix")
			bob.Muster("cleanup", "fix")
			expect.Equal(t, "refs left on the remote", bob.Run("git", "ls-remote", "origin", "refs/muster/*"), "")
		})
	}
}

func TestAHandoffThatCannotBeMadeSaysWhyAndChangesNothing(t *testing.T) {
	expect.Thorough(t)
	alice, bob, remote := rig.NewTeam(t)
	pid := alice.SpawnClaude("fix", "--issue", "42").PID
	alice.Refused("is yourself", "handoff", "fix", "--to", "@Alice")
	alice.Refused("not a user's name", "handoff", "fix", "--to=-x")
	rig.WriteFile(t, remote+"/hooks/pre-receive", "#!/bin/sh\necho only branches here; exit 1\n")
	expect.Contains(t, alice.Refused("only branches here", "handoff", "fix", "--to", "bob").Stderr, "refs/muster/")
	alice.Shell("rm ../remote.git/hooks/pre-receive; git remote set-url origin ../nowhere")
	alice.Refused("cannot be reached", "handoff", "fix", "--to", "bob")
	alice.Shell("git remote remove origin")
	alice.Refused("has no remote", "handoff", "fix", "--to", "bob")
	alice.Shell("git remote add origin " + remote)
	alice.Configure("")
	alice.Refused(`add user = "test"`, "handoff", "fix", "--to", "bob")
	expect.Equal(t, "the builder", fmt.Sprint(alice.Find("fix").PID, alice.Find("fix").HandedOffTo), fmt.Sprint(pid))
	alice.Say("fix", "still mine")

	alice.Configure(`user = "alice"`)
	rig.WriteFile(t, alice.Bin+"/gh", "#!/bin/sh\necho \"$*\" >> ~/gh.log\n[ \"$1\" = auth ] || { echo no such user >&2; exit 1; }\n")
	expect.Contains(t, alice.TryMuster("handoff", "fix", "--to", "bob").Stderr, "warning: issue #42 was not assigned to @bob")
	expect.Contains(t, rig.ReadFile(alice.Home+"/gh.log"), "issue edit 42 --add-assignee bob --remove-assignee alice")
	bob.SpawnWorkers("fix")
	bob.Refused("--as", "pickup", "fix")
	bob.Refused("--branch", "pickup", "fix", "--as", "hers")

	// An unreachable remote keeps its entries, and is never asked for a password.
	stop := bob.ReachOverSSH(remote)
	rig.WriteFile(t, bob.Bin+"/ask", "#!/bin/sh\ntouch ~/asked\n")
	bob.Shell("mv ../ssh/user ../ssh/lost")
	listing := bob.With("SSH_ASKPASS="+bob.Bin+"/ask", "SSH_ASKPASS_REQUIRE=force", "GIT_ASKPASS="+bob.Bin+"/ask").TryMuster("incoming")
	expect.Contains(t, listing.Stdout+listing.Stderr, "#fix from @alice", "cannot be reached")
	expect.Equal(t, "its exit status", listing.Status, 0)
	expect.Equal(t, "a prompt", rig.Exists(bob.Home+"/asked"), false)
	stop()
	bob.Shell("git remote set-url origin " + remote)
	bob.Muster("pickup", "fix", "--as", "hers", "--branch", "hers")
	bob.In(bob.Find("hers").WorktreePath).Shell("touch his && git add his && git commit -qm His && git push -q")
	alice.Muster("takeback", "fix")
	expect.Equal(t, "what he pushed under another name", rig.Exists(alice.Find("fix").WorktreePath+"/his"), true)
	expect.Equal(t, "the trash after a fast-forward", alice.Muster("trash", "list"), "The trash is empty.")
}
