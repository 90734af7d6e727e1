package pi

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/expect"
)

func TestAWorktreeInheritsOnlyTrustThatTheUserHasGiven(t *testing.T) {
	for decisions, want := range map[string]bool{
		`{}`:                                   false,
		`{"/code/shop": true}`:                 true,
		`{"/code": true, "/code/shop": null}`:  true,
		`{"/code": true, "/code/shop": false}`: false,
		`{"/code/shop": true, "/data": false}`: false,
	} {
		home := t.TempDir()
		if err := os.WriteFile(filepath.Join(home, "trust.json"), []byte(decisions), 0o600); err != nil {
			t.Fatal(err)
		}
		launch := agent.Launch{Place: agent.Place{Dir: "/data/worktree", Workspace: "/code/shop", Home: home}}
		expect.Equal(t, decisions, inheritsTrust(launch), want)
	}
}
