//go:build !headless

package windows

import (
	"os"
	"testing"
)

func TestNoStopHookCanKeepTheProcessAliveAfterItsLastWindow(t *testing.T) {
	// Fyne goes on making its folders after the test, so it gets none, and the variables are not put back.
	for name, nowhere := range map[string]string{
		"HOME":                     os.DevNull,
		"XDG_CONFIG_HOME":          os.DevNull,
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + os.DevNull,
	} {
		if err := os.Setenv(name, nowhere); err != nil {
			t.Fatal(err)
		}
	}
	lifecycle, ok := newApplication().Lifecycle().(interface{ OnStopped() func() })
	if !ok {
		t.Fatal("Fyne's lifecycle has changed: check whether newApplication must still remove its stop hook")
	}
	if lifecycle.OnStopped() != nil {
		t.Fatal("there is a stop hook")
	}
}
