package hosted

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
)

func TestAServersFailureIsNamedByItsCause(t *testing.T) {
	for screen, want := range map[string]string{
		"      throw er; // Unhandled 'error' event\nError: listen EADDRINUSE: address already in use :::3000\n" +
			"    at listen (node:net:1)\n  code: 'EADDRINUSE',\n  port: 3000\n}\nNode.js v20.1.0\n" +
			"npm error Lifecycle script `dev` failed with error:\n" +
			"make: *** [dev] Error 1\nPane is dead (status 2)": "Error: listen EADDRINUSE: address already in use :::3000",
		"Traceback (most recent call last):\n  File \"a.py\", line 1\nModuleNotFoundError: No module named 'x'\n": "ModuleNotFoundError: " +
			"No module named 'x'",
		"> vite\n\nsh: 1: vite: not found\n ELIFECYCLE  Command failed.": "sh: 1: vite: not found",
		"starting\nit gave up\nPane is dead (status 1)":                  "starting it gave up",
	} {
		expect.Equal(t, "the cause", causeOn(screen), want)
	}
}
