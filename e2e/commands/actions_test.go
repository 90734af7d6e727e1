package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/e2e/rig"
)

// These are the actions that only the tray and the windows ask for.

// do asks a served machine for an action that must succeed.
func do[Request, Result any](m *rig.Machine, which action.Action[Request, Result], request Request) Result {
	m.T.Helper()
	result, err := which.Do(m.T.Context(), m.Door(), request)
	rig.Must(m.T, err)
	return result
}

// refusal returns the cause for which a served machine refuses an action.
func refusal[Request, Result any](m *rig.Machine, which action.Action[Request, Result], request Request) string {
	_, err := which.Do(m.T.Context(), m.Door(), request)
	return fmt.Sprint(err)
}

func TestABuilderIsOpenedInTheUsersPrograms(t *testing.T) {
	m := newMachine(t)
	terminal, editor, opener := m.Record("my-terminal", ""), m.Record("my-editor", ""), m.Record("xdg-open", "")
	m.Configure("terminal = 'my-terminal -e'\neditor = 'my-editor --wait'")
	rig.WriteFile(t, m.Dir+"/.muster.toml", "dev = 'sleep 1000'")
	m.Muster("trust")
	top := m.Spawn("a", "--issue", "7", "--", "worker").WorktreePath
	m.Serve()
	ref := builder.Ref{Workspace: m.Dir, ID: "a"}

	do(m, lifecycle.OpenTerminal, ref)
	terminal("attach-session")
	expect.Contains(t, refusal(m, lifecycle.OpenDevTerminal, ref), "has no dev server running")
	m.Muster("dev", "start", "a")
	dev := do(m, lifecycle.Attach, lifecycle.AttachRequest{Ref: ref, Dev: true})
	do(m, lifecycle.OpenDevTerminal, ref)
	terminal(strings.Join(dev.Argv, " "))
	do(m, inspect.OpenShell, workspace.Folder{Path: m.Dir + "/web"})
	terminal(m.Dir + "/web")

	open := func(target inspect.Target) inspect.OpenRequest { return inspect.OpenRequest{Ref: ref, Target: target} }
	expect.Contains(t, refusal(m, inspect.Open, open(inspect.Spec)), "has no spec yet")
	expect.Contains(t, refusal(m, inspect.Open, open("window")), "cannot be opened")
	rig.WriteFile(t, top+"/codev/specs/0007-own.md", "")
	rig.WriteFile(t, top+"/PLAN.md", "")
	paths := map[inspect.Target]string{inspect.Spec: "/codev/specs/0007-own.md", inspect.Plan: "/PLAN.md", inspect.Editor: ""}
	for target, path := range paths {
		do(m, inspect.Open, open(target))
		editor("--wait " + top + path + "\n")
	}
	do(m, inspect.Open, open(inspect.Folder))
	opener(top + "\n")

	// A file is never handed to the desktop, which might run it.
	do(m, filetree.Reveal, filetree.Request{Path: m.Dir + "/web/index.html"})
	opener(m.Dir + "/web\n")
	do(m, filetree.Edit, filetree.Request{Path: m.Dir + "/README.md"})
	editor(m.Dir + "/README.md")
	do(m, filetree.Delete, filetree.Request{Path: m.Dir + "/README.md"})
	expect.Equal(t, "the desktop's trash", rig.ReadFile(m.Home+"/.local/share/Trash/files/README.md"), "# shop\n")
}

func TestSettingsAreSavedWholeOrNotAtAll(t *testing.T) {
	m := newMachine(t)
	const mine = "# Mine.\nstall_after = '5m' # long builds\n"
	m.Configure(mine)
	m.Serve()
	change := func(values map[string]string) settings.Changes { return settings.Changes{Values: values} }
	expect.Contains(t, refusal(m, settings.Set, change(map[string]string{"stall_after": "90s", "agent": "nobody"})), "not a known agent")
	expect.Equal(t, "the file after a refusal", rig.ReadFile(m.MusterHome+"/config.toml"), mine)
	do(m, settings.Set, change(map[string]string{"stall_after": "90s"}))
	expect.Equal(t, "the file", rig.ReadFile(m.MusterHome+"/config.toml"), "# Mine.\nstall_after = \"90s\" # long builds\n")
	expect.Contains(t, fmt.Sprint(do(m, settings.Get, action.None{})), "1m30s")
}

func TestLaunchAtLoginAndTheServiceAreSwitched(t *testing.T) {
	m := newMachine(t)
	entry := m.Home + "/.config/autostart/muster.desktop"
	m.Muster("autostart", "on")
	expect.Contains(t, rig.ReadFile(entry), rig.Binary("muster"), "--login")
	m.Muster("autostart", "off")
	expect.Equal(t, "launch at login", m.Muster("autostart", "status"), "off")

	systemctl := m.Record("systemctl", "")
	m.Record("loginctl", "")
	unit := m.Home + "/.config/systemd/user/muster.service"
	m.Muster("service", "on")
	systemctl("--user enable muster.service")
	expect.Contains(t, rig.ReadFile(unit), " serve", "KillMode=process")
	m.Muster("service", "off")
	expect.Equal(t, "the unit afterwards", rig.Exists(unit), false)
	m.Record("systemctl", "echo no bus >&2; exit 1")
	m.Refused("no bus", "service", "on")
}

