package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func checkpointWords(m *rig.Machine, id string) string {
	var words []string
	for _, one := range m.Checkpoints(id) {
		words = append(words, fmt.Sprintf("%d %s %q %v", one.N, one.Cause, one.Prompt, one.Files))
	}
	return strings.Join(words, "; ")
}

const repositoryPicture = `git for-each-ref; git stash list; git count-objects -v; find .git -name '*.lock'`

func TestACheckpointOutlastsAllThatGitDropsAndARewindCanBeUndone(t *testing.T) {
	m := newMachine(t)
	b := m.SpawnClaude("a")
	inside := m.In(b.WorktreePath)
	m.UnkeptTurn(b, "add tax", "Added.", `echo 1 > tax; git add tax; git commit -qm Tax; echo 2 >> tax; git add tax; echo 3 >> tax
		printf 'a\r\n' > new; echo first > key.ignored`)
	before := m.Shell(repositoryPicture)
	m.Run(m.KeepTurnCommand(b)...)
	m.Run(m.KeepTurnCommand(b)...)
	expect.Equal(t, "the repository", m.Shell(repositoryPicture), before)
	good := m.CarriedState(b.WorktreePath)

	room := m.Shell(`cat "$MUSTER_HOME"/checkpoints/*/size`)
	m.Turn(b, "explain", "It adds.", "true")
	expect.Equal(t, "the room after a turn that changed nothing", m.Shell(`cat "$MUSTER_HOME"/checkpoints/*/size`), room)

	m.Turn(b, "tidy up", "Tidied.", `git reset -q --hard main; git clean -fdq; echo later > key.ignored; echo x > junk
		git reflog expire --expire=now --all; git gc -q --prune=now`)
	bad := m.CarriedState(b.WorktreePath)
	expect.Equal(t, "the checkpoints", checkpointWords(m, "a"),
		`0 spawn "" []; 1 turn "add tax" [new tax]; 2 turn "explain" []; 3 turn "tidy up" [junk new tax]`)
	expect.Contains(t, m.Muster("checkpoints", "a", "3"), "+++ b/junk", "-3")

	m.Say("a", "work")
	m.Refused("middle of a turn", "rewind", "a", "1")
	m.TypeLine("a", "enough")
	m.AwaitStatus("a", "idle")
	m.Refused("has no checkpoint 9", "rewind", "a", "9")
	expect.Contains(t, m.Muster("rewind", "a", "1"), "changed 3 files", "`muster rewind a 3` undoes that")
	rig.SameLines(t, "the worktree after the rewind", m.CarriedState(b.WorktreePath), good)
	expect.Equal(t, "the ignored file", inside.Shell("cat key.ignored"), "later")
	m.AwaitTyped("a", "> junk\n> new\n> tax\n")
	m.Muster("rewind", "a", "3", "--quiet")
	rig.SameLines(t, "the worktree after the way back", m.CarriedState(b.WorktreePath), bad)
}

func TestAWorktreeAndItsBranchAreRebuiltFromTheLastCheckpoint(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	b := m.SpawnClaude("a")
	m.Turn(b, "add tax", "Added.", "echo 1 > tax; git add tax; git commit -qm Tax; echo 2 > staged; git add staged; echo 3 > new")
	want := m.CarriedState(b.WorktreePath)
	m.Refused("is there", "rebuild", "a")
	m.Restart()
	m.Shell(fmt.Sprintf("git worktree remove -ff %q; git branch -qD %s; git reflog expire --expire=now --all; git gc -q --prune=now",
		b.WorktreePath, b.Branch))
	expect.Contains(t, m.Muster("recover"), "muster rebuild a")
	m.Muster("rebuild", "a")
	rig.SameLines(t, "the worktree", m.CarriedState(b.WorktreePath), want)
	m.RecoverAll(1)
	expect.Equal(t, "its conversation", m.Find("a").ConversationID, b.ConversationID)
	expect.Contains(t, m.Muster("diff", "a"), "+++ b/tax", "+++ b/new")

	m.Muster("cleanup", "a")
	expect.Contains(t, checkpointWords(m, "a"), `1 turn "add tax"`)
	m.Muster("trash", "purge", "a", "--yes")
	expect.Equal(t, "what a purge leaves", m.Shell(`ls "$MUSTER_HOME/checkpoints"`), "")
}

func TestTheServerMakesCheckpointsOfCodevsBuilders(t *testing.T) {
	expect.Thorough(t)
	m, codev := rig.NewCodevMachine(t)
	inside := m.In(codev.AddBuilder(m.Dir, "bugfix-10", "main"))
	inside.Shell(`echo 1 > fix; sed -i 's/gates: {}/gates: {pr: {status: pending, requested_at: now}}/' codev/projects/*/status.yaml`)
	m.Serve()
	rig.Await(t, "it has a checkpoint", func() bool { return len(m.Checkpoints("bugfix-10")) > 0 })
	m.Muster("cleanup", "bugfix-10")
	expect.Contains(t, m.Muster("checkpoints", "bugfix-10", "0"), "+++ b/fix")
	expect.Contains(t, m.Muster("history", "--builders"), "dropped")
}

