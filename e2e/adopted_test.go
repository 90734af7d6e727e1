package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

// byHand runs a command in a shell in a terminal of the user's own.
func byHand(m *rig.Machine, command string) terminal {
	m.T.Helper()
	term := terminal{m: m}
	term.window = term.tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "120", "-y",
		"40", "-c", m.Dir, "sh", "-c", command+"; sleep 1000")
	return term
}

// say types a line into the stand-in for Claude, as a person would.
func (term terminal) say(line string) {
	term.m.T.Helper()
	rig.Await(term.m.T, "the stand-in is ready", func() bool { return strings.Contains(term.Screen(), "conversation") })
	term.tmux("send-keys", "-t", term.window, "-l", line, ";", "send-keys", "-t", term.window, "Enter")
}

func serve(m *rig.Machine) *rig.Background {
	m.T.Helper()
	server := m.Start(rig.Binary("muster"), "serve")
	rig.Await(m.T, "the API is served", func() bool {
		return m.Try(rig.Need(m.T, "curl"), "-sf", "--unix-socket", m.MusterHome+"/run/api.sock",
			"http://localhost/api/snapshot").Status == 0
	})
	return server
}

func adoptedOf(m *rig.Machine) []rig.Builder {
	return slices.DeleteFunc(m.List().Builders, func(b rig.Builder) bool { return b.Source != "adopted" })
}

// awaitAdopted waits until n agents are adopted, each with its conversation.
func awaitAdopted(m *rig.Machine, n int) (adopted []rig.Builder) {
	m.T.Helper()
	defer func() {
		if m.T.Failed() {
			m.T.Logf("adopted: %+v", adopted)
		}
	}()
	rig.Await(m.T, fmt.Sprint(n, " are adopted"), func() bool {
		adopted = adoptedOf(m)
		return len(adopted) == n && !slices.ContainsFunc(adopted, func(b rig.Builder) bool { return b.ConversationID == "" })
	})
	return adopted
}

func TestAnAgentStartedByHandComesBackInMustersTmux(t *testing.T) {
	m := newMachine(t)
	// One was running before Muster was, and one comes later, in an account of its own.
	early := byHand(m.In(m.Dir+"/web"), "ANTHROPIC_MODEL=small ANTHROPIC_API_KEY=secret-27182 claude --model opus -- hello")
	early.say("/clear")
	early.say("work")
	awaitTyped(m, "by-hand", "work")
	rig.WriteFile(t, m.Home+"/.bashrc", "export CLAUDE_CONFIG_DIR=$HOME/other ANTHROPIC_API_KEY=secret-27182\n")
	serve(m)
	awaitAdopted(m, 1)
	byHand(m, "CLAUDE_CONFIG_DIR=$HOME/other claude -- hello")
	adopted := awaitAdopted(m, 2)
	equal(t, "the first", fmt.Sprint(adopted[0].Agent, " ", adopted[0].Status, " ", adopted[0].Workspace), "claude working "+m.Dir)
	m.Refused("the terminal that you started it in", "attach", adopted[0].ID)
	m.Refused("type it there", "send", adopted[0].ID, "hello")

	m.Restart()
	m.Configure(`continue_message = "carry on"`)
	m.RecoverAll(2, "--continue")
	start := m.AwaitStarts(adopted[0].ID, 1)
	equal(t, "the folder and settings", start.Dir+" "+start.Env["ANTHROPIC_MODEL"]+" "+start.Env["CLAUDE_CONFIG_DIR"], m.Dir+"/web small ")
	equal(t, "the arguments", strings.Join(start.Args, " "),
		"--model opus --settings "+after(start.Args, "--settings")+" --resume "+adopted[0].ConversationID)
	awaitTyped(m, adopted[0].ID, "carry on")
	equal(t, "the transcript", rig.ReadFile(transcript(m, adopted[0])),
		"work\nThe machine restarted in the middle of your turn. carry on\n")
	equal(t, "the source", m.Find(adopted[1].ID).Source, "muster")
	equal(t, "files with the secret", m.Try("grep", "-rl", "secret-27182", m.MusterHome).Stdout, "")
	contains(t, m.Muster("cleanup", adopted[0].ID), "stays where it is")
}

