//go:build linux

// Package reboot tests Muster's package in a guest that really reboots. Only `make test-reboot` runs it.
package reboot

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

var (
	rootFolder = flag.String("root", "", "the guest's root folder, as build-root makes it")
	debFile    = flag.String("deb", "", "the package to install there")
)

// TestGuest's cases share one guest, since a boot takes minutes. Each leaves it logged in, with its builders running.
func TestGuest(t *testing.T) {
	if *rootFolder == "" {
		t.Skip("`make test-reboot` runs this")
	}
	dir := filepath.Join(filepath.Dir(*rootFolder), "last-run")
	t.Logf("the screenshots and the console's log are in %s", dir)
	g := newGuest(t, *rootFolder, *debFile, dir)
	g.firstDay()
	for _, one := range []struct {
		name string
		run  func(*guest)
	}{
		{"scopes", scopes},
		{"reboot", reboot},
		{"out-of-memory", kernelOutOfMemory},
		{"systemd-oomd", oomdOutOfMemory},
		{"quit-the-tray", quitTheTray},
		{"power-off", powerOff},
		{"cut-after-a-spawn", cutAfterSpawn},
		{"cut-after-a-turn", cutAfterTurn},
		{"logout", logout},
		{"logout-killing", logoutKilling},
		{"service", service},
		{"suspend", suspend},
	} {
		if !t.Run(one.name, func(t *testing.T) { g.runCase(t, one.run) }) {
			return
		}
	}
}

func (g *guest) runCase(t *testing.T, run func(*guest)) {
	whole := g.t
	g.t = t
	defer func() {
		defer func() { g.t = whole }()
		g.screenshot("end")
		if t.Failed() {
			t.Log(g.asRoot("tail -n 30 " + trayLog + " || true; journalctl --no-pager --lines 60"))
		}
	}()
	run(g)
}

// firstDay leaves three builders running, one quit and one stopped, with launch at login on and the tray running.
func (g *guest) firstDay() {
	g.awaitDesktop()
	g.inTerminal(`mkdir shop && cd shop && git init -q && echo '# Shop' >README.md && git add . && git commit -qm Begin
muster autostart on
muster spawn --id search --title 'A private title' --prompt 'echo searching'
muster spawn --id checkout --prompt 'echo checking out'
muster spawn --id stubborn --prompt "trap '' TERM HUP"
muster spawn --id quit --prompt 'echo quitting'
muster spawn --id stopped --prompt 'echo stopping'
muster send quit /quit
muster stop stopped
setsid -f muster --login >/dev/null 2>&1`)
	g.await("the tray has looked, and one builder has quit",
		"grep 'nothing to recover' "+trayLog+"; grep -r quit /home/demo/.local/share/muster/builders/*/exit-*")
	if got := ids(g.running()); !slices.Equal(got, []string{"checkout", "search", "stubborn"}) {
		g.t.Fatalf("%q are running", got)
	}
}

func scopes(g *guest) {
	server, err := strconv.Atoi(g.asRoot("pgrep -x 'tmux: server'"))
	rig.Must(g.t, err)
	all := []string{g.scopeOf(server)}
	for _, b := range g.running() {
		all = append(all, g.scopeOf(b.PID))
	}
	for i, scope := range all {
		if !strings.HasPrefix(scope, "muster-") || slices.Contains(all[:i], scope) {
			g.t.Fatalf("tmux and the builders are in %q, want a scope each", all)
		}
	}
	if lines, found := g.try("journalctl | grep -i 'private title'"); found {
		g.t.Fatalf("the journal has a builder's title:\n%s", lines)
	}
}

func reboot(g *guest) {
	before := g.running()
	g.asRoot("systemd-run --quiet --on-active=1 systemctl reboot")
	g.awaitBoot()
	g.recoverOffer(before)

	// One builder ignored every signal. systemd's own limit would have given it 90 seconds.
	var began, ended float64
	_, err := fmt.Sscan(g.asRoot(`journalctl --boot -1 --output short-unix | grep -E 'Stopp(ing|ed) user@1000' | cut -d' ' -f1`),
		&began, &ended)
	rig.Must(g.t, err)
	g.t.Logf("the user's systemd stopped in %.0f s", ended-began)
	g.asRoot("journalctl --boot -1 | grep 'muster-builder-.*: Stopping timed out'")
	if limit := g.asRoot(
		asDemo + "systemctl --user show --property TimeoutStopUSec --value 'muster-*.scope' | sort -u | xargs",
	); limit != "5s" {
		g.t.Fatalf("the scopes may hold up a shutdown for %q", limit)
	}
}

