package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// project is a clone with a remote, and at most one builder. Its remote has main, and develop with one commit more.
type project struct {
	t          *testing.T
	root, main string
	builder    builder.Builder
}

// projectTools are for the tests' scripts: `add NAME` commits a file, and `theirs BRANCH NAME` has a teammate push one.
const projectTools = `set -e
add() { echo "${2:-$1}" > "$1"; git add -f "$1"; git commit -qm "$1"; }
theirs() { (cd "$ROOT/theirs"; git switch -q "$1"; add "$2"; git push -q origin "$1"); git fetch -q; }
hook() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\n%s\n' "$2" > "$1"; chmod +x "$1"; }
`

func newProject(t *testing.T) *project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const settings = "[user]\nname = T\nemail = t@example.invalid\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n"
	if err := os.WriteFile(root+"/.gitconfig", []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": root, "ROOT": root, "SHELL": "/bin/sh", "GIT_CONFIG_GLOBAL": root + "/.gitconfig", "GIT_CONFIG_NOSYSTEM": "1",
	} {
		t.Setenv(name, value)
	}
	p := &project{t: t, root: root, main: root + "/main"}
	p.shell(root, `git init -q --bare remote; git init -q theirs; cd theirs; git remote add origin ../remote
		echo '*.ignored' > .gitignore; echo other > other; git add .; add README
		git switch -qc develop; add unreleased; git push -q origin main develop; git clone -q ../remote ../main`)
	return p
}

func (p *project) shell(dir, script string) string {
	p.t.Helper()
	cmd := exec.Command("sh", "-c", projectTools+script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// run runs a script in the user's checkout. In it, `cd ../a` leads to the builder's worktree.
func (p *project) run(script string) string {
	p.t.Helper()
	return p.shell(p.main, script)
}

func (p *project) spawn(wish Wish) Worktree {
	p.t.Helper()
	wish.From, _ = Locate(p.main)
	wish.ID, wish.Path = "a", p.root+"/a"
	at := time.Now()
	made, err := Plan(p.t.Context(), wish)
	if err != nil {
		p.t.Fatal(err)
	}
	if made.NewBranch {
		p.run("git worktree add -q --no-track -b " + made.Branch + " ../a " + made.Base)
	} else {
		p.run("git worktree add -q ../a " + made.Branch)
	}
	p.builder = builder.Builder{Workspace: p.main, WorktreePath: made.Path, Branch: made.Branch, Origin: made.Began(at)}
	return made
}

// summary words the builder's standing and the files of its diff.
func (p *project) summary() string {
	p.t.Helper()
	pair, _ := PairOf(p.t.Context(), p.builder)
	standing, _ := pair.Standing(p.t.Context())
	words := standing.Words()
	if standing.Foreign > 0 {
		words = append(words, builder.Count(standing.Foreign, "foreign commit"))
	}
	patch, _, err := pair.Diff(p.t.Context(), DiffOptions{})
	if err != nil {
		p.t.Fatal(err)
	}
	var files []string
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "diff --git ") {
			files = append(files, strings.TrimPrefix(strings.Fields(line)[3], "b/"))
		}
	}
	return standing.Base + ": " + strings.Join(words, ", ") + " [" + strings.Join(files, " ") + "]"
}

// state sums up all that a refused merge must leave alone, and an undo must bring back.
func (p *project) state() string {
	p.t.Helper()
	return p.run(`git for-each-ref; git worktree list; git config --local --list; cat *.ignored 2>/dev/null || true
		if [ "$(git rev-parse --is-bare-repository)" = false ]; then git status --ignored; git diff; git diff --cached; fi
		ls "$(git rev-parse --git-dir)" | grep -e MERGE_HEAD -e SQUASH -e muster || true`)
}

func (p *project) merge(options MergeOptions) (Landing, error) {
	p.t.Helper()
	pair, err := PairOf(p.t.Context(), p.builder)
	if err != nil {
		return Landing{}, err
	}
	options.Message = "Landed"
	landing, _, err := pair.Merge(p.t.Context(), options)
	return landing, err
}

func (p *project) want(what, got, want string) {
	p.t.Helper()
	if got != want {
		p.t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func (p *project) wantError(err error, words string) {
	p.t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		p.t.Errorf("got the error %v, want one with %q", err, words)
	}
}
