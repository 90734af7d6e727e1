package git

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/builder"
)

func FuzzStatus(f *testing.F) {
	f.Add("web/", " M web/a.txt\x00?? web/new/\x00!! web/build/\x00D  web/old/gone\x00UU web/both\x00")
	f.Add("a", " D a/x\x00 M /root\x00 M ../up\x00")
	f.Fuzz(func(t *testing.T, prefix, status string) {
		for changed := range changesIn(status) {
			if !filepath.IsLocal(changed.path) {
				t.Fatalf("%q is outside the worktree", changed.path)
			}
		}
		marks := marksOf("", prefix, status)
		for name, mark := range marks.risen {
			if mark != Ignored && marks.Of(".") < mark {
				t.Fatalf("the mark of %q has not risen to the top", name)
			}
		}
	})
}

func FuzzListings(f *testing.F) {
	id := strings.Repeat("a", 40)
	for _, seed := range []string{
		id + "\trefs/heads/main\n", "refs/heads/a " + id + " refs/remotes/origin/a \nrefs/heads/main " + id + "  \n",
		"100644 blob " + id + "      12\tdir/file\x00", "3\t1\ta.txt\n-\t-\tb.png\n", "i/lf    w/crlf  attr/\ta.txt",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, listing string) {
		for _, commit := range tipsIn(listing) {
			if !IsCommitID(commit) {
				t.Fatalf("%q is taken for a commit", commit)
			}
		}
		branches := branchesIn(t.Name(), listing)
		branches.renames = append([]logEntry{}, logEntriesIn(listing)...)
		if pair, err := branches.Pair(t.Context(), "", "a", builder.Origin{Ref: "main"}); err == nil &&
			(pair.Tip == "" || pair.BaseTip == "") {
			t.Fatalf("a pair lacks a commit: %+v", pair)
		}
		files, _ := packedIn(listing)
		var room int64 = MaxPackedBytes
		for _, file := range files {
			room -= file.size
			if file.size < 0 || room < 0 {
				t.Fatalf("%+v passes the limit", files)
			}
		}
		if path, _ := lineEndingsDiffer(listing); !strings.HasSuffix(listing, path) ||
			sumCounts(listing).Files > strings.Count(listing, "\n")+1 {
			t.Fatal("more was read than was listed")
		}
	})
}

func TestABranchMayHaveASpaceThatIsNotASCIIs(t *testing.T) {
	const name = "修正\u3000ログイン"
	id := strings.Repeat("a", 40)
	pair, err := branchesIn("", heads+name+" "+id+"  \n"+heads+"main "+id+"  \n").Pair(t.Context(), "", name, builder.Origin{Ref: "main"})
	if err != nil || pair.Tip != id || tipsIn(id + "\t" + heads + name + "\n")[heads+name] != id {
		t.Fatalf("got %+v, %v", pair, err)
	}
}
