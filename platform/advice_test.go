package platform

import (
	"strings"
	"testing"
)

func TestOnlyAMacsMissingRouteNamesTheLocalNetworkSetting(t *testing.T) {
	const noRoute = "ssh: connect to host 192.168.1.20 port 22: No route to host"
	if hint := networkHint("darwin", noRoute); !strings.Contains(hint, "Local Network") {
		t.Errorf("got %q", hint)
	}
	if hint := networkHint("linux", noRoute) + networkHint("darwin", "Connection refused"); hint != "" {
		t.Errorf("got %q", hint)
	}
}
