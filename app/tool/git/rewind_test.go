package git

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/muster-app/muster/app/base/expect"
)

// doings are what an agent may do in its worktree, to the paths $a and $b, with the text $n. Any of them may fail.
var doings = []string{
	`put "$a" "$n"`, `put "$a" "$n"`, `echo "$n" >> "$a"`, `put "$a" "$n$(printf '\r\n\001\377')"`, `put "$a" ""; true > "$a"`,
	`rm -rf "$a"`, `mv -T "$a" "$b"`, `chmod +x "$a"`, `rm -rf "$a"; ln -s "$b" "$a"`,
	`git rm -r --cached -- "$a"; git add -N -- "$a"`, `git add -N -- "$a"; rm -rf "$a"`, `git add -A`, `git add -- "$a"`,
	`git add -N -- "$a"`, `git rm -r --cached -- "$a"`,
	`git mv -- "$a" "$b"`, `git reset`,
	`git commit -m "$n"`, `git add -A; git commit -m "$n"`, `git commit -a --amend -m "$n"`,
	`git reset --hard`, `git reset --hard HEAD~`, `git reset --soft HEAD~`, `git clean -fd`, `git stash -u`, `git stash pop`,
	`git switch -c "side$n"`, `git switch --detach`, `git switch -`,
	`git branch -D $(git for-each-ref --format='%(refname:short)' 'refs/heads/side*')`,
	`put unreleased "$n"; git add -A; git commit -m "$n"; git merge origin/develop`, `git merge --abort`,
	`git reflog expire --expire=now --all; git gc --prune=now`,
}

var doingPaths = []string{"README", "other", "d", "d/e", "d/f/g", "-two words", "new\nline", "caf\xe9", ":(glob)*"}

// worktreePicture has all that a checkpoint promises, and the ignored file and the other branches that a rewind must leave.
// The index's mode of a file that is only meant to be added means nothing.
const worktreePicture = `git rev-parse HEAD main; git branch --show-current; git rev-parse -q --verify MERGE_HEAD || true
	git ls-files --stage | sed 's/^[0-7]* e69de29/empty /'; git --no-optional-locks status --porcelain --untracked-files=all --no-renames
	find . -name .git -prune -o -type l -printf '%p -> %l\n' -o -type f -printf '%p %m\n' -exec sha256sum {} + | sort`

func TestARewindGivesAnyCheckpointExactlyAndCanBeUndone(t *testing.T) {
	expect.Thorough(t)
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "20")
	rapid.Check(t, func(r *rapid.T) {
		p := newProject(t)
		top := p.spawn(Wish{}).Path
		shelf := Shelf{Dir: p.root + "/shelf", Repository: p.main}
		p.shell(top, "echo secret > kept.ignored; echo '*.ignored' > ../main/.git/info/exclude")
		var states []State
		var pictures []string
		record := func() (state State) {
			if len(states) > 0 {
				state = states[len(states)-1]
			}
			state, err := shelf.Record(t.Context(), top, state)
			if err != nil {
				r.Fatal(err)
			}
			states = append(states, state)
			pictures = append(pictures, p.shell(top, worktreePicture))
			return state
		}
		for n := range rapid.IntRange(2, 7).Draw(r, "turns") {
			record()
			script := `set +e; put() { mkdir -p -- "$(dirname -- "$1")"; printf '%s\n' "$2" > "$1"; }` + "\n"
			for step := range rapid.IntRange(1, 5).Draw(r, "steps") {
				path := rapid.SampledFrom(doingPaths)
				script += fmt.Sprintf("a='./%s' b='./%s' n=%d%d\n%s\n", path.Draw(r, "a"), path.Draw(r, "b"), n, step,
					rapid.SampledFrom(doings).Draw(r, "doing"))
			}
			p.shell(top, "{ "+script+"} >/dev/null 2>&1; true")
		}
		rewind := func(to int) {
			from := record()
			done, err := Rewind{Shelf: shelf, Top: top, From: from, To: states[to], MayMove: isNotMain}.Run(t.Context())
			if got := p.shell(top, worktreePicture); err != nil || got != pictures[to] {
				r.Fatalf("the rewind to %d gave %+v, %v, and\n%s\nin place of\n%s", to, done, err, got, pictures[to])
			}
		}
		for range 2 {
			later := len(states)
			rewind(rapid.IntRange(0, later-1).Draw(r, "checkpoint"))
			if rapid.Bool().Draw(r, "undone") {
				rewind(later)
			}
		}
		expect.Contains(t, strings.Join(pictures, ""), "kept.ignored")
		p.run("git fsck --no-dangling")
	})
}

func isNotMain(branch, _ string) bool { return branch != "main" }
