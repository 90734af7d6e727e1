package e2e

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/agent"
	_ "github.com/muster-app/muster/app/agent/builtin"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// whichStore is a question as most agents' tools take it, with what one of them needs beside its words.
func whichStore(needed string) string {
	return `{"questions":[{"question":"Which store?","header":"Store",` + needed +
		`,"options":[{"label":"Yes","description":"The usual"},{"label":"Paper","description":"A ledger"}]}]}`
}

// questionTools have each agent's tool for asking the user, and its input.
var questionTools = map[string][2]string{
	"claude":   {"AskUserQuestion", whichStore(`"multiSelect":false`)},
	"codex":    {"request_user_input", whichStore(`"id":"store"`)},
	"copilot":  {"ask_user", `{"message":"Which store?","requestedSchema":{"properties":{"s":{"type":"string","enum":["Yes","Paper"]}}}}`},
	"gemini":   {"ask_user", whichStore(`"type":"choice"`)},
	"opencode": {"question", whichStore(`"multiple":false`)},
}

// commandLines is for the agents whose choices leave the screen under a long command, so that only a terminal can answer that.
var commandLines = map[string]int{"pi": 10}

// ask has the agent ask to run a command, and returns it as it waits.
func (s *scene) ask(command string) rig.Builder {
	s.T.Helper()
	s.model.Run(command)
	s.Muster("send", "a", s.nextWord())
	return s.AwaitQuestion("a", strings.Fields(command)[1])
}

// pressAtDialog presses a key as a person does, who has read the dialog first, and waits until that shows.
func (s *scene) pressAtDialog(key string) {
	s.T.Helper()
	shown := func() string { return s.Tmux("capture-pane", "-pe", "-t", s.Pane("a")) }
	seen := time.Now()
	kind, _ := agent.BuiltIn(s.Find("a").Agent)
	rig.Await(s.T, "the dialog takes keys",
		func() bool { return time.Since(seen) > agent.MenuOn(kind, agent.ParseScreen(shown(), 0, false)).Deaf })
	before := shown()
	s.keys(key)
	rig.Await(s.T, "the key shows", func() bool { return shown() != before })
}

func (s *scene) has(file string) bool { return rig.Exists(s.Find("a").WorktreePath + "/" + file) }

func (s *scene) awaitFile(file string) {
	s.T.Helper()
	rig.Await(s.T, file+" is made", func() bool { return s.has(file) })
	s.AwaitStatus("a", "idle")
}

// The conformance suite: allow, deny, a late answer, a refusal in words, a change to a file, and a question.
func TestEveryAgentCanBeAnswered(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		settings := m.Home + "/.config/opencode/opencode.json"
		rig.WriteFile(t, settings, strings.Replace(rig.ReadFile(settings), `"bash": "ask"`, `"bash": "ask", "edit": "ask"`, 1))
		s := newScene(name, m, model, realAgent[name].gateFlags...)

		// The command is longer than the screen, and is known whole all the same.
		long := "touch allowed" + strings.Repeat("\ntouch 'one of many more files'", cmp.Or(commandLines[name], 60))
		asked := s.ask(long).Attention
		expect.Equal(t, "what is asked", asked.Kind+" "+asked.Command, "permission "+long)
		m.Muster("answer", "a", "allow", "--to", asked.ID)
		s.awaitFile("allowed")
		m.Refused("no longer asks", "answer", "a", "allow", "--to", asked.ID)

		// The user's own move in the terminal changes neither the question nor what an answer means.
		asked = s.ask("touch denied").Attention
		s.pressAtDialog(cmp.Or(map[string]string{"opencode": "Right"}[name], "Down"))
		m.Muster("answer", "a", "deny", "--to", asked.ID)
		m.AwaitStatus("a", "idle")
		expect.Equal(t, "the denied command has run", s.has("denied"), false)

		// It is answered in its terminal, and then asks the very same again.
		late := s.ask("mkdir twice").Attention
		s.pressAtDialog("Enter")
		s.awaitFile("twice")
		m.Run("rmdir", m.Find("a").WorktreePath+"/twice")
		again := s.ask("mkdir twice").Attention
		m.Refused("no longer asks", "answer", "a", "allow", "--to", late.ID)
		expect.Equal(t, "the question after a late answer", m.Find("a").Attention.ID, again.ID)
		m.Muster("answer", "a", "--text", "make no folder")
		awaitAnswer(m, model, "a", "make no folder")
		expect.Equal(t, "the refused command has run", s.has("twice"), false)

		if name == "pi" {
			return // it has no dialog for a change, and no tool for a question
		}
		model.Edit()
		m.Muster("send", "a", s.nextWord())
		asked = m.AwaitQuestion("a", "Change made-by-the-mock").Attention
		expect.Contains(t, asked.Change, "+a line from the mock")
		m.Muster("answer", "a", asked.Choices[0].Key)
		s.awaitFile("made-by-the-mock")

		answerQuestions(s, name)
	})
}

