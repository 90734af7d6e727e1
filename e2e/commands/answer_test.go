package commands

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAnAnswerReachesOnlyTheQuestionThatWasShown(t *testing.T) {
	m := newMachine(t)
	m.SpawnClaude("a")
	expect.Equal(t, "the inbox", m.Muster("inbox"), "Nothing needs you.")
	m.Refused("asks nothing now", "answer", "a", "allow")
	m.Refused("asks nothing now", "answer", "a")

	m.TypeLine("a", "ask make clean")
	first := m.AwaitQuestion("a", "make clean").Attention.ID
	expect.Contains(t, m.Muster("inbox"), "asks", "Run make clean")
	expect.Contains(t, m.Muster("answer", "a"), "It asks to run:\n\nmake clean", "1  Yes\n  2  No", "--to "+first)
	m.Refused("it takes 1 (Yes), 2 (No)", "answer", "a", "7")
	expect.Contains(t, m.TryMuster("answer", "a", "allow", "--to", "").Stderr, "--to is empty")
	expect.Equal(t, "denying", m.Muster("answer", "a", "deny", "--to", first), "Answered a: No")
	m.AwaitTyped("a", "denied make clean\n")

	m.TypeLine("a", "ask make install")
	m.AwaitQuestion("a", "make install")
	m.Refused("no longer asks that", "answer", "a", "allow", "--to", first)
	m.Muster("answer", "a", "--text", "ask first")
	m.AwaitTyped("a", "denied make install\n")
	m.AwaitQuestion("a", "first")
	m.Muster("answer", "a", "1")
	m.AwaitTyped("a", "allowed first\n")
	expect.Equal(t, "all that it was told", m.Typed("a"), "denied make clean\ndenied make install\nallowed first\n")

	m.Say("a", "gate")
	m.AwaitStatus("a", "waiting")
	m.Refused("cannot read the choices", "answer", "a", "allow")
}

func TestADialogThatIsHalfDrawnHasNotGone(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.OnStart("a", "torn_for=0.1")
	m.SpawnClaude("a")
	m.TypeLine("a", "ask make clean")
	m.Muster("answer", "a", "deny", "--to", m.AwaitQuestion("a", "make clean").Attention.ID)
	m.AwaitTyped("a", "denied make clean\n")
}

func TestAGateIsShownWithItsPlanAndAnsweredLikeAnyQuestion(t *testing.T) {
	m := newMachine(t)
	codev := m.InstallCodev()
	worktree := atGate(m, codev)
	rig.WriteFile(t, worktree+"/codev/plans/1-own.md", "# Two steps")
	expect.Contains(t, m.Muster("answer", "spir-1"), "# Two steps", "Approve")
	m.Muster("answer", "spir-1", "--text", "Split step two")
	expect.Contains(t, rig.ReadFile(codev.Farm+"/sent"), "plan-approval is not approved", "Split step two")
	expect.Equal(t, "porch's calls", rig.ReadFile(m.Home+"/porch.log"), "")
	m.Muster("answer", "spir-1", "allow")
	expect.Contains(t, rig.ReadFile(m.Home+"/porch.log"), "approve 1 plan-approval")
}

func TestNotifyCommandGetsEachNeedAsJSONWithNoDesktop(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("a")
	m.Record("to-phone", "cat > ~/part && mv ~/part ~/notice")
	m.Configure("notify_command = 'to-phone --loud'")
	m.Serve()
	m.Stream("").AwaitStatus("a", "idle")
	m.TypeLine("a", "ask echo $(id) > x")
	rig.Await(t, "the command has run", func() bool { return rig.Exists(m.Home + "/notice") })
	var notice struct {
		Title, Body, ID string
		Whole           bool
		Attention       struct{ ID string }
	}
	rig.Must(t, json.Unmarshal([]byte(rig.ReadFile(m.Home+"/notice")), &notice))
	expect.Equal(t, "the notice", fmt.Sprint(notice.Title, "|", notice.Body, "|", notice.Whole),
		"a is waiting for you|Run echo $(id) > x\nshop · hello from a|true")
	m.Muster("answer", notice.ID, "allow", "--to", notice.Attention.ID)
	m.AwaitTyped("a", "allowed echo $(id) > x\n")
}

func TestThePaneReadsTheConversationAndTheScreenAlsoOfAStoppedBuilder(t *testing.T) {
	m := newMachine(t)
	m.OnStart("a", `clear; printf '\033[1;38;2;255;0;0mred\033[0m\n'`)
	b := m.SpawnClaude("a")
	m.SpawnWorkers("plain")
	rig.WriteFile(t, transcript(m, b), strings.Join([]string{
		`{"type":"user","uuid":"1","parentUuid":null,"message":{"content":"List it"}}`,
		`{"type":"assistant","uuid":"2","parentUuid":"1","message":{"content":` +
			`[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls"}}]}}`,
		`{"type":"user","uuid":"3","parentUuid":"2","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"web"}]}}`,
		`{"type":"assistant","uuid":"4","parentUuid":"3","message":{"content":[{"type":"text","text":"One folder."}]}}`, "",
	}, "\n"))
	m.Serve()
	ref := builder.Ref{Workspace: m.Dir, ID: "a"}
	first := do(m, inspect.Look, ref).Rows[0][0]
	expect.Equal(t, "the screen's first run", fmt.Sprint(first.Text, " ", first.Fore, " ", first.Bold), "red #ff0000 true")

	m.Muster("stop", "a")
	var steps []string
	for _, step := range do(m, inspect.Steps, inspect.StepsRequest{Ref: ref}).Steps {
		steps = append(steps, step.Role+" "+step.Text+" "+step.Output)
	}
	expect.Equal(t, "the steps", strings.Join(steps, "|"), "user List it |tool ls web|assistant One folder. ")
	expect.Equal(t, "there is more than one", do(m, inspect.Steps, inspect.StepsRequest{Ref: ref, Most: 1}).More, true)
	expect.Contains(t, fmt.Sprint(do(m, inspect.Look, ref)), "One folder.")
	ref.ID = "plain"
	expect.Contains(t, refusal(m, inspect.Steps, inspect.StepsRequest{Ref: ref}), "only the conversations of")
}
