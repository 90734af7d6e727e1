package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
)

const heads, remotes = "refs/heads/", "refs/remotes/"

// Branches are a repository's branches, local and remote, as they were at one moment.
type Branches struct {
	repository string
	// tips and upstreams are by full name, such as refs/heads/main. aliases lead from origin/HEAD to the branch that it stands for.
	tips, upstreams, aliases map[string]string
	// renames are read only once they are needed, for that takes every branch's log.
	renames []logEntry
}

// ListBranches asks git once for all that the standings of a repository's branches depend on.
func ListBranches(ctx context.Context, repository string) (*Branches, error) {
	const format = "--format=%(refname) %(objectname) %(upstream) %(symref)"
	listing, err := git(ctx, repository, "for-each-ref", format, "refs/heads", "refs/remotes")
	return branchesIn(repository, listing), err
}

func branchesIn(repository, listing string) *Branches {
	b := &Branches{repository: repository, tips: map[string]string{}, upstreams: map[string]string{}, aliases: map[string]string{}}
	for line := range strings.Lines(listing) {
		// Not strings.Fields: a branch's name may hold a space that is not ASCII's.
		fields := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case len(fields) != 4:
		case fields[3] != "":
			b.aliases[fields[0]] = fields[3]
		default:
			b.tips[fields[0]] = fields[1]
			b.upstreams[fields[0]] = fields[2]
		}
	}
	return b
}

// Pair is a branch and its base, by name and by commit. Two equal pairs have the same standing.
type Pair struct {
	// Top is the builder's worktree.
	Repository, Top string
	Branch, Tip     string
	// Base is the local branch that the work lands on. Where only a remote has it yet, Unmade is true and BaseTip is the remote's.
	Base, BaseTip string
	Unmade        bool
	// Upstream is the base as a remote has it, by its full name. A pull request lands there first.
	Upstream, UpstreamTip string
	// Origin is where the builder began, and GivenTip where the branch that it was given stands now.
	Origin   builder.Origin
	GivenTip string
}

// NoBaseError says why Muster does not know where a builder's work belongs. The pair that comes with it has all but its base.
type NoBaseError struct{ Why string }

func (e *NoBaseError) Error() string { return e.Why + "; say where it lands with --into BRANCH" }

var errNoBranch = errors.New("it is on no branch; check one out in its worktree")

// Choice is what the user has said in place of the record.
type Choice struct {
	// Branch holds the work, and Into is its base.
	Branch, Into string
}

// PairOf returns a builder's branch and its base, as they are now.
func PairOf(ctx context.Context, b builder.Builder) (Pair, error) {
	return Choice{}.PairOf(ctx, b)
}

// PairOf is PairOf with the user's choices.
func (c Choice) PairOf(ctx context.Context, b builder.Builder) (Pair, error) {
	repository, err := RepositoryOf(b)
	if err != nil {
		return Pair{}, err
	}
	branches, err := ListBranches(ctx, repository)
	if err != nil {
		return Pair{}, err
	}
	if c.Branch != "" && branches.tips[heads+c.Branch] == "" {
		return Pair{}, fmt.Errorf("there is no branch %q; check --branch", c.Branch)
	}
	origin := OriginOf(ctx, repository, b)
	pair, err := branches.Pair(ctx, b.WorktreePath, cmp.Or(c.Branch, Branch(b.WorktreePath)), origin)
	switch {
	case errors.Is(err, errNoBranch):
		return pair, err
	case c.Into != "":
		return branches.into(pair, c.Into)
	case err != nil:
		return pair, err
	}
	// A name that still exists may be another branch's by now.
	if now := branches.renamed(ctx, heads+pair.Base, origin.At); len(now) > 0 && !slices.Contains(now, heads+pair.Base) {
		why := fmt.Sprintf("its base %s was renamed to %s, and another branch has the old name", pair.Base, ShortRef(now[0]))
		return pair.on(branches, ""), &NoBaseError{Why: why}
	}
	return pair, nil
}

// RepositoryOf returns the main worktree of a builder's repository.
func RepositoryOf(b builder.Builder) (string, error) {
	location, inRepository := Locate(b.WorktreePath)
	if !inRepository || location.Top != b.WorktreePath {
		return "", fmt.Errorf("%s is not a git worktree", b.WorktreePath)
	}
	// A submodule's worktree, or one with a separate git folder, does not lead to the main one, where the base may be checked out.
	if main, found := Locate(b.Workspace); found && SameRepository(main.Top, location.Top) {
		location = main
	}
	return location.Repository, nil
}

// OriginOf returns where a builder began: as recorded, or else as git's logs prove it.
func OriginOf(ctx context.Context, repository string, b builder.Builder) builder.Origin {
	origin := b.Origin
	given := cmp.Or(b.Origin.Branch, b.Branch)
	if origin.Ref == "" && origin.Commit == "" && given != "" {
		origin = loggedOrigin(ctx, repository, given)
	}
	origin.Branch = given
	return origin
}

// Pair finds the base of a worktree's branch: the one that its builder began on, under the name that it has now.
func (b *Branches) Pair(ctx context.Context, top, branch string, origin builder.Origin) (Pair, error) {
	pair := Pair{Repository: b.repository, Top: top, Branch: branch, Tip: b.tips[heads+branch], Origin: origin}
	pair.GivenTip = b.tips[heads+origin.Branch]
	base, err := b.baseOf(ctx, origin)
	if err == nil && branchName(base) == branch {
		err = &NoBaseError{Why: "it is on " + branch + ", which is its base"}
	}
	if err == nil {
		pair = pair.on(b, base)
	}
	if pair.Tip == "" {
		return pair, errNoBranch
	}
	return pair, err
}