func answerQuestions(s *scene, name string) {
	if name == "codex" {
		s.keys("BTab") // only its plan mode has the tool
		s.AwaitScreen("a", "Plan mode")
	}
	question := func() {
		s.model.Call(questionTools[name][0], questionTools[name][1])
		s.Muster("send", "a", s.nextWord())
		asked := s.AwaitQuestion("a", "Which store?").Attention
		expect.Equal(s.T, "the question", asked.Kind+": "+asked.Choices[1].Key+" "+asked.Choices[1].Label, "question: 2 Paper")
	}
	// sent returns how often the model's latest request has a word.
	sent := func(word string) int {
		requests := s.model.Requests()
		return strings.Count(requests[len(requests)-1], word)
	}
	question()
	s.Refused("2 (Paper)", "answer", "a", "allow")
	s.Muster("answer", "a", "2")
	rig.Await(s.T, "the model has the choice beside its own option", func() bool { return sent("Paper") > 1 })
	s.AwaitStatus("a", "idle")
	question()
	s.Muster("answer", "a", "--text", "clay tablets")
	s.model.AwaitRequest("clay tablets")
}

func TestAPlanOfClaudesIsShownAndAnswered(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	s := newScene("claude", m, model, "--permission-mode", "plan")
	// Claude tells the model where the plan belongs.
	_, rest, _ := strings.Cut(model.AwaitRequest("/.claude/plans/"), "/.claude/plans/")
	file, _, _ := strings.Cut(rest, ".md")
	const plan = "# Ledger\n\n1. Add the table\n2. Fill it\n"
	rig.WriteFile(t, m.Home+"/.claude/plans/"+file+".md", plan)
	propose := func() {
		model.Call("ExitPlanMode", "{}")
		m.Muster("send", "a", s.nextWord())
		expect.Equal(t, "the plan", m.AwaitQuestion("a", "Ledger").Attention.Plan, plan)
	}
	propose()
	m.Muster("answer", "a", "--text", "begin with the tests")
	model.AwaitRequest("begin with the tests")
	m.AwaitStatus("a", "idle")
	propose()
	expect.Equal(t, "allowing", m.Muster("answer", "a", "allow"), "Answered a: Yes, manually approve edits")
	m.AwaitScreen("a", "manual mode")
}

func TestAPlanOfCopilotsIsShownAndAnswered(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	model.Call("exit_plan_mode", `{"summary":"Add the ledger"}`)
	m.Serve()
	stream := m.Stream("")
	m.Spawn("a", "--agent", "copilot", "--mode", "plan", "--prompt", "make a plan")
	stream.AwaitStatus("a", "waiting") // no hook says so
	expect.Equal(t, "the plan", m.AwaitQuestion("a", "ledger").Attention.Plan, "Add the ledger")
	model.Call("exit_plan_mode", `{"summary":"Add the tests","recommendedAction":"interactive"}`)
	m.Muster("answer", "a", "--text", "begin with the tests")
	model.AwaitRequest("begin with the tests")
	m.AwaitQuestion("a", "Add the tests")
	expect.Contains(t, m.Muster("answer", "a", "1"), "Accept plan")
	m.AwaitStatus("a", "idle")
}

func TestADialogForTrustIsShownAndAnswered(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		if name == "opencode" {
			t.Skip("it has no such dialog")
		}
		m.Shell("git clone -q . ~/stranger")
		if name == "pi" {
			m.Shell(`cd ~/stranger; mkdir .pi; echo {} > .pi/settings.json; git add .pi; git commit -qm "Give pi something to ask about"`)
		}
		there := m.In(m.Home + "/stranger")
		there.Spawn("a", "--agent", name)
		asked := there.AwaitQuestion("a", "rust").Attention
		expect.Equal(t, "its kind", asked.Kind, "dialog")
		there.Muster("answer", "a", "allow", "--to", asked.ID)
		there.AwaitStatus("a", "idle")
		converse(there, model, "a", "hello there")
	})
}

func TestARealAgentMovesIntoMusterAtTheEndOfItsTurn(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		m.Serve()
		model.Hold(true)
		m.ByHand(name + " " + openingFlags[name] + " 'the word is dingo'")
		model.AwaitRequest("the word is dingo")
		id := m.AwaitAdopted(1)[0].ID
		expect.Contains(t, m.AwaitStatus(id, "working").RunsIn, "tmux, pane %")
		expect.Contains(t, m.Muster("move-in", id), "when its turn ends")
		model.Hold(false)
		rig.Await(t, "it has moved", func() bool { b := m.Find(id); return b.Source == "muster" && b.Status == "idle" })
		expect.Contains(t, converse(m, model, id, "what was the word"), "the word is dingo", "The mock has answered.")
	})
}
