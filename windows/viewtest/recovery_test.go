package viewtest

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
)

func TestTheRecoveryWindowOffersLaunchAtLoginAndEachBuildersNextStep(t *testing.T) {
	now := time.Now()
	snapshot := shop(
		builder.Builder{ID: "fix", Status: builder.Stopped, NeedsFresh: true},
		builder.Builder{ID: "guess", Status: builder.Stopped, MustChoose: true, Notice: "its conversation is a guess",
			Conversations: []builder.Conversation{{ID: "one", Updated: now}, {ID: "two", Opening: "Read", Updated: now}}},
	)
	snapshot.OfferAutostart = true
	u := open(t, newMachine(snapshot), role.RecoverWindow)
	u.sees("2 builders stopped")
	u.click("Launch at Login")
	u.asks("set-autostart", `{"enabled":true}`)
	u.click("Start Fresh")
	u.asks("recover", `{"builders":[`+fixRequest+`],"includeStale":true,"fresh":true}`)

	u.click("Choose…")
	u.sees("Which conversation was guess in?")
	u.click("Read · just now · …two")
	u.click("Recover")
	u.asks("recover", `{"builders":[{"workspace":"/shop","id":"guess"}],"includeStale":true,"conversation":"two"}`)
}
