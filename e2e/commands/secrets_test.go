package commands

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAnIgnoredFileDoesNotTravelBecauseABranchHasLetItIn(t *testing.T) {
	expect.Thorough(t)
	alice, bob, _ := rig.NewTeam(t)
	rig.Share(alice, bob, `echo /.env >> .gitignore; echo 'copy = [".env"]' > .muster.toml`)
	alice.Shell("echo KEY=hers > .env")
	there := alice.In(alice.SpawnClaude("fix").WorktreePath)
	there.Shell(": > .gitignore")
	alice.Refused(".env would travel", "handoff", "fix", "--to", "bob")
	there.Shell("git add .env; git commit -qm Everything")
	alice.Refused(".env would travel", "handoff", "fix", "--to", "bob")
}

func TestADryRunShowsTheCommitsThatOnlyAnotherRemoteHas(t *testing.T) {
	expect.Thorough(t)
	alice, _, _ := rig.NewTeam(t)
	alice.Shell(`git init -q --bare ../private.git; git remote add private ../private.git
		git commit -q --allow-empty -m 'Not for the team'; git push -q private main`)
	alice.SpawnClaude("fix")
	expect.Contains(t, alice.Muster("handoff", "fix", "--to", "bob", "--dry-run"), "through origin", "1 unpushed commit",
		"Not for the team")
}

func TestSecretsInsideArgumentsAreStoredNowhereAndComeBack(t *testing.T) {
	expect.Thorough(t)
	alice, _, remote := rig.NewTeam(t)
	alice.Shell("echo 'export GITHUB_TOKEN=known-at-login-1' >> ~/.profile")
	secrets := []string{"known-at-login-1", "in-a-header-27182", "in-a-script-16180", "in-a-goal-14142"}
	known := alice.With("GITHUB_TOKEN="+secrets[0]).TryMuster("spawn", "--id", "known", "--",
		"worker", "--config", `{"env":{"GITHUB_TOKEN":"`+secrets[0]+`"}}`)
	expect.Equal(t, "the warning for one that the login has", known.Stderr, "")
	asks := alice.TryMuster("spawn", "--id", "asks", "--", "worker", "--header", "Authorization: Bearer "+secrets[1],
		"-c", "PGPASSWORD="+secrets[2]+" psql")
	expect.Contains(t, asks.Stderr, "it needs AUTHORIZATION exported", "it needs PGPASSWORD exported")
	expect.Contains(t, alice.TryMuster("doctor").Stdout, "needs AUTHORIZATION and PGPASSWORD")
	alice.TryMuster("run", "--agent", "claude", "--mode", "read-only", "call it with api_key="+secrets[3])
	first := alice.AwaitStarts("asks", 1)

	alice.Restart()
	results := alice.Apply()
	expect.Equal(t, "the one that the login serves", results["known"].Error, "")
	expect.Contains(t, results["asks"].Error, "export AUTHORIZATION")
	alice.Shell("echo 'export AUTHORIZATION=" + secrets[1] + " PGPASSWORD=" + secrets[2] + "' >> ~/.profile")
	alice.RecoverAll(1)
	expect.Equal(t, "its command", strings.Join(alice.AwaitStarts("asks", 2).Args, "|"), strings.Join(first.Args, "|"))

	alice.Muster("stop", "asks")
	alice.Muster("handoff", "asks", "--to", "bob")
	expect.Lacks(t, "the remote", alice.Pushed(remote), append(secrets, "psql")...)
	for _, secret := range secrets {
		expect.Equal(t, "files with "+secret, alice.Try("grep", "-rl", secret, alice.MusterHome, alice.Dir).Stdout, "")
	}
}