func TestAFinishIsPlannedWithoutAChange(t *testing.T) {
	m := newMachine(t)
	m.SpawnWithCommit("a", "one", "1")
	m.Shell("git branch release")
	m.Serve()
	before := m.Shell("git for-each-ref")
	plan := do(m, finish.Plan, builder.Ref{Workspace: m.Dir, ID: "a"})
	expect.Equal(t, "the plan", fmt.Sprint(plan.Base, plan.Branches, plan.Targets), "main[muster/a] [main release]")
	expect.Equal(t, "the refs", m.Shell("git for-each-ref"), before)

	m.Shell("git checkout -q release; git branch -D main")
	plan = do(m, finish.Plan, builder.Ref{Workspace: m.Dir, ID: "a"})
	expect.Equal(t, "its base once that has gone", plan.Base, "")
	expect.Contains(t, plan.NoBase, "main")
}

func TestTeammatesAreListedAndAHandoffsIssueIsOpened(t *testing.T) {
	alice, bob, _ := rig.NewTeam(t)
	alice.SpawnClaude("fix", "--issue", "42")
	alice.Muster("handoff", "fix", "--to", "bob")
	rig.WriteFile(t, alice.Dir+"/.muster.toml", `team = ["@Carol", "bob", "alice"]`)
	alice.Serve()
	here := workspace.Folder{Path: alice.Dir}
	expect.Equal(t, "her teammates", fmt.Sprint(do(alice, handoff.ListPeople, here).Names), "[bob carol]")
	alice.Configure("")
	alice.Record("gh", "echo Alice-On-The-Forge")
	expect.Equal(t, "the guess at her name", do(alice, handoff.ListPeople, here).Suggested, "alice-on-the-forge")

	bob.Record("gh", "echo https://forge.invalid/shop/issues/$3")
	opener := bob.Record("xdg-open", "")
	bob.Serve()
	bob.Stream("").AwaitText(`"from":"alice"`)
	do(bob, handoff.OpenIssue, handoff.Choice{Ref: builder.Ref{Workspace: bob.Dir, ID: "fix"}})
	opener("https://forge.invalid/shop/issues/42")
}

func TestOneRequestReachesBuildersOnSeveralMachines(t *testing.T) {
	m := newMachine(t)
	terminal := m.Record("my-terminal", "")
	m.Configure("terminal = 'my-terminal'")
	box := m.With("MUSTER_HOME=" + m.Root + "/box").In(m.Repository("far"))
	m.SpawnWithCommit("near", "one", "1")
	box.SpawnWithCommit("far", "two", "2")
	m.Muster("machine", "add", "box", "--", "env", "MUSTER_HOME="+m.Root+"/box", "muster")
	m.Signal("KILL", m.Find("near").PID, box.Find("far").PID)
	m.Serve()
	m.AwaitRows("near@local:stopped far@box:stopped")
	near, far := builder.Ref{Workspace: m.Dir, ID: "near"}, builder.Ref{Machine: "box", Workspace: box.Dir, ID: "far"}
	nowhere := builder.Ref{Machine: "moon", Workspace: "/shop", ID: "lost"}

	var states []string
	for _, result := range do(m, recovery.Recover, recovery.Request{Builders: []builder.Ref{far, nowhere, near}}).Results {
		states = append(states, result.ID+" "+string(result.State))
	}
	expect.Equal(t, "the revives", strings.Join(states, ", "), "far recovered, lost failed, near recovered")
	expect.Contains(t, refusal(m, recovery.Recover, recovery.Request{Builders: []builder.Ref{far, near}, Conversation: "c"}),
		"one builder at a time")
	do(m, recovery.Cancel, action.None{})

	do(m, lifecycle.OpenTerminal, far)
	terminal("MUSTER_HOME=" + m.Root + "/box")
	do(m, inspect.OpenShell.On("box"), workspace.Folder{Path: box.Dir})
	expect.Contains(t, refusal(m, inspect.OpenShell.On("box"), workspace.Folder{Path: "/no/such"}), "/no/such")

	box.Shell("git merge -q muster/far")
	swept := do(m, finish.CleanupMerged, finish.Batch{Builders: []builder.Ref{near, far}})
	expect.Equal(t, "what is swept", fmt.Sprint(len(swept.Cleaned), swept.Kept), "1 [near stays: it is not merged]")
	expect.Equal(t, "the one that is cleaned up", swept.Cleaned[0].Ref, far)
}
