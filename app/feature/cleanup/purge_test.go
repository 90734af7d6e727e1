//go:build linux

package cleanup_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/e2e/rig"
)

const (
	commitOne = "echo work > work.txt; git add work.txt; git commit -qm Work; "
	inLibrary = "git submodule -q update --init; cd library; "
	// landed puts the branch's commits on another branch too.
	landed = "; git branch landed-$(basename $PWD)"
)

// hidingPlaces are what is done in a worktree, and the words that must name it. With none, the purge must go unasked.
var hidingPlaces = []struct{ name, script, named string }{
	{"nothing", "true", ""},
	{"a submodule that is checked out", inLibrary, ""},
	{
		"landed work, with other line endings and a filter",
		"echo new >> key.turn; printf 'new\\r\\n' >> dos.bat; git commit -qam Work" + landed, "",
	},
	{"a stash, which the repository keeps", "echo draft >> README.md; git stash -q", ""},
	{"an amend that only adds", commitOne + "echo more > more.txt; git add .; git commit -q --amend -m Better" + landed, ""},
	{"a sparse checkout", "git sparse-checkout set docs", ""},
	{"empty folders and a pipe", "mkdir -p build/deep empty; mkfifo pipe", ""},
	{"a finished rebase", "git checkout -qb side; git commit -q --allow-empty -m Side; git checkout -q -; " + commitOne +
		"git rebase -q side" + landed, ""},

	{"assume-unchanged", "git update-index --assume-unchanged README.md; echo mine >> README.md", "uncommitted: README.md"},
	{"skip-worktree", "git update-index --skip-worktree README.md; echo mine >> README.md", "uncommitted: README.md"},
	{"the same size and time", "git config core.trustctime false; touch -d 2001-01-01 README.md; git status -s; echo README > README.md; " +
		"touch -d 2001-01-01 README.md", "uncommitted: README.md"},
	{"only in the index", "echo mine > gone.txt; git add gone.txt; rm gone.txt", "uncommitted: gone.txt"},
	{"what a filter strips", "echo output 42 >> book.nb; git add book.nb", "uncommitted: book.nb"},
	{"a mode and a link", "chmod +x README.md; ln -sf web link", "uncommitted: README.md, link"},
	{"a deletion", "rm -r web", "uncommitted: web/index.html"},
	{"outside a sparse checkout", "git sparse-checkout set docs; mkdir web; echo mine > web/index.html", "uncommitted: web/index.html"},
	{"an odd name", "echo mine > 'a\nb'", "untracked: a b"},
	{"ignored", "mkdir -p build/deep; echo mine | tee build/deep/a > web/a.ignored", "ignored: build/, web/a.ignored"},
	{"a detached commit that was left", "git checkout -q --detach; " + commitOne + "git checkout -q -", "on no branch: "},
	{"a commit that was reset away", commitOne + "git reset -q --hard HEAD~", " Work"},
	{"an amend that rewrites", commitOne + "echo other > work.txt; git commit -qa --amend -m Other" + landed, " Work"},
	{"a ref of the worktree's", "git update-ref refs/worktree/x $(git commit-tree -m Own HEAD^{tree})", " Own"},
	{"a blob of the worktree's", "git update-ref refs/worktree/x $(echo mine | git hash-object -w --stdin)", "refs/worktree/x"},
	{"a ref beside HEAD", "git update-ref KEPT_HEAD $(git commit-tree -m KEPT_HEAD HEAD^{tree})", "KEPT_HEAD"},
	{"a rebase with its autostash", commitOne + "echo mine >> README.md; git rebase -q --autostash --exec false HEAD~ || true" + landed,
		"an unfinished rebase"},
	{"a cherry-pick", commitOne + "git cherry-pick HEAD || true" + landed, "an unfinished cherry-pick"},
	{"a note in git's folder", `echo mine > "$(git rev-parse --git-dir)/notes.txt"`, "notes.txt in git's folder"},
	{"an orphan branch", "git checkout -q --orphan new", "uncommitted: .gitattributes"},
	{"a submodule that is not checked out", "echo mine > library/new.txt", "untracked: library/new.txt"},
	{"a submodule's ignored file", inLibrary + `echo '*.o' >> "$(git rev-parse --git-path info/exclude)"; echo mine > a.o`, "library/a.o"},
	{"a submodule's hidden edit", inLibrary + "git update-index --assume-unchanged lib.txt; echo mine >> lib.txt", "library/lib.txt"},
	{"a submodule's stash", inLibrary + "echo mine >> lib.txt; git stash -q", "unpushed in submodules"},
	{"a submodule's commit that was left", inLibrary + commitOne + "git checkout -q HEAD~", "unpushed in submodules: 1 commit"},
	{
		"a submodule that was removed", inLibrary + commitOne + "cd ..; git submodule -q deinit -f library",
		"unpushed in submodules: 1 commit",
	},
	{"a submodule's own worktree", inLibrary + "git worktree add -q --detach $HOME/outside", "worktrees of the submodule library"},
	{"a repository in a tracked folder", "git init -q web", "nested repositories and worktrees: web"},
	{"a worktree in an ignored folder", "git worktree add -q --detach build/x", "nested repositories and worktrees: build/x"},
	{"a repository in its place", "rm .git; git init -q; git add .; git commit -qm Anew", "a whole repository of its own"},
}

