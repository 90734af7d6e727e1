package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// everyKindOfChange is made under settings that would alter line endings on the way.
const everyKindOfChange = `echo '*.txt text=auto' > .gitattributes
	for name in edited both unstaged-gone staged-gone untracked-again now-ignored to-link to-folder mode; do echo $name > $name; done
	git add . && git commit -qm 'Work so far'
	printf 'staged\r\n' > staged.txt; echo one >> both; git add staged.txt both; echo two >> both; echo more >> edited
	rm unstaged-gone; git rm -q staged-gone; git rm -q --cached untracked-again; git mv web/index.html web/home.html
	git rm -q --cached now-ignored; echo /now-ignored >> .gitignore; touch secret.ignored
	rm to-link to-folder; ln -s ../nowhere to-link; mkdir to-folder; echo inside > to-folder/file; chmod +x mode
	printf 'a\r\nb\n\000\377' > raw.txt; printf 'crlf\r\n' > crlf.txt; : > empty; echo meant > meant; git add -N meant
	mkdir -p 'deep/日本語'; echo odd > 'deep/日本語/-a "b" [c]
d'; echo latin > "$(printf 'caf\351')"`

// carriedState is all of a worktree that must survive a handoff.
func carriedState(m *rig.Machine, worktree string) string {
	m.T.Helper()
	return m.In(worktree).Shell(
		`git rev-parse HEAD; git branch --show-current; git ls-files -s; git status --porcelain --untracked-files=all
		find . -name .git -prune -o -name '*ignored' -o -type l -printf '%p -> %l\n' -o -type f -printf '%p %M\n' -exec ` +
			`sha256sum {} + | sort`)
}

func sameLines(t *testing.T, what, got, want string) {
	t.Helper()
	only := func(text, other string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			return slices.Contains(strings.Split(other, "\n"), line)
		})
	}
	if got != want {
		t.Fatalf("%s has %q, and lacks %q", what, only(got, want), only(want, got))
	}
}

func TestThereAndBackByteForByte(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"path", "ssh"} {
		t.Run(way, func(t *testing.T) {
			alice, bob, remote := rig.NewTeam(t)
			if way == "ssh" {
				alice.ReachOverSSH(remote)
				bob.ReachOverSSH(remote)
			}
			b := alice.SpawnClaude("fix", "--title", "Fix it")
			alice.In(b.WorktreePath).Shell(everyKindOfChange)
			sent := carriedState(alice, b.WorktreePath)
			expect.Contains(t, alice.Muster("handoff", "fix", "--to", "@BOB", "mind the", "gap"),
				"1 unpushed commit", "staged:    both", "untracked: raw.txt", "Handed off fix to @bob")
			sameLines(t, "the donor's worktree", carriedState(alice, b.WorktreePath), sent)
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
			sameLines(t, "the recipient's worktree", carriedState(bob, there), sent)
			expect.Equal(t, "an ignored file travelled", rig.Exists(there+"/secret.ignored") || rig.Exists(there+"/now-ignored"), false)
			start := bob.AwaitStarts("fix", 1)
			expect.Contains(t, rig.After(start.Args, "--"), "[handoff from @alice]: mind the gap\n", "hello from fix", "- Work so far")
			expect.Contains(t, rig.ReadFile(start.Env["MUSTER_THREAD"]), "[handoff from @alice]: mind the gap")
			expect.Equal(t, "incoming afterwards", bob.Incoming(), "")

			bob.In(there).Shell("git commit -qm 'Staged by Alice'; echo bob >> edited; echo new > by-bob; git add by-bob; rm empty")
			back := carriedState(bob, there)
			bob.Muster("handoff", "fix", "--to", "alice", "over to you")
			expect.Equal(t, "incoming", alice.Incoming(), "fix shop bob over to you")
			alice.Muster("pickup", "fix")
			sameLines(t, "the worktree after its return", carriedState(alice, b.WorktreePath), back)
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

func TestRealAgentsContinueACarriedConversation(t *testing.T) {
	t.Parallel()
	for _, name := range rig.RealAgents {
		t.Run(name, func(t *testing.T) {
			alice, bob, _ := rig.NewTeam(t)
			hers, his := alice.UseRealAgents(), bob.UseRealAgents()
			alice.Spawn("a", "--agent", name, "--prompt", "begin")
			awaitAnswer(alice, hers, "a", "begin")
			converse(alice, hers, "a", "the word is aardvark")
			alice.Muster("handoff", "a", "--to", "bob", "--with-conversation", "what was the word")
			there := rig.Decode[rig.Builder](bob, bob.Muster("pickup", "a", "--json")).WorktreePath
			expect.Contains(t, his.AwaitRequest("[handoff from @alice]: what was the word"), "the word is aardvark",
				"The mock has answered.", there)
		})
	}
}
