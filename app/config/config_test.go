package config

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func load(t *testing.T, text string) (Config, []string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

const sample = `agent = "mine"
max_age_days = 14
stall_after = "90s"
terminal = ["my term", "-e"]

[agents.mine]
start = ["--id", "{conversation}"]
`

func TestAFileAsPeopleSaveItGivesTheSameConfig(t *testing.T) {
	want := Default()
	want.Agent, want.MaxAgeDays, want.StallAfter, want.Terminal = "mine", 14, Duration(90*time.Second), Words{"my term", "-e"}
	want.Agents = map[string]Agent{"mine": {Start: Words{"--id", "{conversation}"}}}
	wide, _ := binary.Append([]byte{0xFF, 0xFE}, binary.LittleEndian, utf16.Encode([]rune(sample)))
	for name, text := range map[string]string{
		"clean":         sample,
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(sample, "\n", "\r"),
		"UTF-16":        string(wide),
		"blank lines":   "\n\n" + strings.ReplaceAll(sample, "\n", "  \n\n\t"),
		"letter case":   strings.NewReplacer("max_age_days", "MAX_AGE_DAYS", "[agents", "[Agents", "90s", "90 S").Replace(sample),
		"quoted number": strings.Replace(sample, "14", `"14"`, 1),
		"one string":    strings.Replace(sample, `["my term", "-e"]`, `"'my term' -e"`, 1),
	} {
		if got, warnings, err := load(t, text); err != nil || len(warnings) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %q, %v", name, got, warnings, err)
		}
	}
}

func TestAMistakeNamesItsLineAndLeavesTheDefaults(t *testing.T) {
	for _, line := range []string{
		`max_age_days = `, `max_age_days = -1`, `max_age_days = nan`, `max_age_days = "a week"`, `stall_after = 5`, `stall_after = "0s"`,
		`revive_at_once = 0`, `revive_at_once = 2.5`, `terminal = [1]`, `terminal = "a | b"`, `continue_message = 3`,
		`agent = "twice"`, `[agents`,
	} {
		got, _, err := load(t, "agent = \"codex\"\n# a comment\n"+line)
		if err == nil || !strings.Contains(err.Error(), "config.toml, line 3") || !reflect.DeepEqual(got, Default()) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestDoubtfulKeysAreWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		`max-age = 3`:                                "the nearest known key is max_age_days",
		"[agents.x]\nresumes = []":                   "the nearest known key is resume",
		"[agents.x]\nresume = ['{conversation}']":    "its start never names",
		"[agents.x]\nstart = []\nmax_age_days = 3":   "move it above the first [table]",
		"[recovery]\nmax_age_days = 3\n[agents.x]\n": "move it above the first [table]",
	} {
		if _, warnings, err := load(t, text); err != nil || !strings.Contains(strings.Join(warnings, "\n"), want) {
			t.Errorf("%q: got %q, %v; want %q", text, warnings, err, want)
		}
	}
}

func TestAHugeOrDeepFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("#", MaxTextSize+1):    "larger than 256 KiB",
		"a = " + strings.Repeat("[", 100_000): "nested",
		strings.Repeat("a.", 100_000) + "a=1": "nested",
	} {
		if _, _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %.200v, want %q", text, err, want)
		}
	}
}