func TestOnlyInteractiveAgentsOfTheUsersOwnAreAdopted(t *testing.T) {
	m := newMachine(t)
	serve(m)
	m.SpawnClaude("own")
	rig.WriteFile(t, m.Root+"/shellper-main.js", "#!/bin/sh\nclaude -- codevs\n")
	for _, command := range []string{
		"claude -p headless", "sleep 1000 | claude -- piped", m.Root + "/shellper-main.js", "tail -f /dev/null claude",
	} {
		byHand(m, command)
	}
	m.AwaitStarts("by-hand", 3)
	sandboxed := byHand(m, "HOME="+m.Root+"/sandbox claude -- sandboxed")
	rig.Await(t, "the sandboxed one is up", func() bool { return strings.Contains(sandboxed.Screen(), "conversation") })
	onStart(m, "by-hand",
		`[ $n = 4 ] && { exec 3<&0; claude -- sub-agent <&3 & until [ -e "$HOME/starts/by-hand/5" ]; do sleep 0.01; done; }`)
	byHand(m, "claude -- mine")
	m.AwaitStarts("by-hand", 5)
	equal(t, "the one adopted", rig.ReadFile(transcript(m, awaitAdopted(m, 1)[0])), "mine\n")
}

func TestAnEndingIsTheUsersOnlyIfMusterOutlivesIt(t *testing.T) {
	m := newMachine(t)
	m.Configure(`adopt_grace = "1s"`)
	serve(m)
	quit := byHand(m, "claude -- quit")
	id := awaitAdopted(m, 1)[0].ID
	quit.say("/exit")
	rig.Await(t, "the quit is noted", func() bool { return m.Try("grep", "-rq", `"intent":"stopped"`, m.MusterHome+"/notes").Status == 0 })
	// It stays to be found and started, through a restart too, until the age limit.
	m.Restart()
	m.WantOffer(id + ":stopped-by-user")
	m.Configure("max_age_days = 0.00001")
	server := serve(m)
	awaitAdopted(m, 0)

	// A shutdown closes the terminal first, and ends Muster within the two minutes.
	m.Configure("")
	last := byHand(m, "claude -- at work")
	id = awaitAdopted(m, 1)[0].ID
	last.tmux("kill-server")
	m.AwaitStatus(id, "stopped")
	m.WantOffer(id + ":stopped-by-user")
	m.Signal("TERM", server.PID)
	rig.Await(t, "Muster has ended", server.Ended)
	m.WantOffer(id)

	// The next Muster saw no ending, so outliving it proves nothing.
	m.Restart()
	m.Configure(`adopt_grace = "1ms"`)
	serve(m)
	witness := byHand(m, "claude -- witness")
	second := awaitAdopted(m, 2)[1].ID
	witness.say("/exit")
	m.AwaitStatus(second, "stopped")
	m.Muster("cleanup", second)
	m.WantOffer(id)
}

func TestOneResumedByHandIsNotStartedTwice(t *testing.T) {
	m := newMachine(t)
	own := m.SpawnClaude("own")
	serve(m)
	byHand(m, "claude -- hello")
	b := awaitAdopted(m, 1)[0]
	m.Restart()
	byHand(m, "claude --resume "+b.ConversationID)
	m.AwaitStatus(b.ID, "idle")
	contains(t, m.Apply(b.ID)[b.ID].Error, "it is running")

	serve(m)
	byHand(m.In(own.WorktreePath), "claude --resume "+own.ConversationID)
	equal(t, "the first adopted", awaitAdopted(m, 2)[0].ID, b.ID)
	contains(t, m.Apply("own")["own"].Error, "its conversation is open in claude-")
	equal(t, "starts by Muster", len(m.Starts(b.ID))+len(m.Starts("own")), 1)

	// Both have that conversation now, and only one may resume it.
	twin := awaitAdopted(m, 2)[1]
	m.Restart()
	results := m.Apply()
	equal(t, "revived: the builder, and its twin", fmt.Sprint(results["own"].OK, results[twin.ID].OK), "true false")
	m.Muster("stop", "own")
	m.Muster("start", twin.ID)
	m.Refused("the conversation of own is open in "+twin.ID, "start", "own")
}