// baseOf returns the full name of a base: a local branch, or a remote one that has no local twin.
func (b *Branches) baseOf(ctx context.Context, origin builder.Origin) (string, error) {
	if origin.Ref == "" {
		if origin.Holds == builder.HoldsBase {
			return "", &NoBaseError{Why: "it began at a tag or a commit, not on a branch"}
		}
		return "", &NoBaseError{Why: "nothing records which branch it began on"}
	}
	ref := b.find(origin.Ref)
	if ref == "" {
		now := b.renamed(ctx, origin.Ref, origin.At)
		if len(now) != 1 {
			return "", &NoBaseError{Why: "it began at " + ShortRef(origin.Ref) + ", which is not a branch here"}
		}
		ref = now[0]
	}
	if strings.HasPrefix(ref, heads) {
		return ref, nil
	}
	twin := heads + branchName(ref)
	if b.tips[twin] == "" {
		if now := b.renamed(ctx, twin, origin.At); len(now) == 1 {
			return now[0], nil
		}
		return ref, nil
	}
	if follows := b.upstreams[twin]; follows != ref && b.tips[follows] != "" {
		return "", &NoBaseError{
			Why: fmt.Sprintf("it began on %s, but your %s follows %s", ShortRef(ref), ShortRef(twin), ShortRef(follows)),
		}
	}
	return twin, nil
}

// find returns the full name of the branch that a name stands for, or "".
func (b *Branches) find(name string) string {
	for _, ref := range []string{name, heads + name, remotes + name, b.aliases[remotes+name], b.aliases[remotes+name+"/HEAD"]} {
		if b.tips[ref] != "" {
			return ref
		}
	}
	return b.remoteTwin(name)
}

// remoteTwin returns origin's branch of a name, or else that of the only remote which has one.
func (b *Branches) remoteTwin(name string) string {
	var twins []string
	for ref := range b.tips {
		if strings.HasPrefix(ref, remotes) && branchName(ref) == name {
			twins = append(twins, ref)
		}
	}
	switch origins := remotes + "origin/" + name; {
	case slices.Contains(twins, origins):
		return origins
	case len(twins) == 1:
		return twins[0]
	}
	return ""
}

// renamed returns the present names of the branches that have given up a name since a time. A branch takes its log along.
func (b *Branches) renamed(ctx context.Context, name string, since time.Time) (now []string) {
	if b.renames == nil {
		b.renames = []logEntry{}
		b.renames = append(b.renames,
			reflog(ctx, b.repository, "--grep-reflog=: renamed refs/", "--glob=refs/heads", "--glob=refs/remotes")...)
	}
	for _, entry := range b.renames {
		kind, names, _ := strings.Cut(entry.subject, ": renamed ")
		old, _, _ := strings.Cut(names, " to ")
		matches := (kind == "Branch" || kind == "remote") && (old == name || ShortRef(old) == name)
		if matches && entry.at.Unix() >= since.Unix() && b.tips[entry.ref] != "" && !slices.Contains(now, entry.ref) {
			now = append(now, entry.ref)
		}
	}
	return now
}

// on returns the pair with another base, given by its full name. With "" it has none.
func (p Pair) on(b *Branches, base string) Pair {
	p.Base = branchName(base)
	p.BaseTip = b.tips[base]
	p.Unmade = strings.HasPrefix(base, remotes)
	switch follows := b.upstreams[base]; {
	case p.Unmade, base == "":
		p.Upstream = base
	case !strings.HasPrefix(follows, remotes) || b.tips[follows] == "":
		p.Upstream = b.remoteTwin(p.Base)
		if began := b.find(p.Origin.Ref); strings.HasPrefix(began, remotes) && branchName(began) == p.Base {
			p.Upstream = began
		}
	case branchName(follows) == p.Base:
		p.Upstream = follows
	default:
		// A branch that was made from origin/main follows that, also once it is pushed under its own name.
		p.Upstream = cmp.Or(b.remoteTwin(p.Base), follows)
	}
	p.UpstreamTip = b.tips[p.Upstream]
	return p
}

// into returns the pair with the base that the user has named.
func (b *Branches) into(pair Pair, name string) (Pair, error) {
	ref := b.find(name)
	if twin := heads + branchName(ref); b.tips[twin] != "" {
		ref = twin
	}
	switch {
	case ref == "":
		return pair, fmt.Errorf("there is no branch %q, here or on a remote; check --into", name)
	case branchName(ref) == pair.Branch:
		return pair, fmt.Errorf("%s is its own branch; name another with --into", pair.Branch)
	}
	return pair.on(b, ref), nil
}

// AsOrigin returns the pair's origin with its present base.
func (p Pair) AsOrigin() builder.Origin {
	origin := p.Origin
	origin.Ref = heads + p.Base
	if p.Unmade {
		origin.Ref = p.Upstream
	}
	return origin
}

// Names returns the names that work can land on: the local branches, and those that only a remote has.
func (b *Branches) Names() []string {
	var names []string
	for ref := range b.tips {
		names = append(names, branchName(ref))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Files returns those that change when a branch of the pair moves. They are only watched: git says what they hold.
func (p Pair) Files() []string {
	common, err := CommonDir(p.Repository)
	if err != nil {
		return nil
	}
	var files []string
	for _, name := range []string{
		heads + p.Branch, heads + cmp.Or(p.Base, branchName(p.Origin.Ref)), heads + p.Origin.Branch,
		cmp.Or(p.Upstream, "HEAD"), "packed-refs", "reftable/tables.list",
	} {
		files = append(files, filepath.Join(common, name))
	}
	return slices.Compact(files)
}
