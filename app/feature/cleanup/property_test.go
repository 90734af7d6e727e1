//go:build linux

package cleanup_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/e2e/rig"
)

// In a step, MARK stands for a text that is written nowhere else. A step may fail, as one of a user's may.
var (
	writingSteps = []string{
		"echo MARK >> README.md", "echo MARK > MARK.txt", "echo MARK > a.ignored", "echo output MARK >> book.nb",
		"echo MARK > library/MARK.txt", "echo MARK > MARK.txt; git add .; rm MARK.txt",
		"echo MARK > MARK.txt; git add MARK.txt; git commit -qm Work", "git commit -q --allow-empty -m MARK",
		"echo MARK > web/index.html; git commit -qam Page", "echo MARK > web/index.html; git commit -qa --amend --no-edit",
		"git update-index --assume-unchanged README.md; echo MARK >> README.md",
		"git update-index --skip-worktree web/index.html; echo MARK >> web/index.html",
		"git checkout -q --detach; echo MARK > MARK.txt; git add .; git commit -qm Detached; git checkout -q -",
		"git update-ref refs/worktree/kept $(git commit-tree -m MARK HEAD^{tree})",
		"git submodule -q update --init; cd library; echo MARK > MARK.txt; git add .; git commit -qm Inner",
		"git submodule -q update --init; cd library; echo MARK >> lib.txt; git stash -q",
		"git init -q web; cd web; git commit -q --allow-empty -m MARK",
		"git worktree add -q --detach build/MARK; echo MARK > build/MARK/nested.txt",
	}
	otherSteps = []string{
		"git add -A", "git add -A; git commit -qm All", "git stash -qu", "git stash pop -q", "git reset -q --hard",
		"git reset -q --hard HEAD~",
		"git reset -q HEAD~", "git clean -qfdx", "git checkout -q --detach", "git checkout -q BRANCH", "git checkout -qb MARK",
		"git submodule -q update --init", "git submodule -q deinit -f --all", "git commit -q --amend -m Reworded",
		"git rebase -q --exec false HEAD~", "git rebase --abort", "git sparse-checkout set library", "git reflog expire --expire=now HEAD",
	}
	// These leave a worktree as one that looks done.
	endingSteps = []string{
		"git add -A; git commit -qm Rest", "git stash -qu", "git reset -q --hard; git clean -qfd; git submodule -q update",
	}
)

// The scripts print every mark that can be found: from within a worktree, and from the shared refs alone.
const (
	printObjects = `objects() { cut -c1-40 | "$@" cat-file --batch; }
`
	marksInWorktree = printObjects + `find . -type f ! -path '*/.git/*' -exec cat {} +
entry=$(git rev-parse --absolute-git-dir)
for dir in "$entry" "$entry/modules/library" "$PWD/web/.git"; do
	[ -d "$dir" ] || continue
	set -- git --git-dir "$dir" --work-tree "$dir"
	{ "$@" rev-list -g HEAD; "$@" rev-list -g refs/stash --; "$@" for-each-ref --format='%(objectname)'; ` +
		`"$@" rev-parse HEAD; } 2>/dev/null |
		"$@" rev-list --objects --stdin | objects "$@"
	"$@" ls-files --stage | grep -v ^160000 | cut -c8- | objects "$@"
done`
	marksInRefs = printObjects + `{ git for-each-ref --format='%(objectname)'; git rev-list -g refs/stash -- 2>/dev/null || true; } |
	git rev-list --objects --stdin | objects git`
)

func (s scene) marks(dir, script, prefix string) []string {
	s.t.Helper()
	found := s.shell(dir, "(set +e; "+script+") | { grep -ao '"+prefix+"[0-9]*x' || true; }")
	return slices.Compact(slices.Sorted(strings.FieldsSeq(found)))
}

func stepsOf(random *rand.Rand) (steps []string) {
	pick := func(from []string) { steps = append(steps, from[random.IntN(len(from))]) }
	for range 1 + random.IntN(3) {
		pick(writingSteps)
		for range random.IntN(3) {
			pick(otherSteps)
		}
	}
	pick(endingSteps)
	return append(steps, "git branch landed/MARK")
}

// SEED and ROUNDS choose other sequences.
func TestCleanupAndAnUnconfirmedPurgeLoseNoByte(t *testing.T) {
	expect.Thorough(t)
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("SEED"), "1"), 10, 64)
	rig.Must(t, err)
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("ROUNDS"), "60"))
	rig.Must(t, err)
	s, random, purged := newScene(t), rand.New(rand.NewPCG(seed, 0)), 0
	for round := range rounds {
		ref, top := s.add(fmt.Sprint("b", round))
		prefix, steps := "mark"+ref.ID+"s", stepsOf(random)
		for i, step := range steps {
			_, _ = try(top, strings.NewReplacer("MARK", fmt.Sprint(prefix, i, "x"), "BRANCH", "muster/"+ref.ID).Replace(step))
		}
		before := s.marks(top, marksInWorktree, prefix)
		kept := s.cleanUp(ref).TrashPath
		if random.IntN(10) == 0 {
			steps, before = append(steps, "a file is added in the trash"), append(before, prefix+"99x")
			rig.WriteFile(t, kept+"/late.txt", prefix+"99x")
		}
		s.shell(s.repository, "git worktree prune")

		var after []string
		if _, err := s.purge(cleanup.PurgeRequest{Choice: cleanup.Choice{Ref: ref}}); err == nil {
			purged++
			after = s.marks(s.repository, marksInRefs, prefix)
		} else {
			rig.Must(t, s.restore(ref))
			after = s.marks(top, marksInWorktree, prefix)
		}
		if lost := slices.DeleteFunc(before, func(mark string) bool { return slices.Contains(after, mark) }); len(lost) > 0 {
			t.Errorf("seed %d, round %d lost %v, after:\n%s", seed, round, lost, strings.Join(steps, "\n"))
		}
		s.shell(s.repository, "git stash clear")
	}
	t.Logf("%d of %d were purged unasked", purged, rounds)
	if purged < rounds/20 {
		t.Error("so few purges went unasked that the test proves little")
	}
}
