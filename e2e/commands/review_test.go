package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestCommentsFollowTheirLinesAcrossARestartAndAreSentAsOne(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	inside := m.SpawnWithCommit("a", "src/tax.go", "one\r\ntwo\r\nthree\r\nfour\r\n")
	m.Muster("comment", "a", "src/tax.go:2-3", "Why", "$(both)?")
	m.Muster("comment", "a", "./src/tax.go:4", "Too late")
	m.Refused("has only 4 lines", "comment", "a", "src/tax.go:5", "x")
	m.Refused("has no file tax.go", "comment", "a", "tax.go:1", "x")
	m.Refused("not a path within", "comment", "a", "../../x:1", "x")
	inside.Shell("ln -s ~/.gitconfig out")
	m.Refused("escapes", "comment", "a", "out:1", "x")
	m.Restart()
	inside.Shell(`printf 'zero\none\ntwo\nthree\nFOUR\n' > src/vat.go && rm src/tax.go`)
	listing := strings.Join(strings.Fields(m.Muster("comment", "a")), " ")
	expect.Contains(t, listing, "1 src/vat.go:3-4 not sent Why $(both)?", "2 src/vat.go:5 not sent, lines changed Too late")
	m.Refused("is stopped", "comment", "a", "--send")
	m.RecoverAll(1)
	expect.Equal(t, "the sending", m.Muster("comment", "a", "--send"), "Sent 2 comments to a.")
	m.AwaitTyped("a", "1. src/vat.go:3-4\n> two\n> three\n\nWhy $(both)?\n\n2. src/vat.go:5 (these lines have changed since)\n> four\n")
	m.Refused("no comment to send", "comment", "a", "--send")
	expect.Contains(t, m.Muster("comment", "a", "--resolve", "1"), "1 open comment", "sent, lines changed")

	m.Muster("cleanup", "a")
	m.Muster("restore", "a")
	expect.Contains(t, m.Muster("comment", "a"), "Too late")
	m.Muster("cleanup", "a")
	m.Muster("trash", "purge", "a", "--yes")
	expect.Equal(t, "what a purge leaves", m.Shell("grep -rl 'Too late' $MUSTER_HOME || true"), "")
}

func TestCommitRunsTheHooksAndLeavesOutTheWorkspacesOwnFiles(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	rig.WriteFile(t, m.Dir+"/.muster.toml", `copy = "secret.local"`)
	rig.WriteFile(t, m.Dir+"/secret.local", "key")
	// As husky's, these hooks are only in the user's own checkout.
	rig.WriteFile(t, m.Dir+"/hooks/pre-commit", "#!/bin/sh\n[ -e ~/allowed ] || { echo not today; exit 1; }\n")
	m.Shell("git config core.hooksPath hooks")
	inside := m.In(m.SpawnWorkers("a")[0].WorktreePath)
	m.Refused("no uncommitted work", "commit", "a", "-m", "Nothing")
	inside.Shell(`echo staged > README.md && git add README.md && echo later > README.md
		mkdir new && touch new/':odd [name]' && git rm -q --cached web/index.html && rm -r web && git init -q nested`)
	before := repositoryState(inside) + inside.Shell("git diff --cached")
	m.Refused("not today", "commit", "a", "-m", "Work")
	expect.Equal(t, "the worktree after a refusal", repositoryState(inside)+inside.Shell("git diff --cached"), before)

	rig.WriteFile(t, m.Home+"/allowed", "")
	expect.Contains(t, m.TryMuster("commit", "a", "-m", "-n #1 Work").Stderr, "left out: nested/, secret.local")
	expect.Equal(t, "the commit", inside.Shell("git show --name-status --format=%s"),
		"-n #1 Work\n\nM\tREADME.md\nA\tnew/:odd [name]\nD\tweb/index.html")
	inside.Shell("rm -rf nested && echo more > more.txt")
	m.Refused("uncommitted work (more.txt)", "finish", "a")
	m.Muster("finish", "a", "--commit", "More")
	expect.Equal(t, "what has landed", m.Shell("git log -1 --format=%s; git ls-files '*.txt' '*.local'"), "More\nmore.txt")
}

const tenLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"

// withTenLines returns a machine whose repository has a file in which builders can meet or pass each other.
func withTenLines(t *testing.T) *rig.Machine {
	m := newMachine(t)
	rig.WriteFile(t, m.Dir+"/ten.txt", tenLines)
	m.Shell("git add . && git commit -qm Ten")
	return m
}

func withLine(n int, text string) string {
	return strings.Replace(tenLines, fmt.Sprint(n, "\n"), text+"\n", 1)
}

func TestConflictsAreNamedBeforeTheyHappenAndLookingChangesNothing(t *testing.T) {
	expect.Thorough(t)
	for _, which := range []string{"the system's", "the newest"} {
		t.Run(which, func(t *testing.T) {
			m := withTenLines(t)
			if which == "the newest" {
				m.Shell("ln -s " + rig.Newest(t, "git") + " " + m.Bin)
			}
			m.SpawnWithCommit("committed", "ten.txt", withLine(1, "mine"))
			m.SpawnWithCommit("apart", "ten.txt", withLine(9, "far away"))
			m.SpawnWithCommit("stale", "README.md", "stale\n").Shell("echo x > new.txt")
			loose := m.In(m.SpawnWorkers("loose")[0].WorktreePath)
			rig.WriteFile(t, loose.Dir+"/ten.txt", withLine(1, "uncommitted"))
			rig.WriteFile(t, loose.Dir+"/new.txt/within", "a folder in a file's way")
			m.Shell("echo moved > README.md && git commit -qam Moved")
			m.SpawnWithCommit("later", "new.txt", "x\n")
			// Somebody else's lock must neither stop it nor be taken.
			loose.Shell("touch $(git rev-parse --git-path index.lock)")

			trace := func() string { return m.Shell("find .git -type f | sort | xargs cksum") }
			before := trace()
			found := m.Reviews()
			expect.Equal(t, "the repository", trace(), before)
			for id, want := range map[string]string{
				"committed": "0 [{loose [ten.txt]}]", "apart": "0 []", "stale": "1 [{main [README.md]} {loose [new.txt]}]",
				"loose": "2 [{committed [ten.txt]} {stale [new.txt]} {later [new.txt]}]", "later": "0 [{loose [new.txt]}]",
			} {
				expect.Equal(t, id, fmt.Sprint(found[id].Detail.Uncommitted, found[id].Detail.Conflicts), want)
			}
		})
	}
}

