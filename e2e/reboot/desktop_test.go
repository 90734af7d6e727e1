//go:build linux

package reboot

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/e2e/rig"
	"github.com/muster-app/muster/platform"
)

const (
	trayLog = "/home/demo/.local/share/muster/logs/tray.log"
	// asDemo runs a command as the user, outside any login.
	asDemo = "setpriv --reuid demo --regid demo --init-groups env -i HOME=/home/demo PATH=/usr/bin XDG_RUNTIME_DIR=/run/user/1000 "
)

// begin starts a script in the desktop's terminal, and returns its file.
func (g *guest) begin(script string) string {
	g.t.Helper()
	file := fmt.Sprintf("/tmp/script-%d", g.requests)
	encoded := base64.StdEncoding.EncodeToString([]byte(script + "\n"))
	// The kernel lets not even root write to another user's pipe in /tmp.
	g.asRoot(fmt.Sprintf("echo %s | base64 -d >%s; echo %[2]s | %s tee /tmp/terminal", encoded, file, asDemo))
	return file
}

// inTerminal runs a script in the desktop's terminal. It must succeed.
func (g *guest) inTerminal(script string) string {
	g.t.Helper()
	file := g.begin(script)
	return g.asRoot(fmt.Sprintf(`until [ -e %[1]s.status ]; do sleep .5; done; cat %[1]s.output; exit "$(cat %[1]s.status)"`, file))
}

func (g *guest) awaitDesktop() {
	g.t.Helper()
	g.await("the desktop has its terminal", "[ -p /tmp/terminal ]")
}

// builders returns the builders by id. Where the guest is too slow for a listing to know a status, it lists again.
func (g *guest) builders() map[string]rig.Builder {
	g.t.Helper()
	g.await("every status is known", asDemo+`muster list --json >/run/listing; ! grep '"status":"unknown"' /run/listing`)
	var listing rig.Listing
	rig.Must(g.t, json.Unmarshal([]byte(g.asRoot("cat /run/listing")), &listing))
	byID := map[string]rig.Builder{}
	for _, b := range slices.Concat(listing.Builders, listing.Architects) {
		byID[b.ID] = b
	}
	return byID
}

// running returns the builders that run, by id.
func (g *guest) running() map[string]rig.Builder {
	g.t.Helper()
	running := g.builders()
	maps.DeleteFunc(running, func(_ string, b rig.Builder) bool { return b.Status == "stopped" })
	return running
}

func ids(builders map[string]rig.Builder) []string { return slices.Sorted(maps.Keys(builders)) }

func transcript(b rig.Builder) string { return "/home/demo/transcripts/" + b.ConversationID }

// turn has a builder's agent run a command, and returns what that printed.
func (g *guest) turn(b rig.Builder, command string) string {
	g.t.Helper()
	command += fmt.Sprintf(" # %d", g.requests)
	g.inTerminal(platform.QuoteCommand([]string{"muster", "send", b.ID, command}))
	rest := fmt.Sprintf("grep -A99 -xF %s %s", platform.QuoteCommand([]string{"you: " + command}), transcript(b))
	g.await(b.ID+" has had its turn", rest+" | grep -q '^agent: done'")
	return g.asRoot(rest + " | tail -n +2")
}

// notice is a notification that was asked for.
type notice struct{ title, body string }

// notifyCall matches the arguments of Notify as dbus-monitor prints them: the program, an id, the icon, the title and the body.
var notifyCall = regexp.MustCompile(
	`(?s)member=Notify\s+string "Muster"\s+uint32 \d+\s+string "[^"]*"\s+string "([^"]*)"\s+string "([^"]*)"`,
)

// notices returns Muster's notifications since the boot, or since they were forgotten.
func (g *guest) notices() (notices []notice) {
	g.t.Helper()
	for _, call := range notifyCall.FindAllStringSubmatch(g.asRoot("cat /tmp/notices"), -1) {
		notices = append(notices, notice{title: call[1], body: call[2]})
	}
	return notices
}

func (g *guest) forgetNotices() { g.asRoot(asDemo + "truncate --size 0 /tmp/notices") }

