package autostart

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/platform"
)

func TestAnEntryWhoseProgramHasGoneIsMendedAndNoOtherIsMade(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	expect.OK(t, Mend(config.Paths{}))
	enabled, _ := platform.AutostartEnabled()
	expect.Equal(t, "it is switched on unasked", enabled, false)

	expect.OK(t, platform.EnableAutostart(platform.Launch{Program: "/gone/muster"}, assets.DesktopEntry, safefile.Ensure))
	expect.Equal(t, "what is missing", Missing(), "/gone/muster")
	expect.OK(t, Mend(config.Paths{}))
	self, _ := platform.Self()
	expect.Equal(t, "the program afterwards", platform.AutostartProgram(), self)
}

func TestADesktopThatNeedsNoPermissionIsNotAsked(t *testing.T) {
	expect.Equal(t, "the warnings", len(readyOffer(t.Context())), 0)
}
