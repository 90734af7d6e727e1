package commands

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAnAgentStartedByHandComesBackInMustersTmux(t *testing.T) {
	m := newMachine(t)
	// One was running before Muster was, and one comes later, in an account of its own.
	early := m.In(m.Dir + "/web").ByHand("ANTHROPIC_MODEL=small ANTHROPIC_API_KEY=secret-27182 claude --model opus -- hello")
	early.Say("/clear")
	early.Say("work")
	m.AwaitTyped("by-hand", "work")
	rig.WriteFile(t, m.Home+"/.bashrc", "export CLAUDE_CONFIG_DIR=$HOME/other ANTHROPIC_API_KEY=secret-27182\n")
	m.Serve()
	m.AwaitAdopted(1)
	m.ByHand("CLAUDE_CONFIG_DIR=$HOME/other claude -- hello")
	adopted := m.AwaitAdopted(2)
	expect.Equal(t, "the first", fmt.Sprint(adopted[0].Agent, " ", adopted[0].Status, " ", adopted[0].Workspace), "claude working "+m.Dir)
	m.Refused("the terminal that you started it in", "attach", adopted[0].ID)
	m.Refused("type it there", "send", adopted[0].ID, "hello")

	m.Restart()
	m.Configure(`continue_message = "carry on"`)
	m.RecoverAll(2, "--continue")
	start := m.AwaitStarts(adopted[0].ID, 1)
	expect.Equal(t, "the folder and settings", start.Dir+" "+start.Env["ANTHROPIC_MODEL"]+" "+start.Env["CLAUDE_CONFIG_DIR"],
		m.Dir+"/web small ")
	expect.Equal(t, "the arguments", strings.Join(start.Args, " "),
		"--model opus --settings "+rig.After(start.Args, "--settings")+" --resume "+adopted[0].ConversationID)
	m.AwaitTyped(adopted[0].ID, "carry on")
	expect.Equal(t, "the transcript", rig.ReadFile(transcript(m, adopted[0])),
		"work\nThe machine restarted in the middle of your turn. carry on\n")
	expect.Equal(t, "the source", m.Find(adopted[1].ID).Source, "muster")
	expect.Equal(t, "files with the secret", m.Try("grep", "-rl", "secret-27182", m.MusterHome).Stdout, "")
	expect.Contains(t, m.Muster("cleanup", adopted[0].ID), "stays where it is")
}

func TestOnlyInteractiveAgentsOfTheUsersOwnAreAdopted(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Serve()
	m.SpawnClaude("own")
	rig.WriteFile(t, m.Root+"/shellper-main.js", "#!/bin/sh\nclaude -- codevs\n")
	for _, command := range []string{
		"claude -p headless", "sleep 1000 | claude -- piped", m.Root + "/shellper-main.js", "tail -f /dev/null claude",
	} {
		m.ByHand(command)
	}
	m.AwaitStarts("by-hand", 3)
	sandboxed := m.ByHand("HOME=" + m.Root + "/sandbox claude -- sandboxed")
	rig.Await(t, "the sandboxed one is up", func() bool { return strings.Contains(sandboxed.Screen(), "conversation") })
	// This one starts another, as Claude does its commands, and is seen before it has named a conversation of its own.
	m.OnStart("by-hand",
		`[ $n = 4 ] && { exec 3<&0; CLAUDECODE=1 claude -- sub-agent <&3 & until [ -e "$HOME/go-on" ]; do sleep 0.01; done; }`)
	mine := m.ByHand("claude -- mine")
	rig.Await(t, "the one that it started is up", func() bool { return strings.Contains(mine.Screen(), "conversation") })
	m.ByHand("claude -- later")
	rig.Await(t, "one that was started later is adopted", func() bool { return strings.Contains(conversationsOf(m, m.Adopted()), "later") })
	expect.Equal(t, "the conversations", conversationsOf(m, m.Adopted()), "later\n")
	rig.WriteFile(t, m.Home+"/go-on", "")
	expect.Equal(t, "the conversations", conversationsOf(m, m.AwaitAdopted(2)), "later\nmine\n")
}

// conversationsOf returns what was said to some stand-ins, in the order of the alphabet.
func conversationsOf(m *rig.Machine, builders []rig.Builder) string {
	var said []string
	for _, b := range builders {
		if b.ConversationID != "" {
			said = append(said, rig.ReadFile(transcript(m, b)))
		}
	}
	slices.Sort(said)
	return strings.Join(said, "")
}