func powerOff(g *guest) {
	before := g.running()
	g.asRoot("systemd-run --quiet --on-active=1 systemctl poweroff")
	g.awaitPowerOff()
	g.powerOn()
	g.recoverOffer(before)
}

// cutAndBoot also proves that the cut loses what was not flushed.
func (g *guest) cutAndBoot() {
	g.asRoot("echo unflushed >/home/demo/canary")
	g.cutPower()
	g.powerOn()
	if _, kept := g.try("[ -s /home/demo/canary ]"); kept {
		g.t.Fatal("the cut did not lose an unflushed write")
	}
}

// awaitFlushed waits until a file's blocks are on the disk. Nothing but a flush puts them there this soon.
func (g *guest) awaitFlushed(file string) {
	began := time.Now()
	g.await(file+" is on the disk", "filefrag -v "+file+" >/run/blocks; ! grep -E 'delalloc|unwritten' /run/blocks")
	took := time.Since(began)
	g.t.Logf("flushed after %v", took.Round(time.Second))
	if took > 5*time.Minute {
		g.t.Fatal("it was the kernel that wrote it in the end, and not Muster")
	}
}

func cutAfterSpawn(g *guest) {
	g.inTerminal("cd shop; muster spawn --id late --prompt 'echo begun'")
	before := g.running()
	g.awaitFlushed(transcript(before["late"]))
	g.cutAndBoot()
	g.recoverOffer(before)
	if changes := g.inTerminal(
		"cd " + before["late"].WorktreePath + "; git fsck --no-progress; git status --porcelain; cat README.md",
	); changes != "# Shop" {
		g.t.Fatalf("its worktree is damaged:\n%s", changes)
	}
}

func cutAfterTurn(g *guest) {
	before := g.running()
	b := before["search"]
	g.turn(b, "echo index >index.txt && git add . && git commit -qm 'Add an index'")
	g.awaitFlushed(b.WorktreePath + "/index.txt")
	g.cutAndBoot()
	g.recoverOffer(before)
	g.asRoot("grep 'Add an index' " + transcript(b))
	if got := g.inTerminal(
		"cd " + b.WorktreePath + "; git fsck --no-progress; git status --porcelain; git show HEAD:index.txt",
	); got != "index" {
		g.t.Fatalf("the turn's work is damaged:\n%s", got)
	}
}

func (g *guest) setKillUserProcesses(value string) {
	g.asRoot(`mkdir -p /etc/systemd/logind.conf.d
printf '[Login]\nUserStopDelaySec=0\nKillUserProcesses=` + value + `\n' >/etc/systemd/logind.conf.d/kill.conf
systemctl restart systemd-logind`)
}

// logout is with Debian's own setting. The tray stays, so the user's systemd does, and every builder.
func logout(g *guest) {
	g.setKillUserProcesses("no")
	g.outliveLogout(g.running())
	if trays := g.asRoot("pgrep -u demo -cfx '.*muster --login'"); trays != "1" {
		g.t.Fatalf("%s trays run", trays)
	}
}

// outliveLogout wants builders to run on into the next login, and not to be offered there.
func (g *guest) outliveLogout(before map[string]rig.Builder) {
	looks := g.asRoot("grep -c 'login check' " + trayLog)
	g.logOut()
	g.await("logind has seen the logout", "loginctl show-user demo --property State | grep -E 'closing|lingering'")
	g.logIn()
	g.await("the new tray has looked", `[ "$(grep -c 'login check' `+trayLog+`)" != `+looks+" ]")
	g.wantUntouched(before)
	g.wantLoginReached(before["search"])
	g.wantNoOffer()
}

func (g *guest) wantNoOffer() {
	if notices := g.notices(); slices.ContainsFunc(notices, func(n notice) bool { return strings.Contains(n.title, "stopped") }) {
		g.t.Fatalf("running builders were offered: %q", notices)
	}
}

// logoutKilling wants the builders back that ended with the user's systemd.
func logoutKilling(g *guest) {
	g.setKillUserProcesses("yes")
	before := g.running()
	g.logOut()
	g.await("the user's systemd has ended", `[ "$(systemctl is-active user@1000)" = inactive ]`)
	g.logIn()
	g.recoverOffer(before)
	g.wantLoginReached(before["search"])
}

// wantLoginReached wants a builder's commands to reach this login's display and SSH agent.
func (g *guest) wantLoginReached(b rig.Builder) {
	key := fmt.Sprintf("key-%d", g.requests)
	g.inTerminal("ssh-keygen -q -t ed25519 -N '' -C " + key + " -f " + key + "; ssh-add " + key)
	got := g.turn(g.builders()[b.ID], "ssh-add -l && xdpyinfo | head -n 1")
	if !strings.Contains(got, key) || !strings.Contains(got, "name of display") {
		g.t.Fatalf("%s does not reach this login:\n%s", b.ID, got)
	}
}

