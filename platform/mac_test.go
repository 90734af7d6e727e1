//go:build unix

package platform

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func makeFolders(t *testing.T, names ...string) (root string) {
	t.Helper()
	root, err := RealPath(t.TempDir())
	for _, name := range names {
		err = errors.Join(err, os.MkdirAll(filepath.Join(root, name), 0o700))
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestALinkIntoABundleIsStartedAgainOnce(t *testing.T) {
	root := makeFolders(t, "My Apps/Muster.app/Contents/MacOS", "bin", "MacOS")
	program, link := filepath.Join(root, "My Apps/Muster.app/Contents/MacOS/muster"), filepath.Join(root, "bin/muster")
	plain := filepath.Join(root, "MacOS/muster")
	if err := errors.Join(os.WriteFile(program, nil, 0o700), os.WriteFile(plain, nil, 0o700), os.Symlink(program, link)); err != nil {
		t.Fatal(err)
	}
	again := commandInBundle(link, []string{"muster", "send", "a", "two words"})
	if !slices.Equal(again, []string{program, "send", "a", "two words"}) {
		t.Fatalf("got %q", again)
	}
	if twice, outside := commandInBundle(again[0], again), commandInBundle(plain, []string{"muster"}); twice != nil || outside != nil {
		t.Fatalf("from the bundle it starts %q, and outside one %q", twice, outside)
	}
	for given, want := range map[string]string{
		link: program, plain: plain, "/private/var/folders/x/T/AppTranslocation/1/d/Muster.app/Contents/MacOS/muster": "",
	} {
		if got, err := programAtLogin(given); got != want || (err != nil) != (want == "") {
			t.Errorf("at login, %s becomes %q, %v", given, got, err)
		}
	}
}

func TestAStartByLaunchdGainsALocaleAndHomebrew(t *testing.T) {
	got := missingOnMac(Environment{"PATH": "/usr/bin:/bin"})
	if !maps.Equal(got, Environment{"PATH": "/usr/bin:/bin:/opt/homebrew/bin:/usr/local/bin:/opt/local/bin", "LANG": "en_US.UTF-8"}) {
		t.Errorf("got %v", got)
	}
	const terminals = "/opt/local/bin:/opt/homebrew/bin:.:/usr/local/bin"
	if got := missingOnMac(Environment{"PATH": terminals, "LC_CTYPE": "UTF-8"}); !maps.Equal(got, Environment{"PATH": terminals}) {
		t.Errorf("a terminal's own became %v", got)
	}
}

func TestTheNotificationCentersSettingsAreRead(t *testing.T) {
	for settings, want := range map[[2]int]NoticePermission{
		{0, 0}: NoticesUnasked, {1, 2}: NoticesOff, {3, 1}: NoticesOff, {2, 0}: NoticesOff, {2, 1}: NoticesBrief, {2, 2}: NoticesShown,
	} {
		if got := noticePermission(settings[0], settings[1]); got != want ||
			strings.Contains(got.Warning(), "; ") == (got == NoticesShown) {
			t.Errorf("%v: got %d, %q", settings, got, got.Warning())
		}
	}
}

func TestAMacsTerminalAndEditorAreFoundAmongItsApplications(t *testing.T) {
	none, some := installedIn(makeFolders(t)), installedIn(makeFolders(t), makeFolders(t, "iTerm.app", "Zed.app"))
	for _, c := range []struct {
		setting   string
		installed func(string) bool
		want      string
	}{
		{"", none, "-b com.apple.Terminal"},
		{"", some, "-b com.googlecode.iterm2"},
		{"Terminal.app", some, "-b com.apple.Terminal"},
		{"WezTerm", none, "-na WezTerm --args start --"},
		{"alacritty --hold -e", none, ""},
		{"xterm", none, ""},
	} {
		if got := strings.Join(macTerminalOpener(strings.Fields(c.setting), c.installed), " "); got != c.want {
			t.Errorf("%q: got %q", c.setting, got)
		}
	}
	if macEditor(none) != "" || macEditor(some) != "Zed" {
		t.Errorf("the editors are %q and %q", macEditor(none), macEditor(some))
	}
}

// standInLaunchd answers as launchctl does, and really starts a job's command.
type standInLaunchd struct {
	session string
	noLogin bool
	calls   []string
	jobs    map[string][]string
}

func (l *standInLaunchd) control(_ context.Context, args ...string) (string, error) {
	l.calls = append(l.calls, args[0])
	switch args[0] {
	case "managername":
		return l.session, nil
	case "bootstrap":
		if l.noLogin || args[1] != fmt.Sprint("gui/", os.Getuid()) {
			return "", errors.New("125: Domain does not support specified action")
		}
		var job struct {
			Texts []string `xml:"dict>string"`
			Argv  []string `xml:"dict>array>string"`
		}
		list, _ := os.ReadFile(args[2])
		if err := xml.Unmarshal(list, &job); err != nil {
			return "", err
		}
		l.jobs = map[string][]string{args[1] + "/" + job.Texts[0]: job.Argv}
	case "kickstart":
		argv := l.jobs[args[2]]
		cmd := exec.Command(argv[0], argv[1:]...)
		if err := StartDetached(cmd); err != nil {
			return "", err
		}
		return fmt.Sprint(cmd.Process.Pid), nil
	case "bootout":
		delete(l.jobs, args[1])
	}
	return "", nil
}

func TestOverSSHACommandIsRunToItsEndOnTheDesktop(t *testing.T) {
	written := filepath.Join(t.TempDir(), "written")
	command := []string{"/bin/sh", "-c", `sleep 0.1; printf %s "$0" >"$1"`, awkward, written}

	atDesktop, nobody := &standInLaunchd{session: "Aqua"}, &standInLaunchd{session: "Background", noLogin: true}
	if err := launchctl(atDesktop.control).runOnDesktop(t.Context(), command); err != nil || len(atDesktop.calls) > 1 {
		t.Errorf("at the desktop: %q, %v", atDesktop.calls, err)
	}
	if err := launchctl(nobody.control).runOnDesktop(t.Context(), command); err == nil || !strings.Contains(err.Error(), "not logged in") {
		t.Errorf("with nobody at the desktop: %v", err)
	}

	overSSH := &standInLaunchd{session: "Background"}
	err := launchctl(overSSH.control).runOnDesktop(t.Context(), command)
	if got, _ := os.ReadFile(written); err != nil || string(got) != awkward || len(overSSH.jobs) > 0 {
		t.Errorf("it wrote %q and left %v, %v", got, overSSH.jobs, err)
	}
}
