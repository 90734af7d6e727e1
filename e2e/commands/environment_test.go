package commands

import (
	"fmt"
	"testing"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/e2e/rig"
)

// environments sums up `env list --json`.
func environments(m *rig.Machine) (all string) {
	for _, e := range rig.Decode[struct {
		Environments []struct {
			Slug, Source, Color string
			BoundProjectCount   int
		}
	}](m, m.Muster("env", "list", "--json")).Environments {
		all += fmt.Sprint(e)
	}
	return all
}

func TestEnvironmentsAreMadeBoundAndUnbound(t *testing.T) {
	m := newMachine(t)
	m = m.In(m.Home)
	const registered = "# mine\n[[environments]]\nslug = 'optics'\npath = '/gone'\n"
	rig.WriteFile(t, m.Home+"/.amico/environments.toml", registered)
	rig.WriteFile(t, m.Home+"/study/README.md", "mine")
	m.Muster("env", "create", "lab", "--name", "Optics!")
	m.Muster("env", "create", "study", "--project")
	expect.Contains(t, m.Shell("cd lab; git log --format=%s --name-only; ls; cd ../study; git status --short; cat README.md; ls ledger"),
		"Begin Optics!\n\nresearch-environment.toml", "insights", "minecampaigns")
	expect.Contains(t, rig.ReadFile(m.Home+"/.amico/environments.toml"), "# mine", "/gone")
	m.Refused("no slug can be made", "env", "create", "量子")
	m.Refused("inside", "env", "create", "study/inner")
	expect.Equal(t, "unbound", environments(m), "{optics workspace #d19a66 0}")

	const typed = "\xef\xbb\xbf# why\r\nname = \"Study\"\r\ncreated = 2026-01-02\r\nodd = 1\r\n"
	manifest := m.Home + "/study/research-project.toml"
	rig.WriteFile(t, manifest, typed)
	m.In(m.Home+"/study").Muster("env", "bind", "optics")
	expect.Equal(t, "the manifest", rig.ReadFile(manifest), typed+"\r\n[environment]\r\nslug = \"optics\"\r\n")
	m.Refused("--force", "env", "bind", "other", "--path", "study")
	m.Muster("workspace", "remove", "lab")
	expect.Equal(t, "through the registry", environments(m), "{optics resolved #d19a66 1}")
	expect.Contains(t, m.TryMuster("env", "bind", "other", "--path", "study", "--force").Stderr, `line 6: no environment "other" was found`)
	m.Muster("env", "unbind", "--path", "study")
	expect.Equal(t, "unbound again", environments(m)+rig.ReadFile(manifest), typed)
}

func TestFileActionsOverwriteNothing(t *testing.T) {
	m := newMachine(t)
	m.Shell("mkdir old; echo a > a; echo b > b; echo x | tee 'old/*' old/kept; git add -A; git commit -qm files; rm 'old/*'; " +
		"echo mine > old/kept")
	m.Serve()
	try := func(which action.Action[filetree.Request, action.None], path, name string) string {
		return refusal(m, which, filetree.Request{Path: m.Dir + path, Name: name})
	}
	expect.Contains(t, try(filetree.Rename, "/a", "b"), "b exists already")
	expect.Contains(t, try(filetree.NewFile, "", "a"), "a exists already")
	expect.Contains(t, try(filetree.NewFolder, "", "../out"), "cannot be a name")
	expect.Contains(t, try(filetree.Restore, "/old/kept", ""), "stays as it is")
	expect.Equal(t, "restoring, and a new folder", try(filetree.Restore, "/old/*", "")+try(filetree.NewFolder, "", "new"), "<nil><nil>")
	expect.Equal(t, "the files", m.Shell("cat a b 'old/*' old/kept; ls -d new"), "a\nb\nx\nmine\nnew")
}
