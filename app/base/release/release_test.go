package release

import (
	"testing"

	"github.com/BurntSushi/toml"
)

func TestThePackagesHaveThisVersionAndID(t *testing.T) {
	var app struct{ Details struct{ ID, Version string } }
	if _, err := toml.DecodeFile("../../../FyneApp.toml", &app); err != nil || app.Details.ID != ID || app.Details.Version != Version {
		t.Fatalf("FyneApp.toml has %+v (%v)", app.Details, err)
	}
}
