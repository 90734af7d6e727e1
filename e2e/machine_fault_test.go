package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestOneMachineCutOneFrozenAndOneRestartedLeaveTheRestLive(t *testing.T) {
	laptop := newMachine(t)
	cut, frozen, restarted := join(laptop, "cut"), join(laptop, "frozen"), join(laptop, "restarted")
	laptop.SpawnClaude("l")
	cut.SpawnClaude("c")
	frozen.SpawnClaude("f")
	restarted.SpawnClaude("r")
	restarted.Muster("architect", "add", "lead", "--agent", "claude", "--prompt", "plan")
	restarted.AwaitStatus("lead", "idle")
	desktop := laptop.LogInFully()
	tray := desktop.StartTray()
	const allWell = "l@local:idle c@cut:idle f@frozen:idle r@restarted:idle"
	laptop.AwaitRows(allWell)

	cut.Cut()
	// A busy tray may find the reason only after the command has had to end.
	laptop.Refused("nothing was done", "send", "c", "--machine", "cut", "never")
	thaw := frozen.Freeze()
	laptop.Refused("nothing was done", "stop", "f")
	before := laptop.AwaitRows("l@local:idle c@cut:unknown f@frozen:unknown r@restarted:idle")
	expect.Equal(t, "what was last known", before.Builders[1].LastKnown+" "+before.Builders[2].LastKnown, "idle idle")
	laptop.Refused("cut cannot be reached: ", "send", "c", "--machine", "cut", "never")
	laptop.WantOffer("c:unreadable f:unreadable l:running r:running")
	expect.Contains(t, laptop.Muster("list"), "cut is dark: ", "was idle")
	desktop.AwaitMenu("2 machines are unreachable", "!Problem")

	restarted.Say("r", "gate")
	expect.Contains(t, desktop.AwaitNotice(1, "r is waiting for you").Body, "shop on restarted")
	restarted.Restart()
	notice := desktop.AwaitNotice(2, "1 builder stopped — Recover?")
	expect.Contains(t, notice.Body, "on restarted")
	restarted.AwaitStarts("lead", 2)
	restarted.AwaitStarts("r", 1)
	desktop.Choose("Recoverable Builders (1)", "Recover All")
	restarted.AwaitStarts("r", 2)
	expect.Contains(t, desktop.AwaitNotice(3, "1 builder was interrupted").Body, "on restarted")
	laptop.AwaitRows("l@local:idle c@cut:unknown f@frozen:unknown r@restarted:idle")

	// The rows, the reason and the time outlast the tray.
	laptop.Signal("KILL", tray.PID)
	rig.Await(t, "the tray has ended", tray.Ended)
	alone := laptop.AwaitRows("l@local:idle c@cut:unknown f@frozen:unknown r@restarted:idle")
	expect.Equal(t, "since when", alone.Peer("cut").Since.Equal(before.Peer("cut").Since), true)
	expect.Contains(t, alone.Peer("frozen").Reason, "did not answer")
	desktop.StartTray()
	stream := laptop.Stream("")
	stream.AwaitBuilder("c", "is dark", func(b rig.Builder) bool { return b.LastKnown == "idle" })

	// Nothing asks for them: they clear by themselves.
	cut.Mend()
	stream.AwaitStatus("c", "idle")
	thaw()
	stream.AwaitStatus("f", "idle")
	cut.Say("c", "now")
	expect.Equal(t, "what was refused, after the thaw", cut.Typed("c")+laptop.List().Rows(), "now\n"+allWell)
	expect.Equal(t, "the notifications", len(desktop.Notices()), 3)
}

func TestAnActionThatIsCutOffHappensOnce(t *testing.T) {
	for _, withTray := range []bool{false, true} {
		t.Run(fmt.Sprint("serving ", withTray), func(t *testing.T) {
			laptop := rig.NewMachine(t) // alone, since a late answer makes a command fail
			box := join(laptop, "box")
			rig.WriteFile(t, box.Dir+"/.muster.toml", `setup = "echo set up >> ~/setups; until [ -e ~/go-on ]; do sleep 0.1; done"`)
			box.Muster("trust")
			if withTray {
				laptop.Serve()
			}
			ended := make(chan rig.Result)
			go func() { ended <- laptop.TryMuster("spawn", "--machine", "box", "--workspace", box.Dir, "--", "worker") }()
			rig.Await(t, "the action is under way", func() bool { return rig.Exists(box.Home + "/setups") })
			box.Cut()
			expect.Contains(t, (<-ended).Stderr, "may or may not have been done, and is not sent again")
			box.Mend()
			rig.Await(t, "the far side has seen its connection end", func() bool {
				return box.Shell("ss -Htn state established") == "" || withTray && !laptop.List().Peer("box").Dark
			})
			rig.WriteFile(t, box.Home+"/go-on", "")
			laptop.AwaitRows("builder@box:working")
			box.AwaitStarts("builder", 1)
			expect.Equal(t, "the setups", rig.ReadFile(box.Home+"/setups"), "set up\n")
		})
	}
}

