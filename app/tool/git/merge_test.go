package git

import (
	"context"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/base/safefile"
)

// busyUser has an edit, a staged edit, a staged new file and an ignored one, of which none is the builder's concern.
const busyUser = "echo staged >> other; git add other; echo edited >> other; echo new > new; git add new; echo mine > x.ignored; "

// mergeProject has a builder with two commits, and a base that has moved on.
func mergeProject(t *testing.T) *project {
	p := newProject(t)
	p.spawn(Wish{})
	p.run("add later; cd ../a; add own; add README changed")
	return p
}

func TestARefusedMergeChangesNothing(t *testing.T) {
	expect.Thorough(t)
	const refuse = " 'echo the hook says no; exit 1'"
	for name, c := range map[string]struct {
		setup  string
		squash bool
		want   string
	}{
		"pre-commit":       {"hook .git/hooks/pre-commit" + refuse, true, "the hook says no"},
		"commit-msg":       {busyUser + "hook .git/hooks/commit-msg" + refuse, true, "--no-verify"},
		"pre-merge-commit": {busyUser + "hook .git/hooks/pre-merge-commit" + refuse, false, "the hook says no"},
		"a formatter": {
			"echo x >> other; hook .git/hooks/pre-commit 'echo y >> own; echo y >> README; exit 1'", true, "were put back",
		},
		"a hook that adds": {"echo x >> other; hook .git/hooks/pre-commit 'git add -u; exit 1'", true, "--no-verify"},
		"ignored hooks, with the base not checked out": {
			"git switch -qc mine; git config core.hooksPath h.ignored; hook h.ignored/commit-msg" + refuse, false, "the hook says no",
		},
		"merge.ff":           {"git config merge.ff only", false, "only a fast-forward"},
		"mergeOptions":       {"git switch -qc mine; git config branch.main.mergeOptions --ff-only", false, "only a fast-forward"},
		"signatures":         {"git config merge.verifySignatures true", false, "signature"},
		"an edit in the way": {"echo mine >> README", false, "uncommitted work (README)"},
		"an ignored file":    {"echo mine > x.ignored; cd ../a; add x.ignored", false, "uncommitted work (x.ignored)"},
		"a file for a folder": {
			"echo mine > x.ignored; cd ../a; mkdir x.ignored; add x.ignored/f", true, "uncommitted work (x.ignored/f)",
		},
		"a conflict":           {"add README mine", false, "conflicts with its base in README"},
		"a rebase of the base": {"git rebase -q --exec false HEAD^ 2>/dev/null || true", false, "under way"},
		"a base in the trash":  {"git switch -qc mine; git worktree add -q ../b main; mv ../b ../trash", false, "in the trash or gone"},
		"a diverged base":      {"theirs main x; cd ../a; git merge -q --no-edit origin/main", true, "pull main first"},
	} {
		t.Run(name, func(t *testing.T) {
			p := mergeProject(t)
			p.run(c.setup)
			before := p.state()
			_, err := p.merge(MergeOptions{Squash: c.squash})
			p.wantError(err, c.want)
			p.want("the repository", p.state(), before)
		})
	}
}

func TestAMergeLandsAndIsUndone(t *testing.T) {
	expect.Thorough(t)
	const bare = "rm -rf ../main; git clone -q --bare ../remote ../main/.bare; cd ../main; echo 'gitdir: .bare' > .git"
	for name, c := range map[string]struct {
		before, base, then string
		options            MergeOptions
		// want is the base, and its line of commits.
		want string
	}{
		"a fast-forward":        {then: busyUser, want: "main: own README"},
		"a merge":               {then: "add later; " + busyUser, want: "main: Landed later README"},
		"a squash":              {then: busyUser, options: MergeOptions{Squash: true}, want: "main: Landed README"},
		"merge.ff is false":     {then: "git config merge.ff false", want: "main: Landed README"},
		"and a squash":          {then: "git config merge.ff false", options: MergeOptions{Squash: true}, want: "main: Landed README"},
		"settings that stop it": {then: "git config branch.main.mergeOptions '--no-ff --no-commit'", want: "main: Landed README"},
		"a hook passed": {
			then:    "hook .git/hooks/pre-commit false",
			options: MergeOptions{Squash: true, NoVerify: true},
			want:    "main: Landed README",
		},
		"a hook's ignored tool": {
			then: "add x; hook t.ignored true; hook .git/hooks/commit-msg ./t.ignored",
			want: "main: Landed x README",
		},
		"a remote's branch": {base: "origin/develop", want: "develop: own unreleased README"},
		"a squash on a stale one": {
			before:  "theirs main x",
			base:    "origin/main",
			options: MergeOptions{Squash: true},
			want:    "main: Landed x README",
		},
		"a bare layout": {before: "cd ../theirs; " + bare, options: MergeOptions{Squash: true}, want: "main: Landed README"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.run(c.before)
			p.spawn(Wish{Base: c.base})
			p.run("cd ../a; add own; cd ../main; " + c.then)
			const uncommitted = "git status --porcelain --ignored 2>&1 && git diff && git diff --cached || true"
			before, mine := p.state(), p.run(uncommitted)
			landing, err := p.merge(c.options)
			if err != nil {
				t.Fatal(err)
			}
			p.want("the base", landing.Base+": "+p.run("echo $(git log --first-parent --format=%s "+landing.Base+")"), c.want)
			p.want("its file", p.run("git show "+landing.Base+":own"), "own")
			p.want("the user's work", p.run(uncommitted), mine)
			if err := landing.Undo(t.Context()); err != nil {
				t.Fatal(err)
			}
			p.want("after the undo", p.state(), before)
		})
	}
}

func TestAnUndoIsRefusedWhereItWouldLoseSomething(t *testing.T) {
	for script, want := range map[string]string{
		"add more":                           "has moved on",
		"git push -q origin main":            "has been pushed",
		"echo mine >> own":                   "uncommitted work (own)",
		"git -C ../a reset -q --hard HEAD~2": "no longer has the work",
	} {
		t.Run(script, func(t *testing.T) {
			p := mergeProject(t)
			landing, err := p.merge(MergeOptions{})
			if err != nil {
				t.Fatal(err)
			}
			p.run(script)
			before := p.state()
			p.wantError(landing.Undo(t.Context()), want)
			p.want("the repository", p.state(), before)
		})
	}
}

func TestAMergeThatIsCancelledInAHookChangesNothing(t *testing.T) {
	p := mergeProject(t)
	p.run(busyUser + "hook .git/hooks/pre-merge-commit 'touch ../hooked; sleep 1000'")
	before := p.state()
	pair, _ := PairOf(t.Context(), p.builder)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil && !safefile.Exists(p.root+"/hooked") {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	_, _, err := pair.Merge(ctx, MergeOptions{Message: "Landed"})
	p.wantError(err, "cancel")
	p.want("the repository", p.state(), before)
}

func TestAMergeStrandsNoCommitOfASubmodule(t *testing.T) {
	p := newProject(t)
	p.run("git submodule -q add ../remote lib; git commit -qm lib")
	p.spawn(Wish{})
	p.run("cd ../a; git submodule -q update --init; cd lib; add inner; cd ..; git commit -qam pointer")
	_, err := p.merge(MergeOptions{})
	p.wantError(err, "push that commit")
	p.run("cd ../a/lib; git push -q origin HEAD:refs/heads/inner")
	if _, err := p.merge(MergeOptions{}); err != nil {
		t.Fatal(err)
	}
	p.want("the submodule's file", p.run("rm -rf ../a; git submodule -q update 2>/dev/null; cat lib/inner"), "inner")
}
