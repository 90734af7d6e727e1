package commands

import (
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// repositoryState sums up all of a repository that a refused finish must leave alone.
func repositoryState(m *rig.Machine) string {
	m.T.Helper()
	return m.Shell("git for-each-ref; git status --porcelain --ignored; git diff; git worktree list; git status")
}

func TestFinishMergesOrSquashesAndCleansUp(t *testing.T) {
	m := newMachine(t)
	for _, id := range []string{"forward", "merged", "squashed", "aside"} {
		m.SpawnWithCommit(id, id+".txt", id)
	}
	expect.Equal(t, "the first", m.Muster("finish", "forward"), "Merged muster/forward into main, and cleaned up forward.")
	m.Muster("finish", "merged", "--merge")
	m.Muster("finish", "squashed", "--squash", "-m", "-n One commit")
	expect.Equal(t, "the main line", m.Run("git", "log", "--first-parent", "--format=%s"),
		"-n One commit\nMerge branch 'muster/merged'\nCommit of forward\nBegin")
	expect.Equal(t, "the files", m.Shell("git status --porcelain; cat forward.txt merged.txt squashed.txt"), "forwardmergedsquashed")

	// The base need not be checked out, and the user's own branch is left alone.
	m.Shell("git switch -qc mine && echo mine >> README.md")
	m.Muster("finish", "aside", "--keep")
	expect.Equal(t, "the base's file", m.Run("git", "show", "main:aside.txt"), "aside")
	expect.Equal(t, "the user's folder", m.Shell("git branch --show-current; git status --porcelain"), "mine\n M README.md")
	expect.Contains(t, m.Muster("finish", "aside"), "was in main already, and cleaned up")
	expect.Equal(t, "builders", len(m.List().Builders), 0)
	m.Muster("restore", "squashed")
	expect.Equal(t, "both ways at once", m.TryMuster("finish", "squashed", "--squash", "--pr").Status, 2)
}

func TestFinishStopsWithNothingChanged(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	inside := m.SpawnWithCommit("a", "README.md", "the builder's\n")
	refused := func(words string) {
		t.Helper()
		before := repositoryState(m) + repositoryState(inside)
		for _, method := range []string{"--merge", "--squash"} {
			m.Refused(words, "finish", "a", method)
		}
		expect.Equal(t, "the repository", repositoryState(m)+repositoryState(inside), before)
		expect.Equal(t, "the builder", m.Find("a").Status, "working")
	}
	inside.Shell("touch notes")
	refused("uncommitted work (notes)")
	inside.Shell("rm notes && touch new.ignored && git add -f new.ignored && git commit -qm More")
	m.Shell("echo mine > new.ignored")
	refused("new.ignored")
	m.Shell("rm new.ignored && echo mine > README.md")
	refused("is checked out, has uncommitted work (README.md)")
	m.Shell("git commit -qam Mine")
	refused("conflicts with its base in README.md")
	inside.Shell("git merge -q main || true")
	refused("a merge is under way")

	m.SpawnWorkers("empty")
	m.Refused("no commits of its own", "finish", "empty")
	m.Spawn("shared", "--no-worktree", "--", "worker")
	m.Refused("no worktree of its own", "finish", "shared")
}

func TestFinishLandsWhereItBeganOrAsksAndCanBeUndone(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Shell(`git init -q --bare ../remote.git && git remote add origin ../remote.git && git tag v1
		git commit -q --allow-empty -m Unreleased && git push -q origin main:develop && git reset -q --hard v1
		git commit -q --allow-empty -m Theirs && git push -qu origin main && git reset -q --hard v1`)
	spawn := func(id string, flags ...string) (warnings string) {
		warnings = m.TryMuster(slices.Concat([]string{"spawn", "--id", id}, flags, []string{"--", "worker"})...).Stderr
		m.In(m.Find(id).WorktreePath).Shell("touch " + id + " && git add . && git commit -qm " + id)
		return warnings
	}
	expect.Contains(t, spawn("stale"), "main is 1 commit behind origin/main")
	expect.Contains(t, spawn("tagged", "--base", "v1"), "has no base", "--into")
	expect.Equal(t, "warnings", spawn("dev", "--base", "origin/develop"), "")

	before := m.Run("git", "for-each-ref")
	expect.Equal(t, "the result", m.Muster("finish", "dev"), "Merged muster/dev into develop, and cleaned up dev.")
	expect.Equal(t, "the lines", m.Shell("git log --format=%s develop; git log --format=%s main"), "dev\nUnreleased\nBegin\nBegin")
	expect.Contains(t, m.Muster("finish", "dev", "--undo"), "Moved develop back", "and restored dev")
	expect.Equal(t, "the branches", m.Run("git", "for-each-ref"), before)
	m.Refused("no merge or squash to undo", "finish", "dev", "--undo")

	m.Refused("began at a tag or a commit", "finish", "tagged")
	m.Refused(`no branch "nowhere"`, "finish", "tagged", "--into", "nowhere")
	rig.WriteFile(t, m.Dir+"/.git/hooks/pre-commit", "#!/bin/sh\necho not today; exit 1\n")
	m.Shell("chmod +x .git/hooks/pre-commit")
	m.Refused("not today", "finish", "tagged", "--into", "main", "--squash")
	expect.Contains(t, m.TryMuster("finish", "tagged", "--into", "main", "--squash", "--no-verify", "--keep").Stderr, "behind origin/main")
	expect.Contains(t, m.Muster("finish", "tagged"), "was in main already")

	m.In(m.Find("stale").WorktreePath).Shell("git switch -qc second main && touch second && git add . && git commit -qnm second")
	m.Refused("it is on second, but has other work on muster/stale", "finish", "stale")
	expect.Contains(t, m.TryMuster("finish", "stale", "--branch", "second").Stderr, "its work on muster/stale has not landed")
	expect.Equal(t, "the main line", m.Run("git", "log", "--format=%s"), "second\ntagged\nBegin")
}

func TestFinishOpensAPullRequest(t *testing.T) {
	m := newMachine(t)
	m.SpawnWithCommit("a", "a.txt", "a")
	rig.WriteFile(t, m.Bin+"/gh", "#!/bin/sh\nprintf '%s|' \"$@\" >> ~/gh.log\n"+
		"if [ \"$1\" = repo ]; then echo https://forge.invalid/acme/shop; else echo https://forge.invalid/pull/9; fi\n")
	m.Refused("has no remote", "finish", "a", "--pr")
	m.Shell("git init -q --bare ../remote.git && git remote add origin ../remote.git")
	expect.Equal(t, "the result", m.Muster("finish", "a", "--pr"),
		"Its pull request is https://forge.invalid/pull/9. a stays until that is merged.")
	expect.Contains(t, rig.ReadFile(m.Home+"/gh.log"),
		"pr|create|--repo|forge.invalid/acme/shop|--head|muster/a|--base|main|--title|Work of a|--body|- Commit of a|")
	expect.Equal(t, "the pushed file", m.Run("git", "-C", "../remote.git", "show", "muster/a:a.txt"), "a")
	expect.Equal(t, "the base's commits", m.Run("git", "rev-list", "--count", "main"), "1")
}

func TestMergedBuildersAreKnownAndCleanedUpTogether(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Shell("git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -qu origin main")
	for _, id := range []string{"merged", "squashed", "rewritten", "open", "dirty", "more", "upstream"} {
		m.SpawnWithCommit(id, id+".txt", id+"\n").Shell("echo again >> " + id + ".txt && git commit -qam Again")
	}
	fresh := m.SpawnWorkers("fresh", "follower")
	m.Shell(`git merge -q muster/merged && git merge -q --no-edit muster/dirty
		for id in squashed rewritten more; do git merge -q --squash muster/$id && git commit -qm $id; done
		echo later > rewritten.txt && git commit -qam Later
		git switch -qc forge && git merge -q --squash muster/upstream && git commit -qm upstream && git push -q origin ` +
		`forge:main && git switch -q main`)
	m.In(fresh[1].WorktreePath).Shell("git merge -q main")
	m.In(m.Find("more").WorktreePath).Shell("echo more >> more.txt && git commit -qam More")
	m.In(m.Find("dirty").WorktreePath).Shell("touch unsaved")

	objects := m.Run("git", "count-objects")
	var merged []string
	for _, b := range rig.Decode[rig.Listing](m, m.Muster("list", "--json", "--detail")).Builders {
		if b.Detail.Standing.Merged {
			merged = append(merged, b.ID)
		}
	}
	expect.Equal(t, "the merged", strings.Join(merged, " "), "merged squashed rewritten dirty upstream")
	expect.Equal(t, "objects after looking", m.Run("git", "count-objects"), objects)
	expect.Contains(t, m.TryMuster("cleanup", "--merged").Stderr, "dirty stays: it has uncommitted work")
	m.WantOffer("dirty:running follower:running fresh:running more:running open:running")
}

func TestDiffShowsTheBranchWithUncommittedWork(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	inside := m.SpawnWithCommit("a", "committed.txt", "committed\n")
	m.Shell("echo later > later.txt && git add . && git commit -qm Later && git config diff.noprefix true && git config color.ui always")
	inside.Shell(`echo staged > staged.txt && git add staged.txt && echo edited >> README.md && echo new > ':odd [name]' && touch x.ignored
		git init -q nested && git mv web/index.html web/home.html && touch .gitignore`)
	index := func() string { return inside.Shell("cksum < $(git rev-parse --git-path index); git count-objects") }
	before := index()
	diff := m.Muster("diff", "a")
	expect.Contains(t, diff, "+committed", "+staged", "+edited", "+++ b/:odd [name]", "rename to web/home.html")
	expect.Equal(t, "files", strings.Count(diff, "diff --git"), 5)
	expect.Equal(t, "the index and the objects", index(), before)
}

func TestALeftoverIsSalvagedAndRestored(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	kept := m.SpawnWorkers("owned", "kept")[1]
	m.Muster("cleanup", "--keep-worktree", "kept")
	m.Shell("for name in forgotten locked listed; do git worktree add -q ../$name; done; git worktree lock ../locked; " +
		"echo work > ../forgotten/notes")
	m.Muster("workspace", "add", "../listed")
	listing := m.Muster("leftover", "list")
	expect.Contains(t, listing, kept.WorktreePath, m.Root+"/forgotten", "1 untracked file", m.Root+"/locked")
	expect.Equal(t, "leftovers", strings.Count(listing, "\n")+1, 3)

	m.Refused("is locked", "leftover", "cleanup", "../locked")
	m.Refused("not a leftover", "leftover", "cleanup", m.Find("owned").WorktreePath)
	m.Refused("not a leftover", "leftover", "cleanup", ".")
	user := m.In(m.Root+"/forgotten").Start("sleep", "1000")
	m.Refused("in use by sleep", "leftover", "cleanup", "../forgotten")
	m.Signal("KILL", user.PID)
	rig.Await(t, "the user has left", user.Ended)

	m.Muster("leftover", "cleanup", "../forgotten")
	m.Muster("leftover", "cleanup", kept.WorktreePath)
	expect.Equal(t, "the folders", rig.Exists(m.Root+"/forgotten") || rig.Exists(kept.WorktreePath), false)
	m.Muster("restore", "forgotten")
	m.Muster("restore", "kept")
	expect.Equal(t, "the work", m.Shell("git -C ../forgotten status --porcelain"), "?? notes")
	m.WantOffer("kept:stopped-by-user owned:running")
	expect.Equal(t, "the trash", m.Muster("trash", "list"), "The trash is empty.")
}

func TestFinishFindsTheCheckoutOfARepositoryWithASeparateGitFolder(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Run("git", "init", "-q", "--separate-git-dir", m.Root+"/elsewhere.git")
	m.SpawnWithCommit("a", "a.txt", "landed")
	m.Shell("echo mine > a.txt")
	m.Refused("has uncommitted work", "finish", "a")
	m.Shell("rm a.txt")
	m.Muster("finish", "a")
	expect.Equal(t, "the user's folder", m.Shell("git status --porcelain; cat a.txt"), "landed")
}

func TestAMergedBuilderThatHasBegunATurnIsNotCleanedUp(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.In(m.SpawnClaude("a").WorktreePath).Shell("git commit -q --allow-empty -m Done")
	m.Shell("git merge -q muster/a")
	m.Serve()
	m.Say("a", "work")
	expect.Contains(t,
		m.Run("curl", "-s", "--unix-socket", m.MusterHome+"/run/api.sock", "-d", `{"builders":[{"id":"a","workspace":"`+m.Dir+`"}]}`,
			"http://localhost/api/actions/cleanup-merged"), "a stays: it is in the middle of a turn")
}
