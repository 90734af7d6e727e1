package doctor

import (
	"fmt"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/platform"
)

func TestLaunchAtLoginIsCheckedForItsProgram(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	expect.Contains(t, fmt.Sprint(launchAtLogin()), "warning it is off", "muster autostart on")
	for program, want := range map[string]string{"/bin/sh": "ok /bin/sh", "/gone/muster": "fault it names /gone/muster"} {
		expect.OK(t, platform.EnableAutostart(platform.Launch{Program: program}, assets.DesktopEntry, safefile.Ensure))
		expect.Contains(t, fmt.Sprint(launchAtLogin()), want)
	}
	expect.Equal(t, "findings about a Mac's permissions", len(permissions(t.Context())), 0)
}
