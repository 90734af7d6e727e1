package agent

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudesHooksReportATurnsToolsOnce(t *testing.T) {
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	if err := json.Unmarshal(claudeHooks(), &settings); err != nil {
		t.Fatal(err)
	}
	report := filepath.Join(t.TempDir(), "a report")
	for event := range strings.FieldsSeq("PostToolUse PostToolUse PermissionRequest PostToolUse PostToolUse UserPromptSubmit Stop") {
		hook := exec.Command("sh", "-c", settings.Hooks[event][0].Hooks[0].Command)
		hook.Env, hook.Stdin = []string{ReportVariable + "=" + report}, strings.NewReader(`{"session_id":"a","prompt":"\"session_id\":\"b\""}`)
		if output, err := hook.CombinedOutput(); err != nil || len(output) > 0 {
			t.Fatalf("%s: %v: %s", event, err, output)
		}
	}
	if got, _ := os.ReadFile(report); string(got) != "working a\nwaiting a\nworking a\nworking a\nidle a\n" {
		t.Fatalf("the report is %q", got)
	}
}
