//go:build release

package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

var forWindows = []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"}

// underWine installs the Windows package in a fresh Wine, with the machine as its WSL, and returns a view whose "muster" is muster.exe.
func underWine(t *testing.T, wsl *rig.Machine) *rig.Machine {
	t.Helper()
	wine, compiler := rig.Need(t, "wine"), rig.Need(t, "x86_64-w64-mingw32-gcc")
	// Without it, the heap's random place now and then takes an address that Wine needs, and the program does not start.
	rig.Need(t, "/usr/lib/wine/wine64-preloader")
	archives, _ := filepath.Glob(pack(t, "windows") + "/*.zip")
	drive := wsl.Root + "/wine/drive_c"
	wsl = wsl.With("WSL_MOCK=" + rig.FreeAddress(wsl))
	m := wsl.With("MUSTER_HOME=", "WINEPREFIX="+wsl.Root+"/wine", "WINEDEBUG=fixme-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	// Wine's own services would keep the output of whichever command started them open.
	m.Shell("mkdir -p $WINEPREFIX ~/.local/share; wineserver -p >/dev/null 2>&1; " + wine + " wineboot --init >/dev/null 2>&1")
	m.Run(compiler, "-shared", "-o", drive+"/windows/system32/bcryptprimitives.dll", rig.Checkout()+"/e2e/testdata/wine/random.c")
	m.Run("unzip", "-qj", archives[0], "-d", drive+"/My Programs")
	rig.Must(t, cmp.Or(rig.Build(drive+"/windows/system32/wsl.exe", "./e2e/wslmock", forWindows, "-trimpath"),
		rig.Build(wsl.Root+"/wslmock", "./e2e/wslmock", nil)))
	wsl.Start(wsl.Root + "/wslmock")
	rig.WriteFile(t, m.Root+"/windows/muster", "#!/bin/sh\nexec "+wine+` 'C:\My Programs\muster.exe' "$@"`+"\n")
	return m.With("PATH=" + m.Root + "/windows:/usr/bin:/bin").In(drive)
}

func TestTheWindowsProgramWorksUnderWine(t *testing.T) {
	wsl := newMachine(t)
	m := underWine(t, wsl)
	const runKey = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
	expect.Equal(t, "the version", m.Run("muster", "--version"), wsl.Muster("--version"))
	m.Run("muster", "autostart", "on")
	expect.Contains(t, m.Run("wine", "reg", "query", runKey), `"C:\My Programs\muster.exe" --login`)
	expect.Contains(t, m.Run("muster", "autostart", "status"), "on")
	m.Run("muster", "autostart", "off")
	expect.Equal(t, "the Run key names it", strings.Contains(m.Try("wine", "reg", "query", runKey).Stdout, "muster"), false)

	m.Shell("mkdir 'Работа'")
	m.Run("muster", "workspace", "add", "Работа")
	expect.Contains(t, m.Run("muster", "workspace", "list", "--json"), `"C:\\Работа"`)
	expect.Contains(t, m.Try("muster", "spawn", "--", "worker").Stderr, "builders run inside WSL")

	// As in a new WSL, there is no muster, and the user may not write to the system's folders.
	rig.Must(t, os.Remove(wsl.Bin+"/muster"))
	wsl.Mount("-t", "tmpfs", "-o", "ro", "tmpfs", "/usr/local/bin")
	m.Run("muster", "machine", "add", "wsl", "--", "wsl.exe", "muster")
	expect.Contains(t, m.Run("muster", "machine", "install", "wsl"), wsl.Home+"/.local/bin/muster")
	m.Run("muster", "spawn", "--machine", "wsl", "--workspace", wsl.Dir, "--id", "a", "--agent", "claude", "--prompt", `say "hello" & 100%`)
	a := wsl.AwaitStatus("a", "idle")
	expect.Equal(t, "the prompt", rig.After(wsl.Starts("a")[0].Args, "--"), `say "hello" & 100%`)
	expect.Equal(t, "the rows", rig.Decode[rig.Listing](m, m.Run("muster", "list", "--json")).Rows(), "a@wsl:idle")
	wsl.Tmux("kill-server")
	wsl.AwaitStatus("a", "stopped")
	m.Run("muster", "recover", "--apply")
	expect.Equal(t, "its conversation", rig.After(wsl.AwaitStarts("a", 2).Args, "--resume"), a.ConversationID)
	m.Run("muster", "cleanup", "a")
	m.Run("muster", "restore", "a")
	expect.Equal(t, "after a cleanup and a restore", wsl.Find("a").Status, "stopped")

	expect.Contains(t, m.Try("muster", "doctor").Stdout, "wsl")

	// No command deletes a file or waits for a process, so those have tests of their own.
	build := exec.Command("go", "test", "-c", "-trimpath", "-o", m.Dir+"/platform.exe", "../platform")
	build.Env = append(os.Environ(), forWindows...)
	output, err := build.CombinedOutput()
	expect.Equal(t, string(output), err, nil)
	expect.Contains(t, m.Run("wine", "platform.exe", "-test.v"), "PASS: TestAProcessIsKnown", "PASS: TestFilesAreMoved")
	expect.Equal(t, "the file in Wine's Recycle Bin", rig.ReadFile(m.Home+"/.local/share/Trash/files/для корзины.txt"), "kept")
}