// click clicks once on the one notification, so far from its right edge, where its buttons are.
func (g *guest) click(fromRight int) {
	g.t.Helper()
	g.inTerminal("until xdotool search --onlyvisible --class xfce4-notifyd; do sleep 1; done")
	windows := strings.Fields(g.inTerminal("xdotool search --onlyvisible --class xfce4-notifyd"))
	g.screenshot("notice")
	if len(windows) != 1 {
		g.t.Fatalf("%d notifications are on the screen, want one", len(windows))
	}
	g.inTerminal(fmt.Sprintf(`eval "$(xdotool getwindowgeometry --shell %s)"
xdotool mousemove --sync --window $WINDOW $((WIDTH - %d)) $((HEIGHT - 28)) click 1`, windows[0], fromRight))
}

// recoverOffer wants one notification that offers these builders and no other, and all of them back after one click.
func (g *guest) recoverOffer(want map[string]rig.Builder) {
	g.t.Helper()
	g.awaitDesktop()
	g.await("Muster has raised a notification", `grep -q 'string "Muster"' /tmp/notices`)
	offer := g.notices()[0]
	named := strings.Split(offer.body, "\n")
	for i, line := range named {
		named[i], _, _ = strings.Cut(line, " · ")
	}
	slices.Sort(named)
	if offer.title != fmt.Sprintf("%d builders stopped — Recover?", len(want)) || !slices.Equal(named, ids(want)) {
		g.t.Fatalf("the offer is %q, want one of %q", offer, ids(want))
	}
	const recoverAll = 262
	g.clickAndRecover(recoverAll, want)
}

// clickAndRecover presses a button, and wants some builders back in their conversations, with no further notification.
func (g *guest) clickAndRecover(button int, want map[string]rig.Builder) {
	g.t.Helper()
	const recoveries = "grep -c 'msg=recovered' " + trayLog + " || true"
	before := g.asRoot(recoveries)
	g.click(button)
	clicked := time.Now()
	g.await("the recovery is over", fmt.Sprintf(`[ "$(%s)" != %s ]`, recoveries, before))
	g.t.Logf("%d back %v after the click", len(want), time.Since(clicked).Round(time.Second))
	now := g.builders()
	for id, was := range want {
		b := now[id]
		if b.Status != "idle" || b.ConversationID != was.ConversationID || b.WorktreePath != was.WorktreePath || b.PID == 0 {
			g.t.Fatalf("%+v\ncame back as\n%+v", was, b)
		}
		if last := g.asRoot("tail -n 1 " + transcript(b)); last != "resumed" {
			g.t.Fatalf("%s has not resumed its conversation, which ends in %q", id, last)
		}
	}
	if notices := g.notices(); len(notices) != 1 {
		g.t.Fatalf("want one notification, got %q", notices)
	}
}

// wantUntouched wants builders to be the very processes that they were.
func (g *guest) wantUntouched(want map[string]rig.Builder) {
	g.t.Helper()
	now := g.builders()
	for id, was := range want {
		if now[id].PID != was.PID || now[id].Status == "stopped" {
			g.t.Fatalf("%+v\nis now\n%+v", was, now[id])
		}
	}
}

// scopeOf returns the systemd unit that a process is in.
func (g *guest) scopeOf(pid int) string {
	g.t.Helper()
	return g.asRoot(fmt.Sprintf(`basename "$(cat /proc/%d/cgroup)"`, pid))
}

// logOut returns once the desktop has gone. logIn starts the next.
func (g *guest) logOut() {
	g.t.Helper()
	g.begin("xfce4-session-logout --logout --fast")
	g.await("the desktop has gone", "! pgrep -u demo -x 'xfce4-session|terminal'")
	g.asRoot("systemctl stop lightdm; rm -f /tmp/terminal")
	g.t.Logf("left after the logout:\n%s", g.asRoot("ps -u demo -o unit,uunit,stat,comm || true"))
}

func (g *guest) logIn() {
	g.t.Helper()
	g.forgetNotices()
	g.asRoot("systemctl start lightdm")
	g.awaitDesktop()
}
