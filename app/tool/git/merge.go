package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// mergeTrees merges two commits in memory, and returns the tree. No worktree is touched.
func mergeTrees(ctx context.Context, c call, base, tip string) (string, error) {
	output, err := c.text(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, tip)
	tree, conflicts, _ := strings.Cut(strings.TrimRight(output, "\x00"), "\x00")
	switch {
	case exited(err, 1) && tree != "":
		return "", &ConflictError{Files: conflictedFiles(strings.Split(conflicts, "\x00"), [2]string{base, tip})}
	case exited(err, 129), exited(err, 128) && complained(err, "--write-tree"):
		return "", errors.New("merging needs git 2.38 or later; upgrade git, or merge by hand")
	}
	return tree, err
}

// ConflictError names the files in which a branch and its base conflict.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string {
	return "it conflicts with its base in " + builder.FewOf(e.Files) + "; `muster update --ask` has it resolve that"
}

// MergeOptions are the user's choices for a merge.
type MergeOptions struct {
	Squash  bool
	Message string
	// NoVerify passes the hooks that could refuse it.
	NoVerify bool
	// Checked, if set, is the only tree that may come of it.
	Checked string
}

// Landing is a move of a base, with all that its undoing needs.
type Landing struct {
	Repository string `json:"repository"`
	// Branch is the builder's, and Tip the commit of it that has landed.
	Branch string `json:"branch"`
	Tip    string `json:"tip"`
	Base   string `json:"base"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Made is true where the base was only a remote's before.
	Made bool `json:"made,omitempty"`
}

// Merge brings the branch into its base, whole or not at all. It is git's own merge, made where the base is checked out,
// so the repository's hooks and settings hold as they would for the user. The caller holds the repository's lock.
func (p Pair) Merge(ctx context.Context, options MergeOptions) (landing Landing, warnings []string, err error) {
	landing = Landing{Repository: p.Repository, Branch: p.Branch, Tip: p.Tip, Base: p.Base, Before: p.BaseTip, Made: p.Unmade}
	checkout, err := checkoutOf(ctx, p.Repository, p.Base)
	if err != nil {
		return landing, nil, err
	}
	m := merge{Pair: p, MergeOptions: options, in: call{dir: checkout}}
	if err := m.plan(ctx); err != nil {
		return landing, nil, err
	}
	if err := p.checkSubmodules(ctx, p.BaseTip, checkout); err != nil {
		return landing, nil, err
	}
	if checkout != "" {
		landing.After, warnings, err = m.inUsersCheckout(ctx)
		return landing, warnings, err
	}
	landing.After, err = m.inSpareCheckout(ctx)
	return landing, nil, err
}

// merge is one merge under way.
type merge struct {
	Pair
	MergeOptions
	// in runs git where the base is checked out.
	in call
	// from is the commit that the work goes on top of, and changes are what the whole does to the base's files.
	from    string
	changes []treeChange
	// anyShape passes the settings that are meant for the base's own history, such as merge.ff.
	anyShape bool
}

// plan tries the merge in memory.
func (m *merge) plan(ctx context.Context) error {
	m.from = m.BaseTip
	// The remote's commits that the builder has are not its work, so they come first and as they are.
	if m.UpstreamTip != "" {
		shared, apart := git(ctx, m.Repository, "merge-base", m.Tip, m.UpstreamTip)
		switch {
		case apart != nil, Contains(ctx, m.Repository, m.BaseTip, shared):
		case Contains(ctx, m.Repository, shared, m.BaseTip):
			m.from = shared
		case m.Squash:
			return fmt.Errorf("it has commits of %s that %s lacks, and a squash would take them for its own; pull %[2]s first",
				ShortRef(m.Upstream), m.Base)
		}
	}
	trial, remove, err := scratch(m.Repository)
	if err != nil {
		return err
	}
	defer remove()
	tree, err := mergeTrees(ctx, trial, m.from, m.Tip)
	if err != nil {
		return err
	}
	if m.Checked != "" && tree != m.Checked {
		return fmt.Errorf("it or %s has changed while the check ran; finish it again", m.Base)
	}
	m.changes, err = changesBetween(ctx, trial, m.BaseTip, tree)
	return err
}

// inUsersCheckout merges beside whatever else the user has changed or staged there.
func (m merge) inUsersCheckout(ctx context.Context) (commit string, warnings []string, err error) {
	top := m.in.dir
	staged, err := checkOutOfTheWay(ctx, top, m.Base, m.changes)
	if err != nil {
		return "", nil, err
	}
	if len(staged) > 0 {
		// git would refuse the merge, or commit the staged files with it, so it gets an index without them.
		dir, removeDir, err := tempDir()
		if err != nil {
			return "", nil, err
		}
		defer removeDir()
		if m.in, err = indexWithout(ctx, top, dir, staged); err != nil {
			return "", nil, err
		}
	}
	if commit, err = m.run(ctx); err != nil {
		return "", nil, errors.Join(err, m.abort(context.WithoutCancel(ctx)))
	}
	if len(staged) > 0 {
		if err := catchUpIndex(context.WithoutCancel(ctx), top, m.BaseTip, commit); err != nil {
			warnings = append(warnings, fmt.Sprintf("the index of %s is outdated (%v); run `git reset` there before you commit", top, err))
		}
	}
	if slices.ContainsFunc(m.changes, treeChange.isSubmodule) {
		warnings = append(warnings, "it has moved a submodule; run `git submodule update --init` in "+top)
	}
	return commit, warnings, nil
}

// inSpareCheckout merges into a base that is checked out nowhere.
func (m merge) inSpareCheckout(ctx context.Context) (commit string, err error) {
	lasting := context.WithoutCancel(ctx)
	if m.Unmade {
		if _, err := git(lasting, m.Repository, "branch", "--quiet", "--track", m.Base, m.Upstream); err != nil {
			return "", err
		}
		defer func() {
			if err != nil {
				err = errors.Join(err, deleteBranch(lasting, m.Repository, m.Base, m.BaseTip))
			}
		}()
	}
	in, remove, err := spareCheckout(lasting, m.Repository, m.Base)
	if err != nil {
		return "", err
	}
	defer remove()
	m.in = in
	if commit, err = m.run(ctx); err != nil {
		return "", errors.Join(err, m.abort(lasting))
	}
	return commit, nil
}

var mergeQuietly = []string{"merge", "--quiet", "--no-edit", "--no-autostash", "--no-overwrite-ignore"}

// run makes the commit. Only the steps in which a hook may take long can be cancelled.
func (m merge) run(ctx context.Context) (string, error) {
	lasting := context.WithoutCancel(ctx)
	if head, _ := commitOf(lasting, m.in.dir, "HEAD"); head != m.BaseTip {
		return "", fmt.Errorf("%s has just moved; try again", m.Base)
	}
	if m.from != m.BaseTip {
		if err := m.in.hookless().run(lasting, "read-tree", "-m", "-u", m.BaseTip, m.from); err != nil {
			return "", err
		}
		if err := m.in.run(lasting, "update-ref", "-m", "muster finish: catch up with "+ShortRef(m.Upstream),
			"HEAD", m.from, m.BaseTip); err != nil {
			return "", err
		}
	}
	var verify []string
	if m.NoVerify {
		verify = []string{"--no-verify"}
	}
	err := m.in.run(ctx, slices.Concat(mergeQuietly, verify, m.method(ctx), []string{"--message", m.Message, m.Tip})...)
	head, _ := commitOf(lasting, m.in.dir, "HEAD")
	// A squash stops before its commit, and so does a merge whose settings say so.
	if err == nil && head == m.from {
		commit := m.in
		commit.input = strings.NewReader(m.Message + "\n")
		err = commit.run(ctx, slices.Concat([]string{"commit", "--quiet", "--allow-empty", "--file=-"}, verify)...)
		head, _ = commitOf(lasting, m.in.dir, "HEAD")
	}
	// Once the commit is there, a later hook that fails or is cancelled changes nothing.
	if parent, _ := commitOf(lasting, m.in.dir, "HEAD^"); err == nil || head == m.Tip || head != m.from && parent == m.from {
		return head, nil
	}
	return "", m.explain(err)
}

func (m merge) method(ctx context.Context) []string {
	if m.anyShape {
		return []string{"--ff"}
	}
	if !m.Squash {
		return nil
	}
	setting, _ := m.in.text(ctx, "config", "merge.ff")
	own, _ := m.in.text(ctx, "config", "branch."+m.Base+".mergeOptions")
	if setting == "only" || strings.Contains(own, "--ff-only") {
		return []string{"--squash"}
	}
	// git refuses a squash beside --no-ff, which says nothing of one.
	return []string{"--squash", "--ff"}
}

func (m merge) explain(err error) error {
	var said []string
	for line := range strings.Lines(err.Error()) {
		// git's advice is for a merge that is left half done.
		if !strings.HasPrefix(line, "hint:") && !strings.HasPrefix(line, "Not committing merge") {
			said = append(said, line)
		}
	}
	text := strings.TrimSpace(strings.Join(said, ""))
	switch {
	case strings.Contains(text, "Not possible to fast-forward"):
		return fmt.Errorf(
			"the repository's merge settings allow only a fast-forward, and %s has moved on; have it rebase onto %[1]s first", m.Base,
		)
	case exited(err, 1) && !m.NoVerify:
		return fmt.Errorf("%s\nIf a hook has refused it, mend the cause, or pass the hooks with --no-verify", text)
	}
	return errors.New(text)
}

// abort puts the checkout back as it was. The files that the merge changes had no edit of the user's before it.
func (m merge) abort(ctx context.Context) error {
	if head, _ := commitOf(ctx, m.in.dir, "HEAD"); head != m.from && head != m.BaseTip {
		return nil // somebody else has committed, and the merge never began
	}
	in := m.in.hookless().with("submodule.recurse=false")
	// The reset would wipe whatever else a hook or the user has staged meanwhile.
	staged, err := stagedPaths(ctx, in)
	own := pathsOf(m.changes)
	slices.Sort(own)
	staged = slices.DeleteFunc(staged, func(path string) bool {
		_, merged := slices.BinarySearch(own, path)
		return merged
	})
	if err == nil && len(staged) > 0 {
		err = resetPaths(ctx, in, staged)
	}
	if err != nil {
		return m.stuck(err)
	}
	_ = in.run(ctx, "update-index", "-q", "--refresh") // a file that was only touched is no edit
	if in.run(ctx, "reset", "--quiet", "--merge", m.BaseTip) == nil {
		return nil
	}
	// A hook has rewritten some of those files, as a formatter does.
	kept, err := in.text(ctx, "stash", "create")
	if err == nil {
		err = in.withPaths(own).run(ctx, "update-index", "--remove", "-z", "--stdin")
	}
	if err == nil {
		err = in.run(ctx, "reset", "--quiet", "--merge", m.BaseTip)
	}
	if err != nil {
		return m.stuck(err)
	}
	return fmt.Errorf("the files that the hook has changed were put back; `git diff %s^2 %[1]s` shows its changes", kept)
}

func (m merge) stuck(err error) error {
	return fmt.Errorf("the merge could not be taken back (%w); see `git status` in %s", err, m.in.dir)
}
