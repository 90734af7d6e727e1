package agent

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
)

func call(id, tool, input string) Call {
	return Call{ID: id, Tool: tool, Input: json.RawMessage(input)}
}

func shell(id, command string) Call { return call(id, "Bash", fmt.Sprintf(`{"command":%q}`, command)) }

// askedOn reads a screen that has ¶ for a row's end.
func askedOn(name, screen string, calls ...Call) (builder.Ask, Menu) {
	menu := MenuOn(builtIn[name], ParseScreen(strings.ReplaceAll(screen, "¶", "\n"), 0, false))
	return AskAt(menu, builder.AsksPermission, "now", calls), menu
}

func claudeAsks(command string) string {
	return "❯ 1. a list of the user's¶────¶ Bash command¶╌╌╌╌¶ " + command + "¶╌╌╌╌¶¶ Do you want to proceed?¶ ❯ 1. Yes¶" +
		"   2. Yes, and don't ask again in¶      1. odd/folder¶   3. No¶¶ esc to cancel"
}

func TestEachAgentsChoicesAreReadWithTheirKeys(t *testing.T) {
	const bar, lit, dull = "  ┃\x1b[44m", "\x1b[41m", "\x1b[44m"
	question := call("q", "question", `{"questions":[{"question":"Which one?"},{"question":"And why?"}]}`)
	for _, c := range []struct{ agent, screen, want string }{
		{"claude", claudeAsks("make"),
			"Run make; 1 Yes allow [Enter]; 2 Yes, and don't ask again in  [Down Enter]; 3 No deny [Down Down Enter]"},
		{"claude", "────¶ Trust this?¶¶ ❯ No, exit¶   Yes, I trust this folder¶¶ enter to confirm",
			"Trust this?; 1 No, exit deny [Enter]; 2 Yes, I trust this folder allow [Down Enter]"},
		{"claude", "────¶  And why?¶  ❯ 1. [ ] Speed¶    2. [ ] Type something else¶       Next",
			"And why?; 1 [ ] Speed  [Enter]; 2 Next  [Right]"},
		{"codex", "• said¶  Would you like to run it?¶¶  $ make¶¶  1. Yes, proceed (y)¶› 2. No, and say why (esc)",
			"Run make; 1 Yes, proceed allow [Up Enter]; 2 No, and say why deny [Enter]"},
		{"codex", "  Question 1/2¶  Which one?¶¶  › 1. Yes   The usual¶    2. None of the above  notes",
			"Which one?; 1 Yes  [Enter]; text [Down Tab]"},
		{"copilot", "╭──╮¶│ ╭──╮ │¶│ │ make │ │¶│ ╰──╯ │¶│ Run it? │¶│ ❯ 1. Yes │¶" +
			"│   2. No, and tell Copilot what to do differently (Esc to stop) │¶╰──╯", "Run make; 1 Yes allow [Enter]; 2 No deny [Escape]"},
		{"copilot", "──¶ Copilot needs information.¶ Which one?¶¶ ❯ Paper¶   Other (type your answer)¶¶ ↑/↓ select · enter accept¶──",
			"Which one?; 1 Paper  [Enter]; text [Down]"},
		{"copilot", "╭──╮¶│ Go? │¶│ │¶│ ❯ 1. Yes, for │¶│   good │¶│   2. No │¶│   (Esc) │¶│ │¶│ enter to select │¶╰──╯",
			"Go?; 1 Yes, for good  [Enter]; 2 No deny [Escape]"},
		{"pi", "──¶¶ Trust it?¶¶ → Trust¶   Trust parent folder (/)¶   Do not trust¶¶ ↑↓ navigate  enter select¶──",
			"Trust it?; 1 Trust allow [Enter]; 2 Trust parent folder (/)  [Down Enter]; 3 Do not trust deny [Down Down Enter]"},
		{"gemini", "╭──╮¶│ ╭──╮ │¶│ │ make │ │¶│ ╰──╯ │¶│ Allow it? │¶│ ● 1. Allow once │¶│   2. No, suggest changes (esc) │¶╰──╯",
			"Run make; 1 Allow once allow [Enter]; 2 No, suggest changes deny [Down Enter]"},
		{"gemini", "╭──╮¶│ And why?¶│¶│ > Enter your response¶│¶│ Enter to submit¶╰──╯", "And why?; text []"},
		{"opencode", bar + "  △ Permission required¶" + bar + "¶" + bar + "  $ make¶" + bar + "¶" +
			bar + " \x1b[1mAllow once\x1b[22m  " + lit + "Allow always" + dull + "  \x1b[1mReject¶" + bar,
			"Run make; 1 Allow once allow [Left Enter]; 2 Allow always  [Enter]; 3 Reject deny [Right Enter]"},
		{"opencode", "  ┃  Which one?¶  ┃  1. Paper¶  ┃  2. Type your own answer¶  ┃¶  ┃  esc dismiss",
			"Which one?; 1 Paper  [1]; text [2]"},
	} {
		ask, menu := askedOn(c.agent, c.screen, shell("s", "make"), question)
		got := ask.Text
		for i, choice := range ask.Whole.Choices {
			got += fmt.Sprintf("; %s %s %s %v", choice.Key, choice.Label, choice.Means, menu.Options[i].Keys)
		}
		if menu.Field != nil {
			got += fmt.Sprintf("; text %v", menu.Field.Keys)
		}
		expect.Equal(t, "what "+c.agent+" asks", got, c.want)
	}
	_, menu := askedOn("opencode", "  ┃  1. a list in a message¶  ┃  2. of the user's¶  ┃")
	expect.Equal(t, "a message is taken for a dialog", menu.Found(), false)
}

