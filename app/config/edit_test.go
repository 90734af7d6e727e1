package config

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestSetKeepsAllElse(t *testing.T) {
	for name, c := range map[string]struct{ text, value, want string }{
		"an empty file":       {"", `"x"`, "agent = \"x\"\n"},
		"a comment beside it": {"# Mine\n  Agent='a#b'   # why\nadopt = true", `"x"`, "# Mine\n  Agent = \"x\"   # why\nadopt = true"},
		"a list over lines": {
			"agent = [\n  \"a]\", # first\n  'b',\n] # last\n# next\n", `"x"`, "# first\nagent = \"x\" # last\n# next\n",
		},
		"a key within text": {
			"continue_message = \"\"\"\nagent = 1\n[x]\n\"\"\"", `"x"`,
			"continue_message = \"\"\"\nagent = 1\n[x]\n\"\"\"\nagent = \"x\"\n",
		},
		"a table's own key": {
			"# Top\n\n# My tool\n[agents.a]\nagent = 1\n", `"x"`, "# Top\n\nagent = \"x\"\n# My tool\n[agents.a]\nagent = 1\n",
		},
		"a key commented out": {"# agent = \"a\"\n", `"x"`, "# agent = \"a\"\nagent = \"x\"\n"},
		"a removal":           {"adopt = true\n\"agent\" = \"a\" # why\n", "", "adopt = true\n# why\n"},
	} {
		if got := Set(c.text, "agent", c.value); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSetReachesIntoATable(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "[history]\nlimit = 9\n",
		"limit = 1\n[agents.a]\nlimit = 2":      "limit = 1\n[agents.a]\nlimit = 2\n\n[history]\nlimit = 9\n",
		"[ history ] # kept\nlimit = 2 # too\n": "[ history ] # kept\nlimit = 9 # too\n",
		"[history]\n\n[agents.a]\nlimit = 2\n":  "[history]\n\nlimit = 9\n[agents.a]\nlimit = 2\n",
		"history.limit = 2\n":                   "history.limit = 9\n",
	} {
		if got := Set(text, "history.limit", "9"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRewriteKeepsTheFileAsItWasSaved(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "dotfile"), filepath.Join(dir, "config.toml")
	if err := errors.Join(os.WriteFile(target, []byte("\ufeff# Mine\r\nagent = 'a'\r\n"), 0o640), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	if err := Rewrite(link, func(text string) (string, error) { return Set(text, "agent", "'b'"), nil }); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); string(got) != "\ufeff# Mine\r\nagent = 'b'\r\n" || info.Mode().Perm() != 0o640 {
		t.Fatalf("got %q with mode %v", got, info.Mode())
	}
}
