package platform

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// bundledProgram returns the real path of a program that lies in an application's bundle, and "" for any other.
func bundledProgram(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !strings.HasSuffix(filepath.ToSlash(filepath.Dir(resolved)), ".app/Contents/MacOS") {
		return ""
	}
	return resolved
}

// commandInBundle returns the command line by which a program that was started through a link finds its bundle, or nil if
// there is no need. macOS looks for the bundle around the path that was started, and without it shows no buttons.
func commandInBundle(started string, argv []string) []string {
	program := bundledProgram(started)
	if program == "" || program == started && argv[0] == program {
		return nil
	}
	return append([]string{program}, argv[1:]...)
}

// EnterBundle starts this program again by its real path, if it is a Mac's and was started through a link. Then it does not return.
func EnterBundle() {
	started, err := os.Executable()
	if !OnMac || err != nil {
		return
	}
	// The Finder may add a serial number to an application's first start.
	if len(os.Args) == 2 && strings.HasPrefix(os.Args[1], "-psn_") {
		os.Args = os.Args[:1]
	}
	if argv := commandInBundle(started, os.Args); argv != nil {
		_ = Become(argv) // all but the buttons works outside the bundle
	}
}

// CompleteEnvironment gives this process what a Mac's terminal would, and neither the Finder, launchd nor sshd does.
func CompleteEnvironment() {
	if !OnMac {
		return
	}
	for name, value := range missingOnMac(CurrentEnvironment()) {
		_ = os.Setenv(name, value) // it fails only for a name with "=" in it
	}
}

func missingOnMac(env Environment) Environment {
	// Without the package managers' folders, each use of tmux would have to ask the login shell where that is.
	missing := Environment{"PATH": env["PATH"]}
	for _, dir := range []string{"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"} {
		if !slices.Contains(strings.Split(env["PATH"], ":"), dir) {
			missing["PATH"] += ":" + dir
		}
	}
	if env["PATH"] == "" {
		missing["PATH"] = "/usr/bin:/bin" + missing["PATH"]
	}
	// With no locale, Ruby, pbcopy and others take a builder's text for ASCII or Mac Roman.
	if env["LANG"]+env["LC_CTYPE"]+env["LC_ALL"] == "" {
		missing["LANG"] = "en_US.UTF-8"
	}
	return missing
}
