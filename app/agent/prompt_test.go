package agent

import (
	"strings"
	"testing"
)

func TestAPromptIsToldFromADialogAndADraftFromASuggestion(t *testing.T) {
	const prose = "Now press Enter to continue."
	for name, c := range map[string]struct {
		agent Agent
		// screen has | for a row's end, and ^ for the cursor if that is shown.
		screen, want string
	}{
		"Claude under prose":       {builtIn["claude"], prose + "|──|❯\u00a0\x1b[7m \x1b[0m|──|  hint", ""},
		"Claude's suggestion":      {builtIn["claude"], "──|❯ \x1b[7mr\x1b[0;2mun the tests\x1b[0m|──", ""},
		"Claude's draft":           {builtIn["claude"], "──|❯ \x1b[38;2;2;2;2mone|  \x1b[7mt\x1b[27mwo|──", "draft one two"},
		"Claude's draft as a list": {builtIn["claude"], "──|❯ 1. Yes, do|──", "draft 1. Yes, do"},
		"Claude's shell mode":      {builtIn["claude"], "──|!|──", "draft !"},
		"Claude's dialog":          {builtIn["claude"], "❯ hello|──| Proceed?| ❯ 1. Yes|   2. No", "dialog"},
		"Codex under prose":        {builtIn["codex"], prose + "|──|› ^\x1b[2mExplain this\x1b[0m|──|  model", ""},
		"Codex's draft":            {builtIn["codex"], "› ^one|  two||  model", "draft one two"},
		"Codex's list":             {builtIn["codex"], "› 1. Update now|  2. Skip", "dialog"},
		"Codex's side":             {builtIn["codex"], "  │› ^Ask|› │", "dialog"},
		"Gemini under prose":       {builtIn["gemini"], prose + "|──|▄▄| >   Type your message or @path|▀▀| workspace", ""},
		"Gemini's draft":           {builtIn["gemini"], "──| hint|▄▄| * one|   two|▀▀| workspace", "draft one two"},
		"Gemini's dialog":          {builtIn["gemini"], "▄▄| > hello|▀▀|│ ● 1. Allow once │", "dialog"},
		"opencode's suggestion":    {builtIn["opencode"], "  ┃|  ┃  ^Ask anything… this|  ┃|  ┃  Build|  ╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀", ""},
		"opencode with a sidebar": {
			builtIn["opencode"], "  ┃           Context|  ┃  one^      12 tokens|  ┃  Build|  ╹▀▀▀▀▀▀▀▀", "draft one",
		},
		"opencode's list":             {builtIn["opencode"], "   ^Search|  ┃|  ┃  Build|  ╹▀▀▀▀▀▀▀▀", "dialog"},
		"Copilot under prose":         {builtIn["copilot"], prose + "| /shop|──|❯ ^|──| hint", ""},
		"Copilot's draft":             {builtIn["copilot"], " /shop|──|❯ one|  two^|──| hint", "draft one two"},
		"Copilot's shell mode":        {builtIn["copilot"], " /shop|──|! ^\x1b[2mExecute\x1b[0m|──| hint", "draft !"},
		"Copilot with a sidebar":      {builtIn["copilot"], " first │ /shop| other │──|       │❯ one^|       │──", "draft one"},
		"Copilot's box for an answer": {builtIn["copilot"], " ❯ Other|──|──|❯ ^|──", "dialog"},
		"Copilot as it loads":         {builtIn["copilot"], "Resuming session…", ""},
		"Copilot's sidebar":           {builtIn["copilot"], " a │ /shop| b │──|   │❯|   │──| x │ → focus timeline", "dialog"},
		"pi under prose":              {builtIn["pi"], prose + "|──|^|──|/shop", ""},
		"pi's draft":                  {builtIn["pi"], "── Working ──|one|> two^|──|/shop", "draft one > two"},
		"pi's list":                   {builtIn["pi"], "──|> ^||→ Auto-compact|──|/shop", "dialog"},
		"pi's question":               {builtIn["pi"], "──|| Go on?|| → Yes|   No|──|/shop", "dialog"},
		"a plain command":             {command{}, prose, "dialog"},
	} {
		above, _, shown := strings.Cut(c.screen, "^")
		row := 0
		if shown {
			row = strings.Count(above, "|")
		}
		prompt, dialog := ReadScreen(c.agent, ParseScreen(strings.NewReplacer("|", "\n", "^", "").Replace(c.screen), row, shown))
		got := ""
		if dialog != "" {
			got = "dialog"
		} else if prompt.Draft != "" {
			got = "draft " + prompt.Draft
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