func TestPromptMachinesShareTheLoginsNotificationAndASlowOneHasItsOwn(t *testing.T) {
	m := rig.NewMachine(t) // alone, since the prompt machine must be prompt
	for _, name := range []string{"prompt", "slow"} {
		m.With("MUSTER_HOME="+m.Root+"/"+name).Spawn(name, "--", "worker")
		m.Muster("machine", "add", name, "--", "sh", "-c",
			`while [ -e ~/hold-$0 ]; do sleep 0.1; done; MUSTER_HOME=`+m.Root+`/$0 exec muster "$@"`, name)
	}
	m.SpawnWorkers("here")
	m.Restart()
	rig.WriteFile(t, m.Home+"/hold-slow", "")
	desktop := m.LogInFully()
	tray := desktop.StartTray()
	expect.Equal(t, "the login's", desktop.AwaitNotice(1, "2 builders stopped — Recover?").Body, "here\nprompt on prompt")
	rig.Must(t, os.Remove(m.Home+"/hold-slow"))
	expect.Equal(t, "the slow one's", desktop.AwaitNotice(2, "1 builder stopped — Recover?").Body, "slow on slow")

	// Neither a new connection nor a new tray tells of that restart again.
	m.Muster("machine", "reconnect", "slow")
	m.Signal("TERM", tray.PID)
	rig.Await(t, "the tray has ended", tray.Ended)
	desktop.StartTray()
	desktop.Choose("Recoverable Builders (3)", "Recover All")
	m.AwaitRows("here@local:working prompt@prompt:working slow@slow:working")
	expect.Equal(t, "the notifications", len(desktop.Notices()), 2)
}

func TestACommandThatWasHeldUpStillSaysWhyAMachineIsDark(t *testing.T) {
	m := newMachine(t)
	const holdUp = "kill -STOP $PPID; sleep 3; kill -CONT $PPID; exec sleep 1000"
	// A shell stands between, since nsenter stops itself for good when its own child is stopped.
	added := m.Try("sh", "-c", `"$0" machine add mute -- sh -c "$1"; exit`, rig.Binary("muster"), holdUp)
	expect.Contains(t, added.Stderr, "mute cannot be reached: it did not answer within 2.5s")
}

func TestEachBadMachineHasItsOwnMessage(t *testing.T) {
	laptop := rig.NewMachine(t) // alone, since a late answer has another message
	good, stranger, locked := join(laptop, "good"), join(laptop, "stranger"), join(laptop, "locked")
	good.SpawnWorkers("a")
	rig.WriteFile(t, good.Home+"/.bashrc", "printf 'Welcome to \\033]0;x\\007the server'\n")
	rig.WriteFile(t, stranger.Keys()+"/known", "")
	rig.Must(t, os.Truncate(locked.Keys()+"/user.pub", 0))
	rig.WriteFile(t, laptop.Bin+"/askpass", "#!/bin/sh\ntouch ~/asked\n")
	laptop = laptop.With("SSH_ASKPASS="+laptop.Bin+"/askpass", "SSH_ASKPASS_REQUIRE=force")
	want := map[string]string{
		"stranger": "host key is unknown, and Muster cannot ask; run `ssh stranger` once",
		"locked":   "wants a password",
	}
	const greet = "echo muster-api 1 0.1.0; "
	for name, bad := range map[string][2]string{
		"absent":   {"no-such-muster", "muster was not found there"},
		"newer":    {"echo muster-api 2 9.0.0; cat >/dev/null", "it runs Muster 9.0.0, and this is"},
		"chatty":   {"yes", "more than 64 KiB that is not Muster's API"},
		"endless":  {"tr '\\0' x </dev/zero", "more than 64 KiB that is not Muster's API"},
		"garbage":  {greet + "cat /usr/bin/git; cat >/dev/null", "not Muster's API"},
		"unending": {greet + "tr '\\0' x </dev/zero", "not Muster's API"},
		"quitter":  {"echo Good bye", "it printed “Good bye”, which is not Muster's API"},
		"mute":     {"exec sleep 1000", "did not answer within"},
	} {
		want[name] = bad[1]
		expect.Contains(t, laptop.TryMuster("machine", "add", name, "--", "sh", "-c", bad[0]).Stderr, name+" cannot be reached", bad[1])
	}
	laptop.Muster("machine", "add", "close", "--", "sh", "-c",
		`MUSTER_HOME=~/close muster "$@" | { read -r _; read -r _; echo muster-api 1 0.0.9; cat; }`, "sh")
	check := func() {
		t.Helper()
		listing := laptop.AwaitRows("a@good:working")
		for name, words := range want {
			expect.Contains(t, fmt.Sprint(name, listing.Peer(name).Dark, listing.Peer(name).Reason), "true", words)
		}
		expect.Contains(t, listing.Peer("good").Notice, "prints a banner, “Welcome to ]0;x the server”")
		expect.Contains(t, listing.Peer("close").Notice, "it runs Muster 0.0.9")
	}
	check()
	expect.Equal(
		t, "a prompt, or a command left behind",
		fmt.Sprint(rig.Exists(laptop.Home+"/asked"), strings.Contains(laptop.Shell("cat /proc/[0-9]*/comm 2>&1 || true"), "sleep")),
		"false false",
	)
	laptop.Serve()
	check()
}
