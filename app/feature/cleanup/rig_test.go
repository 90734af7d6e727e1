//go:build linux

package cleanup_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/e2e/rig"
)

// The filter "strip" loses lines on their way into git, as a notebook's does. "turn" loses nothing, as git-crypt's.
const gitConfig = `[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
[filter "strip"]
clean = sed /^output/d
[filter "turn"]
clean = tr a-z n-za-m
smudge = tr a-z n-za-m
`

const makeRepositories = `git init -q library; (cd library; echo library > lib.txt; git add .; git commit -qm Library)
git init -q $INIT shop; cd shop
mkdir web; echo readme > README.md; echo page > web/index.html; echo cell > book.nb; echo secret > key.turn; echo line > dos.bat
ln -s README.md link
printf '*.ignored\nbuild/\n' > .gitignore
printf '*.nb filter=strip\n*.turn filter=turn\n*.bat eol=crlf\n' > .gitattributes
git submodule -q add "$PWD/../library" library; git add . 2>/dev/null; git commit -qm Begin`

// scene is a Muster in this process, with a repository in which builders are made that never ran.
type scene struct {
	t                *testing.T
	app              *app.App
	root, repository string
}

func newScene(t *testing.T, variables ...string) scene {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	rig.Must(t, err)
	for _, variable := range append([]string{"HOME=" + root, "MUSTER_HOME=" + root + "/muster", "SHELL=/bin/sh", "GIT_EDITOR=true"},
		variables...) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	rig.WriteFile(t, root+"/.gitconfig", gitConfig)
	s := scene{t: t, root: root, repository: root + "/shop"}
	s.app, err = app.Open()
	rig.Must(t, err)
	s.shell(root, makeRepositories)
	return s
}

func try(dir, script string) (string, error) {
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PWD="+dir)
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (s scene) shell(dir, script string) string {
	s.t.Helper()
	output, err := try(dir, script)
	if err != nil {
		s.t.Fatalf("%s\n%v: %s", script, err, output)
	}
	return output
}

// add makes a stopped builder, whose submodule is not checked out.
func (s scene) add(id string) (ref builder.Ref, top string) {
	s.t.Helper()
	top = filepath.Join(s.app.Paths.Worktrees(), "shop", id)
	s.shell(s.repository, "git worktree add -q -b muster/"+id+" "+top)
	record := store.Record{
		Entry: store.Entry{
			Key: store.NewKey(), ID: id, Workspace: s.repository, Top: top,
			Worktree: &git.Worktree{Repository: s.repository, Path: top, Branch: "muster/" + id},
		},
		Role: builder.RoleBuilder, Intent: store.Stopped, Dir: top, Agent: agent.Spec{Program: []string{"true"}},
	}
	rig.Must(s.t, s.app.Store.Put(s.t.Context(), record))
	return record.Ref(), top
}

func (s scene) cleanUp(ref builder.Ref) source.Cleanup {
	s.t.Helper()
	result, err := cleanup.Cleanup.Do(s.t.Context(), s.app, cleanup.Request{Ref: ref})
	rig.Must(s.t, err)
	return result
}

func (s scene) purge(request cleanup.PurgeRequest) (cleanup.Entry, error) {
	return cleanup.Purge.Do(s.t.Context(), s.app, request)
}

func (s scene) restore(ref builder.Ref) error {
	_, err := cleanup.Restore.Do(s.t.Context(), s.app, cleanup.RestoreRequest{Choice: cleanup.Choice{Ref: ref}})
	return err
}
