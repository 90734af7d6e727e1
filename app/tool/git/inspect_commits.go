package git

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
)

// countCommits finds the commits that only the worktree's branch has, and those that only its folder of git's leads to.
func (in *inspection) countCommits(ctx context.Context, gitDir string) error {
	git := inGitDir(gitDir).exact()
	ref, _ := git.text(ctx, "symbolic-ref", "--quiet", "HEAD")
	branch, onBranch := strings.CutPrefix(ref, heads)
	in.found.Detached = !onBranch
	count, err := git.text(ctx, "rev-list", "--count", "HEAD", "--not", "--remotes", "--exclude="+branch, "--branches", "--")
	if err != nil {
		return err
	}
	if in.found.Unpushed, err = strconv.Atoi(count); err != nil {
		return err
	}
	revisions, err := in.ownRevisions(ctx, git, gitDir)
	if err != nil {
		return err
	}
	listing, err := git.fed(revisions).text(ctx, "rev-list", "--ignore-missing", "--no-commit-header", "--format=%H %s", "--stdin", "--")
	if err != nil || listing == "" {
		return err
	}
	strays := strings.Split(listing, "\n")
	if onBranch {
		strays = withoutRewritten(ctx, git, ref, strays)
	}
	for _, stray := range strays {
		commit, subject, _ := strings.Cut(stray, " ")
		in.found.Stray.add(commit[:min(len(commit), 10)] + " " + subject)
	}
	return nil
}

// fed returns the call with lines for its standard input.
func (c call) fed(lines []string) call {
	c.input = strings.NewReader(strings.Join(lines, "\n") + "\n")
	return c
}

// ownRevisions returns what the worktree's own refs and reflog lead to, less what HEAD and the shared refs do.
func (in *inspection) ownRevisions(ctx context.Context, git call, gitDir string) ([]string, error) {
	logged, err := git.text(ctx, "rev-list", "--walk-reflogs", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	revisions := append(strings.Fields(logged), "ORIG_HEAD", "REBASE_HEAD", "MERGE_HEAD", "^HEAD")
	list := []string{"for-each-ref", "--format=%(objectname) %(objecttype) %(refname)"}
	if safefile.Exists(tablesFile(gitDir)) {
		list = append(list, "--include-root-refs") // elsewhere they are files, and named as such
	}
	refs, err := git.text(ctx, list...)
	for line := range strings.Lines(refs) {
		object, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch kind, name, _ := strings.Cut(rest, " "); {
		case isShared(name):
			revisions = append(revisions, "^"+object)
		case kind == "commit":
			revisions = append(revisions, object)
		case name != "AUTO_MERGE":
			in.note("the " + kind + " at " + name)
		}
	}
	return revisions, err
}

// isShared reports whether a ref belongs to the repository, and not to one worktree.
func isShared(ref string) bool {
	own := []string{"refs/worktree/", "refs/bisect/", "refs/rewritten/"}
	return strings.HasPrefix(ref, "refs/") && !slices.ContainsFunc(own, func(prefix string) bool { return strings.HasPrefix(ref, prefix) })
}

// withoutRewritten drops the commits that an amend or a rebase has only replaced: the branch has
// every file of theirs unchanged, and its own reflog, which outlives the worktree, has the commit.
func withoutRewritten(ctx context.Context, git call, ref string, strays []string) []string {
	const recent = "--max-count=500"
	logged, _ := git.text(ctx, "rev-list", "--walk-reflogs", recent, ref, "--")
	latest, _ := git.text(ctx, "rev-list", recent, ref, "--")
	earlier := filesWritten(ctx, git, strings.Fields(logged))
	kept := map[string]bool{}
	for _, files := range filesWritten(ctx, git, strings.Fields(latest)) {
		for _, file := range files {
			kept[file] = true
		}
	}
	return slices.DeleteFunc(strays, func(stray string) bool {
		commit, _, _ := strings.Cut(stray, " ")
		files := earlier[commit]
		return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !kept[file] })
	})
}

// filesWritten returns, for each commit, the object and the path of each file that it changed. After a fault it returns none.
func filesWritten(ctx context.Context, git call, commits []string) map[string][]string {
	listing, err := git.fed(commits).text(ctx, "diff-tree", "--stdin", "-r", "--root", "--raw", "--no-abbrev")
	if err != nil {
		return nil
	}
	written := map[string][]string{}
	commit := ""
	for line := range strings.SplitSeq(listing, "\n") {
		about, name, isFile := strings.Cut(line, "\t")
		if fields := strings.Fields(about); isFile && len(fields) == 5 {
			written[commit] = append(written[commit], fields[3]+" "+name)
		} else {
			commit = line
		}
	}
	return written
}