func TestCleanupOnlyForgetsAnAdoptedAgentAndAdoptionCanBeOff(t *testing.T) {
	m := newMachine(t)
	serve(m)
	first := byHand(m, "claude -- first")
	b := awaitAdopted(m, 1)[0]
	contains(t, m.Muster("cleanup", b.ID), "stays where it is")
	first.say("still here")
	awaitTyped(m, "by-hand", "still here")
	byHand(m, "claude -- second")
	second := awaitAdopted(m, 1)[0]
	equal(t, "the one adopted", rig.ReadFile(transcript(m, second)), "second\n")
	equal(t, "the trash", m.Muster("trash", "list"), "The trash is empty.")

	m.Restart()
	m.Configure("adopt = false")
	m.WantOffer("")
	m.Configure("")
	m.WantOffer(second.ID)
}

func TestStopEndsOnlyTheAdoptedAgent(t *testing.T) {
	m := newMachine(t)
	server := serve(m)
	term := byHand(m, "claude -- hello")
	b := awaitAdopted(m, 1)[0]
	for range 2 {
		m.Muster("stop", b.ID)
	}
	equal(t, "what is alive", [2]bool{m.Alive(b.PID), m.Alive(server.PID)}, [2]bool{false, true})
	equal(t, "its terminal is dead", term.tmux("display-message", "-p", "-t", term.window, "#{pane_dead}"), "0")
	m.Restart()
	m.WantOffer(b.ID + ":stopped-by-user")
	m.Muster("start", b.ID)
	equal(t, "the conversation", after(m.AwaitStarts(b.ID, 1).Args, "--resume"), b.ConversationID)
}

// openingFlags give a real agent its first message on the command line.
var openingFlags = map[string]string{"claude": "--", "codex": "--no-daemon --", "gemini": "-i", "opencode": "--prompt"}

func askByHand(m *rig.Machine, model *rig.Model, command, words string) terminal {
	m.T.Helper()
	term := byHand(m, fmt.Sprintf("%s '%s'", command, words))
	model.AwaitRequest(words)
	rig.Await(m.T, "the terminal shows the answer", func() bool { return strings.Contains(term.Screen(), "The mock has answered.") })
	return term
}

func TestRealAgentsStartedByHandComeBack(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		serve(m)
		askByHand(m, model, name+" "+openingFlags[name], "the word is dingo")
		b := awaitAdopted(m, 1)[0]
		equal(t, "the agent", b.Agent, name)
		m.Restart()
		model.Start()
		m.AtLogin().RecoverAll(1)
		converse(m, model, b.ID, "what was the word")
		contains(t, model.Requests()[0], "the word is dingo")
	})
}

// By default Codex works in a daemon, so two in one folder cannot be told apart.
func TestWhereARealConversationIsAGuessTheUserChooses(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	serve(m)
	askByHand(m, model, "codex --", "I write the code")
	askByHand(m, model, "codex --", "I read the code")
	type choice struct{ ID, Opening string }
	var choices []choice
	var first string
	rig.Await(t, "the first has two conversations to choose from", func() bool {
		builders := rig.Decode[struct {
			Builders []struct {
				ID            string
				Conversations []choice
			}
		}](m, m.Muster("list", "--json")).Builders
		if len(builders) == 2 && len(builders[1].Conversations) > 0 {
			first, choices = builders[0].ID, builders[0].Conversations
		}
		return len(choices) == 2
	})
	m.Restart()
	model.Start()
	for _, verdict := range m.Offer().Recoverable {
		contains(t, verdict.Notice, "is a guess")
	}
	contains(t, m.AtLogin().Apply()[first].Error, "--conversation")
	m.Refused("is not among", "recover", "--apply", first, "--conversation", "another")

	equal(t, "the older choice", choices[1].Opening, "I write the code")
	m.AtLogin().RecoverAll(1, first, "--conversation", choices[1].ID)
	request := converse(m, model, first, "who are you")
	equal(t, "it remembers", [2]bool{strings.Contains(request, "I write the code"), strings.Contains(request, "I read the code")},
		[2]bool{true, false})
}