func TestAnEndingIsTheUsersOnlyIfMusterOutlivesIt(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Configure(`adopt_grace = "1s"`)
	m.Serve()
	quit := m.ByHand("claude -- quit")
	id := m.AwaitAdopted(1)[0].ID
	quit.Say("/exit")
	rig.Await(t, "the quit is noted", func() bool { return m.Try("grep", "-rq", `"intent":"stopped"`, m.MusterHome+"/notes").Status == 0 })
	// It stays to be found and started, through a restart too, until the age limit.
	m.Restart()
	m.WantOffer(id + ":stopped-by-user")
	m.Configure("max_age_days = 0.00001")
	server := m.Serve()
	m.AwaitAdopted(0)

	// A shutdown closes the terminal first, and ends Muster within the two minutes.
	m.Configure("")
	last := m.ByHand("claude -- at work")
	id = m.AwaitAdopted(1)[0].ID
	last.Tmux("kill-server")
	m.AwaitStatus(id, "stopped")
	m.WantOffer(id + ":stopped-by-user")
	m.Signal("TERM", server.PID)
	rig.Await(t, "Muster has ended", server.Ended)
	m.WantOffer(id)

	// The next Muster saw no ending, so outliving it proves nothing.
	m.Restart()
	m.Configure(`adopt_grace = "1ms"`)
	m.Serve()
	witness := m.ByHand("claude -- witness")
	second := m.AwaitAdopted(2)[1].ID
	witness.Say("/exit")
	m.AwaitStatus(second, "stopped")
	m.Muster("cleanup", second)
	m.WantOffer(id)
}

func TestOneResumedByHandIsNotStartedTwice(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	own := m.SpawnClaude("own")
	m.Serve()
	m.ByHand("claude -- hello")
	b := m.AwaitAdopted(1)[0]
	m.Restart()
	m.ByHand("claude --resume " + b.ConversationID)
	m.AwaitStatus(b.ID, "idle")
	expect.Contains(t, m.Apply(b.ID)[b.ID].Error, "it is running")

	m.Serve()
	m.In(own.WorktreePath).ByHand("claude --resume " + own.ConversationID)
	expect.Equal(t, "the first adopted", m.AwaitAdopted(2)[0].ID, b.ID)
	expect.Contains(t, m.Apply("own")["own"].Error, "its conversation is open in claude-")
	expect.Equal(t, "starts by Muster", len(m.Starts(b.ID))+len(m.Starts("own")), 1)

	// Both have that conversation now, and only one may resume it.
	twin := m.AwaitAdopted(2)[1]
	m.Restart()
	results := m.Apply()
	expect.Equal(t, "revived: the builder, and its twin", fmt.Sprint(results["own"].OK, results[twin.ID].OK), "true false")
	m.Muster("stop", "own")
	m.Muster("start", twin.ID)
	m.Refused("the conversation of own is open in "+twin.ID, "start", "own")
}

func TestCleanupOnlyForgetsAnAdoptedAgentAndAdoptionCanBeOff(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Serve()
	first := m.ByHand("claude -- first")
	b := m.AwaitAdopted(1)[0]
	expect.Contains(t, m.Muster("cleanup", b.ID), "stays where it is")
	first.Say("still here")
	m.AwaitTyped("by-hand", "still here")
	m.ByHand("claude -- second")
	second := m.AwaitAdopted(1)[0]
	expect.Equal(t, "the one adopted", rig.ReadFile(transcript(m, second)), "second\n")
	expect.Equal(t, "the trash", m.Muster("trash", "list"), "The trash is empty.")

	m.Restart()
	m.Configure("adopt = false")
	m.WantOffer("")
	m.Configure("")
	m.WantOffer(second.ID)
}

func TestStopEndsOnlyTheAdoptedAgent(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	server := m.Serve()
	term := m.ByHand("claude -- hello")
	b := m.AwaitAdopted(1)[0]
	for range 2 {
		m.Muster("stop", b.ID)
	}
	expect.Equal(t, "what is alive", [2]bool{m.Alive(b.PID), m.Alive(server.PID)}, [2]bool{false, true})
	expect.Equal(t, "its terminal is dead", term.Tmux("display-message", "-p", "-t", term.Pane, "#{pane_dead}"), "0")
	m.Restart()
	m.WantOffer(b.ID + ":stopped-by-user")
	m.Muster("start", b.ID)
	expect.Equal(t, "the conversation", rig.After(m.AwaitStarts(b.ID, 1).Args, "--resume"), b.ConversationID)
}

func TestAHandStartedAgentMovesInOnlyWhenItsTurnHasEnded(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Serve()
	terminal := m.ByHand("claude -- hello")
	terminal.Say("work")
	was := m.AwaitStatus(m.AwaitAdopted(1)[0].ID, "working")
	expect.Contains(t, m.Muster("move-in", was.ID), "when its turn ends")
	expect.Contains(t, m.Muster("move-in", was.ID, "--cancel"), "stays in your terminal")
	m.Muster("rename", was.ID, "mine")
	m.Muster("move-in", "mine")
	expect.Equal(t, "it still runs", m.Alive(was.PID), true)

	terminal.Say("done")
	expect.Equal(t, "its conversation", rig.After(m.AwaitStarts("mine", 1).Args, "--resume"), was.ConversationID)
	expect.Equal(t, "the first process is left", m.Alive(was.PID), false)
	m.AwaitStatus("mine", "idle")
	m.Refused("was not started by hand", "move-in", "mine")
}
