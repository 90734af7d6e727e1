package autostart

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/platform"
)

func TestSwitchingOnAsksAMacsUserOnceAndNamesARefusal(t *testing.T) {
	for _, c := range []struct {
		permission    platform.NoticePermission
		blocked, asks bool
		warning       string
	}{
		{platform.NoticesShown, false, false, ""},
		{platform.NoticesUnasked, false, true, ""},
		{platform.NoticesOff, false, false, "allow notifications"},
		{platform.NoticesBrief, false, false, "Alerts"},
		{platform.NoticesShown, true, false, "Login Items"},
	} {
		asked := false
		warned := strings.Join(askOrWarn(c.permission, c.blocked, func() error { asked = true; return nil }), "\n")
		if asked != c.asks || (warned == "") != (c.warning == "") || !strings.Contains(warned, c.warning) {
			t.Errorf("%+v: asked is %v, and it warns %q", c, asked, warned)
		}
	}
}
