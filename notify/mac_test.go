package notify

import (
	"testing"

	"github.com/muster-app/muster/platform"
)

func TestOnAMacTheOfferHasOneButtonAndAClickViews(t *testing.T) {
	done := make(chan string)
	does := func(what string) func() { return func() { done <- what } }
	offer := Notice{Clicked: does("view"), Buttons: []Button{
		{Key: "dismiss"}, {Key: "recover-all", Pressed: does("recover")}, {Key: "view", Pressed: does("view")},
	}}.withOneButton()
	if len(offer.Buttons) != 1 {
		t.Fatalf("its buttons: %+v", offer.Buttons)
	}
	for key, want := range map[string]string{offer.Buttons[0].Key: "recover", bodyKey: "view"} {
		if !press(offer.choices(), key) || <-done != want {
			t.Errorf("%s does not %s", key, want)
		}
	}
	if closer := (Notice{Buttons: []Button{{Key: "dismiss"}}}).withOneButton(); len(closer.Buttons) > 0 {
		t.Errorf("a button that only closes is kept: %+v", closer.Buttons)
	}
}

func TestOnlyAnOfferThatAMacWouldHideOpensItsWindow(t *testing.T) {
	offer, gate := Notice{Urgent: true, Clicked: func() {}}, Notice{Clicked: func() {}}
	for permission, hidden := range map[platform.NoticePermission]bool{
		platform.NoticesShown: false, platform.NoticesBrief: false, platform.NoticesOff: true, platform.NoticesUnasked: true,
	} {
		if offer.opensInstead(permission) != hidden || gate.opensInstead(permission) {
			t.Errorf("with permission %d, the wrong one opens", permission)
		}
	}
}