func TestARewindMovesNoOtherBranch(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Shell("git branch release")
	b := m.SpawnClaude("a")
	m.Turn(b, "look at the release", "Looked.", "git switch -q release")
	m.Turn(b, "go back", "Done.", "git switch -q "+b.Branch)
	m.Shell("git commit -q --allow-empty -m Later; git branch -f release")
	branches := m.Shell("git for-each-ref")
	expect.Contains(t, m.TryMuster("rewind", "a", "1").Stderr, "release has moved on")
	expect.Equal(t, "the branches", m.Shell("git for-each-ref"), branches)
}

func TestLargeFilesAreNamedAndOldCheckpointsThinned(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Configure("checkpoints_mb = 1")
	b := m.SpawnClaude("a")
	m.Turn(b, "fetch", "Fetched.", "head -c 11M /dev/zero > huge")
	expect.Equal(t, "what is left out", fmt.Sprint(m.Checkpoints("a")[1].LeftOut), "[huge]")
	m.Muster("rewind", "a", "0", "--quiet")
	expect.Equal(t, "the file that no checkpoint has", rig.Exists(b.WorktreePath+"/huge"), true)

	for n := range 6 {
		m.Turn(b, fmt.Sprint("noise ", n), "Made.", "head -c 300K /dev/urandom > noise")
	}
	expect.Equal(t, "within the budget", m.Shell(`test $(du -sb "$MUSTER_HOME/checkpoints" | cut -f1) -lt 1100000 && echo yes`), "yes")
	m.Turn(b, "more", "Made.", "head -c 2M /dev/urandom > noise")
	all := m.Checkpoints("a")
	newest := all[len(all)-1]
	expect.Equal(t, "thinned: the last but one, and the newest", fmt.Sprint(all[len(all)-2].Thinned, newest.Thinned), "true false")
	m.Refused("thinned out", "rewind", "a", fmt.Sprint(newest.N-1))
	want := m.CarriedState(b.WorktreePath)
	m.In(b.WorktreePath).Shell("rm noise")
	m.Muster("rewind", "a", fmt.Sprint(newest.N), "--quiet")
	rig.SameLines(t, "the worktree", m.CarriedState(b.WorktreePath), want)
	expect.Contains(t, m.Muster("checkpoints", "a"), "Its checkpoints take 2.")

	m.Configure("checkpoints = false")
	other := m.SpawnClaude("b")
	m.Turn(other, "add", "Added.", "echo 1 > file")
	expect.Equal(t, "the checkpoints while they are off", checkpointWords(m, "b"), "")
	m.Refused("has no checkpoint", "rewind", "b", "0")
}

func TestAForkHasTheFilesAndTheWordsOfItsTurn(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	b := m.SpawnClaude("a")
	m.Turn(b, "add tax", "It is in "+b.WorktreePath+"/tax.", "echo 1 > tax; git add tax; git commit -qm Tax; echo 2 > new")
	m.Turn(b, "add vat", "Added vat.", "echo 3 > vat; git add .; git commit -qm Vat")
	untouched := m.Fingerprint(b.WorktreePath)
	fork := rig.Decode[rig.Builder](m, m.Muster("fork", "a", "--at", "1", "--json"))
	expect.Equal(t, "the fork", fork.ID+": "+m.In(fork.WorktreePath).Shell("git log -1 --format=%s; git status --porcelain"),
		"a-fork: Tax\n?? new")
	said := m.Log("a-fork")
	expect.Contains(t, said, "user: add tax", "It is in "+fork.WorktreePath+"/tax.")
	expect.Lacks(t, "the fork's conversation", said, "vat")
	expect.Contains(t, m.Muster("diff", "a-fork"), "+++ b/tax")
	expect.Contains(t, m.Muster("diff", "a", "--against", "a-fork"), "+++ b/vat")
	expect.Equal(t, "the first builder's files", m.Fingerprint(b.WorktreePath), untouched)
	m.Refused("has no checkpoint 7", "fork", "a", "--at", "7")
	m.Refused("a-fork", "fork", "a", "--id", "a-fork")
}

func TestOneTaskGoesToSeveralAndTheRestIsCleanedUp(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Refused("nobody", "spawn", "--agent", "claude,nobody", "--prompt", "Fix tax")
	expect.Equal(t, "the builders after a wrong name", m.List().Rows(), "")
	m.Muster("spawn", "--agent", "claude,claude", "--prompt", "Fix tax")
	first := m.AwaitStatus("fix-tax-claude", "idle")
	m.AwaitStatus("fix-tax-claude-2", "idle")
	m.SpawnWorkers("other")
	m.In(first.WorktreePath).Shell("echo 1 > tax; git add tax; git commit -qm Tax")
	expect.Contains(t, m.Muster("finish", first.ID, "--drop-rest"), "with 1 other of its group")
	expect.Equal(t, "the builders that are left", len(m.List().Builders), 1)
	expect.Contains(t, strings.Join(strings.Fields(m.Muster("history", "--builders")), " "),
		"fix-tax-claude shop merged", "fix-tax-claude-2 shop dropped")
}
