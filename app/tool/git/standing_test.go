package git

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
)

func TestAStandingCountsOnlyTheBuildersOwnWork(t *testing.T) {
	expect.Thorough(t)
	const own = "cd ../a; add own; cd ../main; "
	for name, c := range map[string]struct {
		before     string
		wish       Wish
		then, want string
	}{
		"from a remote's branch": {wish: Wish{Base: "origin/develop"}, then: own, want: "develop: 1 ahead [own]"},
		"from the remote's HEAD": {before: "git remote set-head origin develop", wish: Wish{Base: "origin"}, want: "develop:  []"},
		"ahead of a stale base":  {before: "theirs main x", wish: Wish{Base: "origin/main"}, want: "main:  []"},
		"a base that follows another remote": {
			before: "git remote add up ../remote; git fetch -q up", wish: Wish{Base: "up/main"}, then: own,
			want: ": 1 ahead, no base [own]",
		},
		"from a tag": {
			before: "git tag v1 origin/develop",
			wish:   Wish{Base: "v1"},
			then:   own,
			want:   ": 1 ahead, no base [own]",
		},
		"from a detached one": {before: "git switch -q --detach", then: own, want: ": 1 ahead, no base [own]"},
		"a renamed base":      {then: own + "git branch -m main mid; git branch -m mid trunk", want: "trunk: 1 ahead [own]"},
		"a reused name": {
			then: own + "git branch -m main old; git branch main origin/develop",
			want: ": 1 ahead, no base [own]",
		},
		"a deleted base": {
			before: "git switch -qc topic",
			then:   own + "git switch -q main; git branch -qD topic",
			want:   ": 1 ahead, no base [own]",
		},
		"a renamed remote": {
			wish: Wish{Base: "origin/develop"},
			then: own + "git remote rename origin up",
			want: "develop: 1 ahead [own]",
		},
		"a rewound base": {
			before: "add slip",
			then:   own + "git reset -q --hard HEAD^",
			want:   "main: 1 ahead, 1 foreign commit [own]",
		},
		"a rebased base": {
			before: "add mine",
			then:   own + "theirs main x; git rebase -q origin/main",
			want:   "main: 1 ahead, 2 behind [own]",
		},
		"it merges its base":       {then: own + "add x; cd ../a; git merge -q --no-edit main", want: "main: 1 ahead [own]"},
		"it only follows":          {then: "add x; cd ../a; git merge -q --no-ff --no-edit main", want: "main:  []"},
		"it works in a merge":      {then: "add x; cd ../a; git merge -q --no-ff --no-commit main; add own", want: "main: 1 ahead [own]"},
		"it rebases on the remote": {then: own + "theirs main x; cd ../a; git rebase -q origin/main", want: "main: 1 ahead [own]"},
		"it merges both lines": {
			then: own + "add x; theirs main y; cd ../a; git merge -q --no-edit main; git merge -q --no-edit origin/main",
			want: "main: 1 ahead [own]",
		},
		"it is reset": {then: own + "add x; cd ../a; git reset -q --hard main", want: "main:  []"},
		"it drops its later work": {
			then: own + "git merge -q muster/a; add x; cd ../a; add more; git reset -q --hard main",
			want: "main:  []",
		},
		"merged, and it follows":    {then: own + "git merge -q muster/a; add x; cd ../a; git merge -q main", want: "main: merged []"},
		"rebased, then merged":      {then: own + "add x; git -C ../a rebase -q main; git merge -q muster/a", want: "main: merged []"},
		"squashed, then reset":      {then: own + "add x; add own; cd ../a; git reset -q --hard main", want: "main: merged []"},
		"squashed, then it follows": {then: own + "add x; add own; cd ../a; git merge -q --no-edit main", want: "main: merged []"},
		"it leaves work behind": {
			then: own + "cd ../a; git switch -qc second main; add more; cd ../main; git merge -q second", want: "main: more on muster/a []",
		},
		"it comes back": {
			then: "cd ../a; git switch -qc try; add tried; git switch -q -; add own",
			want: "main: 1 ahead, more on try [own]",
		},
		"it branches on":    {then: own + "cd ../a; git switch -qc second; add more", want: "main: 2 ahead [more own]"},
		"it renames itself": {then: own + "cd ../a; git branch -m nicer", want: "main: 1 ahead [own]"},
		"it switches to another line": {
			then: "cd ../a; git switch -qc second origin/develop; add own", want: "main: 1 ahead, 1 foreign commit [own]",
		},
		"it is detached": {then: own + "cd ../a; git switch -q --detach; add more", want: ": no base [more own]"},
		"an existing branch": {
			before: "git branch -q develop origin/develop; git switch -q develop; git switch -qc topic; add old; git switch -q main",
			wish:   Wish{Branch: "topic"}, then: own, want: "develop: 2 ahead [old own]",
		},
		"a remote's existing branch": {wish: Wish{Branch: "develop"}, then: own, want: ": 1 ahead, no base [own]"},
		"one with a named base":      {wish: Wish{Branch: "develop", Base: "main"}, then: "git merge -q develop", want: "main: merged []"},
		"picked up": {
			before: "git switch -q --detach origin/develop; add sent; git tag sent; git switch -q main",
			wish:   Wish{Base: "sent", NewBranch: "topic", BaseName: "develop"}, then: own, want: "develop: 2 ahead [own sent]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.run(c.before)
			p.spawn(c.wish)
			p.run(c.then)
			p.want("the standing", p.summary(), c.want)
		})
	}
}

