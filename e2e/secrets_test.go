package e2e

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAHandoffPushesOnlyItsAllowList(t *testing.T) {
	alice, bob, remote := rig.NewTeam(t)
	hers := alice.UseRealAgents()
	rig.Share(alice, bob, "printf '/.env\n/private/\n' >> .gitignore")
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
	expect.Contains(t, shown, "Note:\n  the key is [secret]", "You said:", "and the aardvark", "The agent said:\n  The mock has answered.",
		"+work")
	expect.Lacks(t, "the dry run", shown, secrets...)
	expect.Lacks(t, "the remote after a dry run", alice.Pushed(remote), "aardvark")

	alice.Muster(handoff...)
	expect.Contains(t, alice.Pushed(remote), "aardvark")
	expect.Lacks(t, "the remote", alice.Pushed(remote), secrets...)
	alice.Muster("takeback", "a")
	expect.Lacks(t, "the remote after a take-back", alice.Pushed(remote), "aardvark")
}