func TestAPurgeNamesEveryPlaceWhereWorkHides(t *testing.T) {
	expect.Thorough(t)
	t.Run("system git", func(t *testing.T) { checkHidingPlaces(t, newScene(t)) })
	t.Run("conda-forge git with reftable and relative paths", func(t *testing.T) {
		s := newScene(t, "PATH="+filepath.Dir(rig.Newest(t, "git"))+":"+os.Getenv("PATH"), "INIT=--ref-format=reftable")
		s.shell(s.repository, "git config worktree.useRelativePaths true")
		checkHidingPlaces(t, s)
	})
}

func checkHidingPlaces(t *testing.T, s scene) {
	for i, place := range hidingPlaces {
		t.Run(place.name, func(t *testing.T) {
			s := s
			s.t = t
			ref, top := s.add(fmt.Sprint("b", i))
			s.shell(top, "export GIT_AUTHOR_NAME="+ref.ID+"; "+place.script) // or two cases could make the very same commit
			cleaned, choice := s.cleanUp(ref), cleanup.Choice{Ref: ref}
			entry, err := s.purge(cleanup.PurgeRequest{Choice: choice, DryRun: true})
			rig.Must(t, err)
			cleaned.Holdings.Bytes = entry.Holdings.Bytes // in a repository of its own, Muster's copy of the record counts too
			if !reflect.DeepEqual(entry.Holdings, *cleaned.Holdings) {
				t.Errorf("the cleanup found %+v, and the purge %+v", *cleaned.Holdings, entry.Holdings)
			}
			losses := strings.Join(entry.Losses(), "\n")
			_, err = s.purge(cleanup.PurgeRequest{Choice: choice})
			if asked := err != nil; asked != (place.named != "") || !strings.Contains(losses, place.named) {
				t.Fatalf("want %q named, got the error %v and:\n%s", place.named, err, losses)
			}
			if err != nil {
				_, err = s.purge(entry.Agreed())
				rig.Must(t, err)
			}
			if _, err := os.Stat(cleaned.TrashPath); err == nil {
				t.Error("it is still in the trash")
			}
			if listed := s.shell(s.repository, "git worktree list"); strings.Contains(listed, "locked") {
				t.Errorf("git still lists it:\n%s", listed)
			}
		})
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("want an error with %q, got %v", words, err)
	}
}

func TestAYesHoldsOnlyForWhatWasNamed(t *testing.T) {
	s := newScene(t)
	ref, _ := s.add("a")
	kept := s.cleanUp(ref).TrashPath
	for _, step := range []struct{ file, refusal string }{{"first.txt", "needs a confirmation"}, {"second.txt", "has changed since"}} {
		seen, err := s.purge(cleanup.PurgeRequest{Choice: cleanup.Choice{Ref: ref}, DryRun: true})
		rig.Must(t, err)
		rig.WriteFile(t, kept+"/"+step.file, "added in the trash")
		_, err = s.purge(seen.Agreed())
		wantError(t, err, step.refusal)
	}
}

func TestAnEntryWhoseFolderIsMissingSaysSo(t *testing.T) {
	s := newScene(t)
	ref, top := s.add("a")
	s.shell(top, commitOne+"git reset -q --hard HEAD~")
	kept := s.cleanUp(ref).TrashPath
	rig.Must(t, os.RemoveAll(kept))

	wantError(t, s.restore(ref), kept+" is missing")
	_, err := s.purge(cleanup.PurgeRequest{Choice: cleanup.Choice{Ref: ref}})
	wantError(t, err, "1 stray commit")
	_, err = s.purge(cleanup.PurgeRequest{Choice: cleanup.Choice{Ref: ref}, Confirmed: true})
	rig.Must(t, err)
	s.shell(s.repository, "git branch -d muster/a")
}

func TestACleanupThatWasCutOffBeforeTheMoveLosesNothing(t *testing.T) {
	s := newScene(t)
	for _, id := range []string{"restored", "purged"} {
		ref, top := s.add(id)
		rig.WriteFile(t, top+"/draft.txt", "mine")
		rig.Must(t, os.Rename(s.cleanUp(ref).TrashPath, top))
		if id == "restored" {
			rig.Must(t, s.restore(ref))
		} else {
			_, err := s.purge(cleanup.PurgeRequest{Choice: cleanup.Choice{Ref: ref}})
			rig.Must(t, err)
		}
		if got := s.shell(top, "git status --short; git worktree list | grep locked || true"); got != "?? draft.txt" {
			t.Errorf("%s: %s", id, got)
		}
	}
}

func TestNestedWorktreesOutlastAPrune(t *testing.T) {
	s := newScene(t)
	ref, top := s.add("a")
	s.shell(top, `git worktree add -q -b inner .claude/worktrees/x; git -C $HOME/library worktree add -q -b inner "$PWD/build/other"
for dir in .claude/worktrees/x build/other; do echo mine > $dir/staged.txt; git -C $dir add staged.txt; done`)
	const prune = "git -C shop worktree prune; git -C library worktree prune; "
	s.cleanUp(ref)
	s.shell(s.root, prune)
	rig.Must(t, s.restore(ref))
	if got := s.shell(top, "git -C .claude/worktrees/x status -s; git -C build/other status -s"); got != "A  staged.txt\nA  staged.txt" {
		t.Fatalf("the nested worktrees have: %s", got)
	}
	s.shell(s.root, "! { git -C shop worktree list; git -C library worktree list; } | grep locked")

	s.cleanUp(ref)
	_, err := s.purge(cleanup.PurgeRequest{Choice: cleanup.Choice{Ref: ref}, Confirmed: true})
	rig.Must(t, err)
	s.shell(s.root, "git -C shop branch -d inner; git -C library branch -d inner")
}
