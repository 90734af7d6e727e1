package e2e

import (
	"path/filepath"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// Each fixture was written by a release, with testdata/state/make.
func TestEveryReleasesStateOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/state/*.tar.gz")
	expect.Equal(t, "there are fixtures", len(fixtures) > 0, true)
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			m := newMachine(t)
			m.Mount("-t", "tmpfs", "tmpfs", "/srv")
			m.Run("tar", "-C", "/srv", "--no-same-owner", "-xzf", rig.Checkout()+"/e2e/"+fixture)
			m = m.With("MUSTER_HOME=", "HOME=/srv/home", "PATH=/srv/bin:/usr/bin:/bin").In("/srv/shop")
			listing := m.TryMuster("list", "--json")
			expect.Equal(t, "the rows", rig.Decode[rig.Listing](m, listing.Stdout).Rows()+listing.Stderr,
				"talking@local:stopped stopped@local:stopped given@local:stopped declared@local:stopped far@far:unknown")
			m.WantOffer("declared far:unreadable given:handed-off stopped:stopped-by-user talking")
			expect.Contains(t, listing.Stdout, `"title":"The talking one"`, `"issueId":"7"`, `"heldMessages":1`,
				`"midTurn":true`, `"handedOffTo":"bob"`, `"id":"lead"`, `"lastKnown":"working"`)
			expect.Contains(t, m.Muster("workspace", "list")+m.Muster("trust", "--show")+m.Muster("autostart", "status"),
				"/srv/shop", "These are trusted.on")
			run := rig.Decode[struct{ Runs []struct{ ID string } }](m, m.Muster("history", "--json")).Runs[0]
			expect.Contains(t, m.Muster("history", "patch", run.ID), "+proposed")

			talking := m.Find("talking")
			m.RecoverAll(2)
			expect.Contains(t, m.Shell(`tr '\0' ' ' < ~/starts/talking/1; tr '\0' ' ' < ~/starts/declared/1`),
				"--resume "+talking.ConversationID, "COLOUR=moss", "--again")
			rig.Await(t, "the held message is delivered", func() bool {
				return m.Try("grep", "-q", "a held message", "/srv/home/typed/talking").Status == 0
			})
			m.Muster("restore", "trashed")
			m.Muster("takeback", "given")
			for _, id := range []string{"talking", "stopped", "trashed", "given"} {
				expect.Equal(t, "the work of "+id, m.Run("cat", m.Find(id).WorktreePath+"/work.txt"), id)
			}
		})
	}
}