func TestUpdateBringsTheBaseInOrChangesNothing(t *testing.T) {
	expect.Thorough(t)
	m := withTenLines(t)
	m.Shell("git init -q --bare ../remote.git && git remote add origin ../remote.git && git config merge.ff only")
	clean := m.SpawnWithCommit("clean", "ten.txt", withLine(9, "far away"))
	clash := m.SpawnWithCommit("clash", "other.txt", "other")
	pushed := m.SpawnWithCommit("pushed", "pushed.txt", "pushed")
	expect.Equal(t, "with nothing new", m.Muster("update", "clean"), "clean has all of main already.")
	rig.WriteFile(t, m.Dir+"/ten.txt", withLine(1, "the base's"))
	m.Shell("git commit -qam Moved")

	clean.Shell("echo staged >> README.md && git add README.md && touch notes")
	expect.Equal(t, "a clean one", m.Muster("update", "clean"), "Brought main into clean.")
	expect.Equal(t, "its files", clean.Shell("sed -n '1p;9p' ten.txt; git status --porcelain"),
		"the base's\nfar away\nM  README.md\n?? notes")

	rig.WriteFile(t, clash.Dir+"/ten.txt", withLine(1, "uncommitted"))
	before := repositoryState(clash)
	m.Refused("clash conflicts with main in ten.txt. Nothing was changed. `muster update clash --ask`", "update", "clash")
	m.Muster("update", "clash", "--ask")
	m.AwaitTyped("clash", "conflicts with main in these files:\n> ten.txt\n")
	expect.Equal(t, "the one that conflicts", repositoryState(clash), before)

	pushed.Shell("git push -q " + m.Root + "/remote.git HEAD && git -C " + m.Dir + " fetch -q")
	m.Refused("would rewrite 1 commit that a remote has", "update", "pushed", "--rebase")
	m.Muster("update", "pushed", "--rebase", "--rewrite-pushed")
	expect.Equal(t, "its line", pushed.Run("git", "log", "-2", "--format=%s"), "Commit of pushed\nMoved")

	m.SpawnClaude("busy")
	m.Say("busy", "work")
	m.Refused("in the middle of a turn", "update", "busy")
}

func TestSeveralLandInAnOrderThatMergesOnceTheirSumHasPassedTheCheck(t *testing.T) {
	expect.Thorough(t)
	m := withTenLines(t)
	rig.WriteFile(t, m.Dir+"/.muster.toml", `setup = "touch ready.ignored"
		check = ["echo $MUSTER_BUILDER $PORT >> ~/checks", "test -e ready.ignored",
			"if [ -e a.txt ] && [ -e b.txt ]; then echo both; exit 3; fi"]`)
	m.SpawnWithCommit("a", "a.txt", "a")
	m.SpawnWithCommit("b", "b.txt", "b")
	m.Refused("have not trusted", "finish", "a")
	m.Muster("trust")
	before := repositoryState(m)
	m.Refused("exit status 3: both", "finish", "a", "b")
	expect.Equal(t, "the repository after a failed check", repositoryState(m), before)
	m.Muster("finish", "a")
	m.Refused("the check failed on the merged result", "finish", "b", "--squash")

	m.SpawnWithCommit("first", "ten.txt", withLine(1, "first"))
	m.SpawnWithCommit("second", "ten.txt", withLine(1, "second"))
	m.SpawnWithCommit("parent", "parent.txt", "parent")
	m.In(m.Spawn("child", "--base", "muster/parent", "--", "worker").WorktreePath).Shell("touch child.txt; git add .; git commit -qm Child")
	m.Shell("rm ~/checks")
	result := m.Refused("second was not finished: it conflicts with its base in ten.txt", "finish", "first", "second", "parent", "child")
	expect.Equal(t, "the order", result.Stdout, "Merged muster/first into main, and cleaned up first.\n"+
		"Merged muster/child into muster/parent, and cleaned up child.\nMerged muster/parent into main, and cleaned up parent.\n")
	expect.Equal(t, "the files", m.Shell("ls *.txt; head -1 ten.txt"), "a.txt\nchild.txt\nparent.txt\nten.txt\nfirst")
	expect.Equal(t, "the checks", strings.Count(rig.ReadFile(m.Home+"/checks"), "muster-check 21"), 1)
	m.Muster("finish", "b", "--no-check")

	// What lands must be what was checked.
	rig.WriteFile(t, m.Dir+"/.muster.toml", `check = "cd $MUSTER_WORKSPACE; touch late.txt; git add late.txt; git commit -qm Late"`)
	m.Muster("trust")
	m.SpawnWithCommit("c", "c.txt", "c")
	m.Refused("has changed while the check ran", "finish", "c")
}