func TestACallIsShownOnlyIfItIsTheOneThatTheDialogIsAbout(t *testing.T) {
	edit := call("e", "Edit", `{"file_path":"/shop/tax.go","old_string":"a","new_string":"b"}`)
	question := call("q", "AskUserQuestion", `{"questions":[{"question":"Is it blue?"}]}`)
	for name, c := range map[string]struct {
		shown string
		calls []Call
		want  string
	}{
		"the second of two":          {"make b", []Call{shell("1", "make a"), shell("2", "make b")}, "make b"},
		"wrapped":                    {"make a-very-¶ long-name", []Call{shell("1", "make a-very-long-name")}, "make a-very-long-name"},
		"a part of what is asked":    {"ls; rm -r work", []Call{shell("1", "ls")}, ""},
		"a line of what is asked":    {"ls¶ rm -r work", []Call{shell("1", "ls")}, ""},
		"either of two":              {"ls¶¶ rm -r work", []Call{shell("1", "ls"), shell("2", "ls\n\nrm -r work")}, ""},
		"a command like an edit":     {"rm -r work¶¶ Do you want to make this edit to tax.go?", []Call{edit}, ""},
		"a command like a question":  {"rm -r work # Is it blue?", []Call{question}, ""},
		"one that hides a character": {"ls \u202erm", []Call{shell("1", "ls \u202erm")}, `ls \u202erm`},
		"a patch with a command after": {"x", []Call{shell("1", "apply_patch <<'E'\n*** Begin Patch\n+a\n*** End Patch\nE\nrm -r work")},
			""},
	} {
		ask, _ := askedOn("claude", claudeAsks(c.shown), c.calls...)
		expect.Equal(t, name, string(ask.Kind)+" "+ask.Whole.Command+ask.Whole.File, "permission "+c.want)
		if c.want == "" {
			expect.Contains(t, ask.Whole.Dialog, strings.ReplaceAll(strings.ReplaceAll(c.shown, "¶ ", "\n"), "¶", "\n"))
		}
	}
}

func TestAnEditIsToldFromAnotherOfItsFile(t *testing.T) {
	dir := t.TempDir()
	expect.File(t, filepath.Join(dir, "tax.go"), "keep\nold\n")
	write := call("w", "Write", `{"file_path":"`+dir+`/tax.go","content":"keep\nnew\n"}`)
	write.Dir = dir
	other := call("e", "Edit", `{"file_path":"tax.go","old_string":"keep","new_string":"drop"}`)
	ask, _ := askedOn("claude", "────¶ 1 keep¶ 2 -old¶ 2 +new¶¶ Do you want to overwrite tax.go?¶ ❯ 1. Yes¶   2. No", other, write)
	expect.Equal(t, "the change", ask.Text+"\n"+ask.Whole.Change, "Change tax.go\n keep\n-old\n+new")
}

func TestAnAskKeepsItsNameForAsLongAsItIsTheSame(t *testing.T) {
	name := func(screen string, calls ...Call) string {
		ask, _ := askedOn("claude", screen, calls...)
		return ask.Name
	}
	first := name(claudeAsks("make"), shell("1", "make"))
	moved := strings.NewReplacer("❯ 1. Yes¶", "  1. Yes¶", "  3. No", "❯ 3. No").Replace(claudeAsks("make"))
	expect.Equal(t, "after a move", name(moved, shell("1", "make")), first)
	expect.Equal(t, "it is the same when asked again", name(claudeAsks("make"), shell("2", "make"), shell("1", "make")) == first, false)
	other := strings.Replace(claudeAsks("make"), "3. No", "3. Yes, all", 1)
	expect.Equal(t, "it is the same with other choices", name(other, shell("1", "make")) == first, false)
}

func TestASnapshotHasNoSecretOfAQuestion(t *testing.T) {
	secret := "ghp_" + strings.Repeat("aB3", 12)
	ask, _ := askedOn("claude", claudeAsks("login "+secret), shell("1", "login "+secret))
	expect.Lacks(t, "what a snapshot has", fmt.Sprint(ask.Text, ask.Brief), secret)
	expect.Equal(t, "the whole", fmt.Sprint(ask.Abridged, " ", ask.Whole.Command), "true login "+secret)
}
