package commands

import (
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestRestoreBringsBackEveryByte(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Shell("git submodule -q add " + m.Repository("library") + " library && git commit -qm 'Add the library'")
	b := m.SpawnClaude("a")
	m.In(b.WorktreePath).Shell(`git submodule -q update --init
(cd library && echo inner > inner.txt && git add . && git commit -qm Inner && echo dirty >> README.md)
echo committed > done.txt; git add done.txt; git commit -qm Unpushed
echo staged >> README.md; git add README.md; echo unstaged >> README.md
printf 'one\r\ntwo\0' > 'new file.bin'; echo secret > keys.ignored; ln -s /nowhere link; mkdir -p empty build/deep; ` +
		`echo x > build/deep/x; chmod 500 build/deep
git init -q nested; (cd nested; git commit -q --allow-empty -m Nested)`)
	before := m.Fingerprint(b.WorktreePath)

	expect.Contains(t, m.Muster("cleanup", "a"), "3 uncommitted changes", "library/README.md", "3 untracked files",
		"1 unpushed commit", "1 unpushed submodule commit", "2 ignored paths", "new file.bin")
	expect.Equal(t, "what is left", [3]bool{rig.Exists(b.WorktreePath), m.Alive(b.PID), m.Find("a").ID != ""}, [3]bool{})
	m.Restart()
	m.WantOffer("")
	m.Shell("git worktree prune --expire now && git reflog expire --expire=now --all && git gc -q --prune=now")
	expect.Contains(t, m.Muster("trash", "list"), "kB", "1 unpushed commit")

	m.Muster("restore", "a")
	expect.Equal(t, "the worktree", m.Fingerprint(b.WorktreePath), before)
	expect.Equal(t, "it is locked", strings.Contains(m.Run("git", "worktree", "list"), "locked"), false)
	expect.Equal(t, "starts", len(m.Starts("a")), 1)
	m.WantOffer("a:stopped-by-user")
	m.Muster("start", "a")
	expect.Equal(t, "the conversation", rig.After(m.AwaitStarts("a", 2).Args, "--resume"), b.ConversationID)
	expect.Equal(t, "the trash", m.Muster("trash", "list", "--json"), `{"trash":[],"bytes":0}`)
}

func TestF12CleanupMeetsWorkThatExistsNowhereElse(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	path := map[string]string{}
	for _, b := range m.SpawnWorkers("unpushed", "untracked", "in-use", "clean") {
		path[b.ID] = b.WorktreePath
	}
	stranger := path["clean"] + "-not-in-the-records"
	m.Run("git", "worktree", "add", "-q", stranger)
	m.Restart()
	m.In(path["unpushed"]).Shell("git commit -q --allow-empty -m Precious")
	rig.WriteFile(t, path["untracked"]+"/draft.txt", "only here")
	editor := m.In(path["in-use"]+"/web").Start("sleep", "1000")

	for id, words := range map[string]string{
		"unpushed":  "1 unpushed commit",
		"untracked": "draft.txt",
		"in-use":    "in use by",
		"clean":     "nothing uncommitted",
	} {
		expect.Contains(t, m.Muster("cleanup", "--dry-run", id), words)
	}
	m.WantOffer("clean in-use unpushed untracked")
	for _, id := range []string{"unpushed", "untracked", "clean"} {
		m.Muster("cleanup", id)
	}
	m.Refused("in use by", "cleanup", "in-use")
	m.WantOffer("in-use")
	expect.Equal(t, "the process that works there", editor.Ended(), false)

	result := m.Refused("add --yes", "trash", "purge")
	expect.Equal(t, "what went", result.Stdout, "Purged clean ("+strings.SplitN(result.Stdout, "(", 2)[1])
	expect.Equal(t, "how many went", strings.Count(result.Stdout, "Purged"), 1)
	expect.Contains(t, result.Stderr, "untracked: draft.txt", "unpushed: 1 commit")
	m.Muster("restore", "untracked")
	expect.Equal(t, "the draft", rig.ReadFile(path["untracked"]+"/draft.txt"), "only here")

	expect.Contains(t, m.Muster("trash", "purge", "--yes", "unpushed"), "unpushed: 1 commit", "Purged unpushed")
	expect.Equal(t, "the branch", m.Run("git", "log", "-1", "--format=%s", "muster/unpushed"), "Precious")
	expect.Equal(t, "left in the trash", m.Shell("ls ../muster/trash"), "")
	expect.Equal(t, "git's worktrees", strings.Count(m.Run("git", "worktree", "list"), "\n"), 3)
	expect.Equal(t, "the stranger is there", rig.Exists(stranger+"/README.md"), true)
}

func TestAFolderThatIsSharedOrNotMustersIsNeverMoved(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Spawn("here", "--no-worktree", "--", "worker")
	author := m.SpawnWorkers("author")[0]
	reviewer := m.In(author.WorktreePath).Spawn("reviewer", "--no-worktree", "--", "worker")

	expect.Contains(t, m.Muster("cleanup", "here"), "not the builder's own")
	expect.Contains(t, m.Muster("cleanup", "author"), "reviewer works there too")
	m.Muster("trash", "purge", "--yes")
	expect.Equal(t, "what is still there",
		[3]bool{rig.Exists(m.Dir + "/README.md"), rig.Exists(author.WorktreePath + "/README.md"), m.Alive(reviewer.PID)},
		[3]bool{true, true, true})
}

func TestAnIDIsFreeAgainAfterCleanup(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	first := m.SpawnWorkers("a")[0]
	rig.WriteFile(t, first.WorktreePath+"/first.txt", "first")
	m.Muster("cleanup", "a")
	second := m.Spawn("a", "--", "worker")
	expect.Equal(t, "the second has the first's place", second.WorktreePath == first.WorktreePath || second.Branch == first.Branch, false)

	m.Refused("--as", "restore", "a")
	rig.WriteFile(t, first.WorktreePath+"/squatter", "")
	m.Refused("is in the way", "restore", "a", "--as", "old")
	rig.Must(t, os.RemoveAll(first.WorktreePath))
	m.Muster("restore", "a", "--as", "old")
	expect.Equal(t, "its file", rig.ReadFile(m.Find("old").WorktreePath+"/first.txt"), "first")
	m.Refused("not in the trash", "restore", "a")
}

func TestPurgeSparesANewWorktreeInTheOldPlace(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	path := m.SpawnWorkers("a")[0].WorktreePath
	m.Muster("cleanup", "a")
	m.Shell("git worktree unlock " + path + " && git worktree prune && git worktree add -q -b mine " + path)
	m.Muster("trash", "purge")
	expect.Equal(t, "the new worktree's branch", m.In(path).Run("git", "branch", "--show-current"), "mine")
}

func TestCleanupOutlivesTheRepositoryAndTheWorktree(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	builders := m.SpawnWorkers("orphan", "homeless")
	m.Restart()
	rig.Must(t, os.RemoveAll(builders[1].WorktreePath))
	rig.Must(t, os.RemoveAll(m.Dir))
	m = m.In("/")
	expect.Contains(t, m.Muster("cleanup", "homeless"), "already gone")
	expect.Contains(t, m.Muster("cleanup", "orphan"), "git cannot account for")
	m.Refused("add --yes", "trash", "purge", "orphan")
	m.Muster("restore", "orphan")
	expect.Equal(t, "its files are back", rig.Exists(builders[0].WorktreePath+"/README.md"), true)
}

func TestABuilderCanCleanItselfUp(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.OnStart("a", "muster cleanup a")
	m.Spawn("a", "--", "worker")
	rig.Await(t, "it is in the trash", func() bool { return strings.Contains(m.Try("ls", m.MusterHome+"/trash").Stdout, "a-") })
	m.WantOffer("")
}

func TestAPurgeThatCannotFinishIsNeverRestoredAsWhole(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	a := m.SpawnWorkers("a")[0]
	rig.WriteFile(t, a.WorktreePath+"/deep/work.txt", "mine")
	m.Muster("cleanup", "a")

	m.Mount("--bind", "-o", "ro", m.MusterHome+"/trash", m.MusterHome+"/trash")
	m.Refused("make the disk writable", "trash", "purge", "--yes", "a")
	m.Unmount(m.MusterHome + "/trash")
	m.Muster("restore", "a")
	expect.Equal(t, "after a purge that could not begin", m.In(a.WorktreePath).Shell("git status --porcelain"), "?? deep/")

	m.Muster("cleanup", "a")
	kept := rig.Decode[rig.TrashListing](m, m.Muster("trash", "list", "--json")).Trash[0].Path
	m.Mount("--bind", "-o", "ro", kept+"/deep", kept+"/deep")
	m.Refused("read-only", "trash", "purge", "--yes", "a")
	m.Refused("its purge began and did not finish", "restore", "a")
	m.Restart()
	m.Muster("trash", "purge", "--yes", "a")
	expect.Equal(t, "what is left", m.Shell("find ../muster/trash -type f"), "")
}

func TestAnEntryThatCannotBePurgedKeepsNoOtherFromIt(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	trash := func() rig.TrashListing { return rig.Decode[rig.TrashListing](m, m.Muster("trash", "list", "--json")) }
	for _, b := range m.SpawnWorkers("a", "stuck") {
		m.Muster("cleanup", b.ID)
	}
	stuck := trash().Trash[0].Path + "/web"
	m.Mount("--bind", "-o", "ro", stuck, stuck)
	m.Refused("stuck was not purged", "trash", "purge")
	expect.Equal(t, "entries after the command", len(trash().Trash), 1)
}

func TestAWorktreeThatAnAgentMadeForItselfGoesToTheTrashAndComesBackWithIt(t *testing.T) {
	m := newMachine(t)
	own := m.Root + "/own"
	m.OnStart("a", "git worktree add -q "+own+"; cd "+own+"; echo draft > notes.txt")
	m.SpawnClaude("a")
	expect.Contains(t, m.Muster("diff", "a"), "+draft")
	expect.Contains(t, m.TryMuster("cleanup", "a").Stderr, own+", which goes to the trash too, with 1 untracked file")
	expect.Equal(t, "it is still there", rig.Exists(own), false)

	// It outlasts the database too.
	m.Shell("rm ../muster/state.db*")
	expect.Contains(t, m.Muster("trash", "list"), "own")
	m.Muster("restore", "a")
	expect.Equal(t, "its work", rig.ReadFile(own+"/notes.txt"), "draft\n")
	expect.Equal(t, "the trash", m.Muster("trash", "list"), "The trash is empty.")
}