// service also has builders outlive a logout, since the service makes the user's systemd linger.
func service(g *guest) {
	const lingers = "[ -e /var/lib/systemd/linger/demo ]"
	g.setKillUserProcesses("yes")
	g.inTerminal("muster service on; cd shop; muster architect add planner")
	g.asRoot(lingers)
	before := g.running()
	g.turn(before["planner"], "echo planning")
	g.outliveLogout(before)

	g.asRoot("systemd-run --quiet --on-active=1 systemctl reboot")
	g.awaitBoot()
	g.await("the architect is back unasked", "tail -n 1 "+transcript(before["planner"])+" | grep -x resumed")
	delete(before, "planner")
	g.recoverOffer(before)

	g.inTerminal("muster architect remove planner; muster service off")
	g.asRoot("! " + lingers)
	g.wantUntouched(g.running())
}

func quitTheTray(g *guest) {
	before := g.running()
	// The tray, and the terminal with all that is in its process group.
	g.asRoot("rm /tmp/terminal; pkill -u demo -fx '.*muster --login'; pkill -HUP -u demo -x xfce4-terminal")
	g.await("both have gone", "! pgrep -u demo -x 'muster|xfce4-terminal|terminal'")
	g.wantUntouched(before)
	// The same login goes on, with a new terminal and a new tray.
	g.asRoot(`xargs -0 -a "/proc/$(pgrep -u demo -x xfce4-session)/environ" sh -c 'setsid -f ` + asDemo +
		`env "$@" sh -c "cd; muster --login & xfce4-terminal --geometry 100x20+0+360 --execute /opt/guest/terminal" >/dev/null 2>&1' sh`)
	g.awaitDesktop()
}

// kernelOutOfMemory limits all of the user's scopes together, so that the guest as a whole stays able to answer.
func kernelOutOfMemory(g *guest) {
	g.asRoot(asDemo + "systemctl --user set-property --runtime app.slice MemoryMax=400M MemorySwapMax=0")
	g.runOutOfMemory("tail /dev/zero")
	g.asRoot("journalctl --dmesg | grep 'Killed process .*tail'")
	g.asRoot(asDemo + "systemctl --user set-property --runtime app.slice MemoryMax=infinity MemorySwapMax=infinity")
}

func oomdOutOfMemory(g *guest) {
	const limit = "systemctl --user set-property --runtime app.slice "
	g.asRoot("fallocate --length 512M /swap; chmod 600 /swap; mkswap /swap; swapon /swap")
	g.asRoot(asDemo + limit + "MemoryHigh=200M ManagedOOMMemoryPressure=kill ManagedOOMMemoryPressureLimit=5%")
	g.runOutOfMemory("tail /dev/zero")
	g.asRoot("journalctl --unit systemd-oomd | grep 'Killed .*muster-builder-'")
	g.asRoot(asDemo + limit + "MemoryHigh=infinity ManagedOOMMemoryPressure=auto; swapoff /swap; rm /swap")
}

// runOutOfMemory has one builder run a command, and wants only that one ended, and the user told.
func (g *guest) runOutOfMemory(command string) {
	others := g.running()
	victim := others["checkout"]
	delete(others, "checkout")
	g.forgetNotices()
	g.inTerminal("muster send checkout '" + command + "'")
	g.await("Muster has raised a notification", `grep -q 'string "Muster"' /tmp/notices`)
	if got := g.notices()[0].title; got != "checkout ran out of memory" {
		g.t.Fatalf("the user is told %q", got)
	}
	g.wantUntouched(others)
	g.asRoot(asDemo + "muster recover | grep 'checkout.*ran out of memory'")
	const recoverOne = 125
	g.clickAndRecover(recoverOne, map[string]rig.Builder{"checkout": victim})
}

func suspend(g *guest) {
	before := g.running()
	g.forgetNotices()
	g.asRoot("systemd-run --quiet --on-active=1 systemctl suspend")
	rig.AwaitLong(g.t, "the guest sleeps", func() bool { return strings.Contains(g.monitor("query-status", nil), `"suspended"`) })
	g.monitor("system_wakeup", nil)
	// What the serial port takes in before its driver is awake is lost.
	rig.AwaitLong(g.t, "the guest is awake", func() bool { return strings.Contains(rig.ReadFile(g.file("console.log")), "awake again") })
	g.wantUntouched(before)
	g.turn(before["search"], "echo awake")
	g.wantNoOffer()
}
