package e2e

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

// pushed returns every object that the remote's refs reach.
func pushed(m *rig.Machine, remote string) string {
	m.T.Helper()
	return m.In(remote).Shell("git rev-list --objects --all | cut -d' ' -f1 | git cat-file --batch")
}

func lacks(t testing.TB, what, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("%s has %q", what, word)
		}
	}
}

func TestAHandoffPushesOnlyItsAllowList(t *testing.T) {
	alice, bob, remote := newTeam(t)
	hers := alice.UseRealAgents()
	share(alice, bob, "printf '/.env\n/private/\n' >> .gitignore")
	top := alice.With("DEPLOY_TOKEN=only-in-her-terminal").Spawn("a", "--agent", "claude",
		"--prompt", "log in with password=swordfish9").WorktreePath
	awaitAnswer(alice, hers, "a", "log in with")
	alice.In(top).Shell(
		`printf 'DB="plainword of hers"\r\nHOST=db.internal.example\n' > .env; mkdir private; ` +
			`echo correcthorse > private/key; echo work > notes`,
	)
	secrets := []string{
		"only-in-her-terminal", "swordfish9", "plainword of hers", "db.internal.example", "correcthorse",
		"ghp_0123456789abcdefghijABCDEFGHIJ012345",
	}
	alice.Muster("send", "a", "remember "+strings.Join(secrets, " and ")+" and the aardvark")
	awaitAnswer(alice, hers, "a", "aardvark")
	alice.Muster("stop", "a")

	handoff := []string{"handoff", "a", "--to", "bob", "--with-conversation", "the key is correcthorse"}
	shown := alice.Muster(append(handoff, "--patch")...)
	contains(t, shown, "Note:\n  the key is [secret]", "You said:", "and the aardvark", "The agent said:\n  The mock has answered.",
		"+work")
	lacks(t, "the dry run", shown, secrets...)
	lacks(t, "the remote after a dry run", pushed(alice, remote), "aardvark")

	alice.Muster(handoff...)
	contains(t, pushed(alice, remote), "aardvark")
	lacks(t, "the remote", pushed(alice, remote), secrets...)
	alice.Muster("takeback", "a")
	lacks(t, "the remote after a take-back", pushed(alice, remote), "aardvark")
}

func TestAnIgnoredFileDoesNotTravelBecauseABranchHasLetItIn(t *testing.T) {
	alice, bob, _ := newTeam(t)
	share(alice, bob, `echo /.env >> .gitignore; echo 'copy = [".env"]' > .muster.toml`)
	alice.Shell("echo KEY=hers > .env")
	there := alice.In(alice.SpawnClaude("fix").WorktreePath)
	there.Shell(": > .gitignore")
	alice.Refused(".env would travel", "handoff", "fix", "--to", "bob")
	there.Shell("git add .env; git commit -qm Everything")
	alice.Refused(".env would travel", "handoff", "fix", "--to", "bob")
}

func TestADryRunShowsTheCommitsThatOnlyAnotherRemoteHas(t *testing.T) {
	alice, _, _ := newTeam(t)
	alice.Shell(`git init -q --bare ../private.git; git remote add private ../private.git
		git commit -q --allow-empty -m 'Not for the team'; git push -q private main`)
	alice.SpawnClaude("fix")
	contains(t, alice.Muster("handoff", "fix", "--to", "bob", "--dry-run"), "through origin", "1 unpushed commit", "Not for the team")
}

func TestSecretsInsideArgumentsAreStoredNowhereAndComeBack(t *testing.T) {
	alice, _, remote := newTeam(t)
	alice.Shell("echo 'export GITHUB_TOKEN=known-at-login-1' >> ~/.profile")
	secrets := []string{"known-at-login-1", "in-a-header-27182", "in-a-script-16180", "in-a-goal-14142"}
	known := alice.With("GITHUB_TOKEN="+secrets[0]).TryMuster("spawn", "--id", "known", "--",
		"worker", "--config", `{"env":{"GITHUB_TOKEN":"`+secrets[0]+`"}}`)
	equal(t, "the warning for one that the login has", known.Stderr, "")
	asks := alice.TryMuster("spawn", "--id", "asks", "--", "worker", "--header", "Authorization: Bearer "+secrets[1],
		"-c", "PGPASSWORD="+secrets[2]+" psql")
	contains(t, asks.Stderr, "it needs AUTHORIZATION exported", "it needs PGPASSWORD exported")
	contains(t, alice.TryMuster("doctor").Stdout, "needs AUTHORIZATION and PGPASSWORD")
	alice.TryMuster("run", "--agent", "claude", "--mode", "read-only", "call it with api_key="+secrets[3])
	first := alice.AwaitStarts("asks", 1)

	alice.Restart()
	results := alice.Apply()
	equal(t, "the one that the login serves", results["known"].Error, "")
	contains(t, results["asks"].Error, "export AUTHORIZATION")
	alice.Shell("echo 'export AUTHORIZATION=" + secrets[1] + " PGPASSWORD=" + secrets[2] + "' >> ~/.profile")
	alice.RecoverAll(1)
	equal(t, "its command", strings.Join(alice.AwaitStarts("asks", 2).Args, "|"), strings.Join(first.Args, "|"))

	alice.Muster("stop", "asks")
	alice.Muster("handoff", "asks", "--to", "bob")
	lacks(t, "the remote", pushed(alice, remote), append(secrets, "psql")...)
	for _, secret := range secrets {
		equal(t, "files with "+secret, alice.Try("grep", "-rl", secret, alice.MusterHome, alice.Dir).Stdout, "")
	}
}
