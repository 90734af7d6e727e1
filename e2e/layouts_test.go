package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// layout is a way to keep a repository.
type layout struct {
	// share is run once in a plain clone, and what it writes is committed. clone makes "project" from $remote, for each teammate.
	share, clone string
	// from is where commands are typed, and main the checkout of the base if that is elsewhere. "-" is none.
	from, main string
	// check must succeed in each new worktree.
	check string
	// newGit is true where Debian's git is too old for it, and moves where the repository is renamed under its builder.
	newGit, moves bool
	// warning is what a spawn says.
	warning string
}

const plainClone = `git clone -q "$remote" project; cd project; `

func bareClone(dir string) string {
	return `git clone -q --bare "$remote" ` + dir + `; git --git-dir ` + dir +
		` config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
		git --git-dir ` + dir + ` fetch -q; `
}

var layouts = map[string]layout{
	"plain":            {clone: plainClone},
	"reftable":         {clone: `git clone -q --ref-format=reftable "$remote" project`, newGit: true},
	"relative-paths":   {clone: plainClone + "git config worktree.useRelativePaths true", newGit: true},
	"separate-git-dir": {clone: `git clone -q --separate-git-dir project.git "$remote" project`},
	"bare-as-dot-git":  {clone: bareClone("project/.git"), main: "-"},
	"bare-with-pointer": {
		clone: bareClone("project/.bare") + "cd project; echo gitdir: .bare > .git; git worktree add -q main main",
		main:  "main",
	},
	"in-a-worktree": {
		clone: bareClone("project/.bare") + "cd project; echo gitdir: .bare > .git; git worktree add -q main main",
		from:  "main",
	},
	"nested-worktree": {
		share: "echo /.nested/ >> .gitignore", clone: plainClone,
		check: "[ -e .nested/x ] || git worktree add -q --detach .nested/x; git -C .nested/x status",
	},
	"submodules": {
		share: `git init -q ../library; git -C ../library commit -q --allow-empty -m One; echo code > ../library/code
			git -C ../library add .; git -C ../library commit -qm Two; git submodule add -q "$(dirname "$PWD")/library" library`,
		clone: `git clone -q --recurse-submodules "$remote" project`, check: "grep -q code library/code; git -C library status",
	},
	"git-crypt": {
		share: `git-crypt init; git-crypt export-key "$remote.key"; ` +
			`echo '*.enc filter=git-crypt diff=git-crypt' > .gitattributes; echo hidden > a.enc`,
		clone: plainClone + `git-crypt unlock "$remote.key"`, check: "grep -q hidden a.enc",
	},
	"git-lfs": {
		share: `git lfs install; git lfs track '*.bin'; echo large > a.bin`,
		clone: "git lfs install; " + plainClone, check: "grep -q large a.bin",
	},
	"failing-hook": {
		clone:   plainClone + `printf '#!/bin/sh\necho no; exit 1\n' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout`,
		warning: "post-checkout hook failed",
	},
	"moved": {clone: plainClone, moves: true},
}

func TestEveryLayoutOfRepositoryOnBothGits(t *testing.T) {
	t.Parallel()
	for name, one := range layouts {
		for _, git := range []string{"system", "newest"} {
			if one.newGit && git == "system" {
				continue
			}
			t.Run(name+"/"+git, func(t *testing.T) {
				alice, bob, remote := rig.NewTeam(t)
				if git == "newest" {
					rig.Must(t, os.Symlink(rig.Newest(t, "git"), alice.Bin+"/git"))
					rig.Must(t, os.Symlink(rig.Newest(t, "git"), bob.Bin+"/git"))
				}
				if one.share != "" {
					alice.With("remote=" + remote).Shell(one.share + "\ngit add -A; git commit -qm Shared; git push -q")
				}
				one.walk(one.setUp(alice, remote), one.setUp(bob, remote))
			})
		}
	}
}

func (l layout) setUp(m *rig.Machine, remote string) *rig.Machine {
	m.TryMuster("workspace", "remove", ".")
	m.In(m.Root).With("remote=" + remote).Shell("rm -rf shop; " + l.clone)
	return m.In(strings.TrimSuffix(m.Root+"/project/"+l.from, "/"))
}

// walk takes one builder through spawn, diff, cleanup, restore, handoff, finish and purge.
func (l layout) walk(alice, bob *rig.Machine) {
	t := alice.T
	said := alice.TryMuster("spawn", "--id", "a", "--prompt", "hello", "--agent", "claude")
	if said.Status != 0 || (l.warning == "") != (said.Stderr == "") || !strings.Contains(said.Stderr, l.warning) {
		t.Fatalf("the spawn: %+v", said)
	}
	b := alice.AwaitStatus("a", "idle")
	here := alice.In(b.WorktreePath)
	here.Shell(l.check + "\necho one > committed; git add committed; git commit -qm Work; echo two > untracked")
	if l.moves {
		alice = move(alice)
	}
	expect.Equal(t, "its branch", alice.Find("a").Branch, "muster/a")
	diff := alice.Muster("diff", "a")
	expect.Equal(t, "its diff",
		fmt.Sprint(strings.Count(diff, "diff --git"), strings.Contains(diff, "+one"), strings.Contains(diff, "+two")),
		"2 true true")

	alice.Muster("cleanup", "a")
	alice.Refused("untracked: untracked", "trash", "purge", "a")
	alice.Run("git", "worktree", "prune")
	alice.Muster("restore", "a")
	expect.Equal(t, "what is restored", here.Shell("{ "+l.check+"\n:; } >/dev/null; git status --porcelain"), "?? untracked")

	alice.Muster("handoff", "a", "--to", "bob")
	bob.Muster("pickup", "a")
	there := bob.In(bob.AwaitStatus("a", "idle").WorktreePath)
	expect.Equal(t, "what arrives", there.Shell("git status --porcelain; git log -1 --format=%s"), "?? untracked\nWork")
	if !strings.Contains(l.check, "worktree add") {
		there.Shell(l.check)
	}

	there.Shell("git add untracked; git commit -qm Rest")
	expect.Contains(t, bob.Muster("finish", "a"), "Merged muster/a into main")
	expect.Equal(t, "the base", bob.Shell("git show main:committed main:untracked"), "one\ntwo")
	if l.main != "-" {
		expect.Equal(t, "its checkout", bob.Shell("cd ./"+l.main+"; git status --porcelain; cat untracked"), "two")
	}
	bob.Muster("trash", "purge", "a")
	expect.Lacks(t, "git's list of worktrees", bob.Shell("git worktree list --porcelain"), "locked", "prunable", "muster/a")
	bob.Shell("git branch --force muster/a main; git branch -D muster/a")
}

// move renames a machine's repository, and wants its builder offered only once that is relinked.
func move(m *rig.Machine) *rig.Machine {
	m.In(m.Root).Shell("mv project renamed")
	m = m.In(m.Root + "/renamed")
	m.Restart()
	expect.Contains(m.T, fmt.Sprint(m.TryMuster("recover")), "muster relink")
	m.Muster("relink")
	m.RecoverAll(1)
	return m
}