func TestARecordOfTheFirstReleaseHasItsBaseOrNone(t *testing.T) {
	p := newProject(t)
	made := p.spawn(Wish{Base: "origin/develop"})
	p.run("git tag v1 origin/develop; cd ../a; add own")
	made.Origin = nil
	for name, want := range map[string]string{
		"origin/develop": "develop: 1 ahead [own]", "refs/remotes/origin/develop": "develop: 1 ahead [own]",
		"develop": "develop: 1 ahead [own]",
		"v1":      ": 1 ahead, no base [own]", "HEAD~1": ": 1 ahead, no base [own]", "": ": 1 ahead, no base [own]",
	} {
		made.BaseRef = name
		p.builder.Origin = made.Began(time.Now())
		p.want(name, p.summary(), want)
	}
	// With --branch, it stored whatever was checked out.
	made.BaseRef, made.NewBranch = "main", false
	p.builder.Origin = made.Began(time.Now())
	p.want("an existing branch", p.summary(), ": 1 ahead, no base [own]")
}

func TestAnotherToolsBuilderHasTheBaseThatGitLogged(t *testing.T) {
	for script, want := range map[string]string{
		"git branch topic; git worktree add -q ../a topic":                  "develop: 1 ahead [own]",
		"git worktree add -q -b topic ../a":                                 "develop: 1 ahead [own]",
		"git worktree add -q -b topic ../a origin/main":                     "main: 1 ahead [own]",
		"git branch topic; git worktree add -q ../a topic; git branch -m x": "x: 1 ahead [own]",
		"git worktree add -q -b topic ../a HEAD~1":                          ": 1 ahead, no base [own]",
	} {
		t.Run(script, func(t *testing.T) {
			p := newProject(t)
			p.run("git switch -q develop; " + script + "; git switch -q main; cd ../a; add own")
			p.builder = builder.Builder{Workspace: p.main, WorktreePath: p.root + "/a", Branch: "topic"}
			p.want("the standing", p.summary(), want)
		})
	}
}

func TestAPullRequestHasTheSameBaseAndOnlyItsOwnCommits(t *testing.T) {
	p := newProject(t)
	p.run("add unpushed")
	p.spawn(Wish{})
	p.run("git branch -m trunk; cd ../a; add own")
	check := func() error {
		pair, err := PairOf(t.Context(), p.builder)
		if err != nil {
			t.Fatal(err)
		}
		p.want("the bases", pair.Base+" "+pair.RemoteBase(), "trunk main")
		return pair.CheckPublishesOnlyItsOwn(t.Context())
	}
	p.wantError(check(), "would also publish 1 commit")
	p.run("git push -q origin trunk:main")
	if err := check(); err != nil {
		t.Error(err)
	}
}
