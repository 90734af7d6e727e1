//go:build unix

package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
)

// hooksIn returns each event's hook, as handed out from a support folder of that name.
func hooksIn(t *testing.T, support string) map[string]claudeHook {
	t.Helper()
	flags, err := claudeHookFlags(agent.Launch{Support: filepath.Join(t.TempDir(), support)})
	if err != nil {
		t.Fatal(err)
	}
	settings, err := safefile.ReadJSON[map[string]map[string][]claudeHookGroup](flags[1])
	if err != nil {
		t.Fatal(err)
	}
	hooks := map[string]claudeHook{}
	for event, groups := range settings["hooks"] {
		hooks[event] = groups[0].Hooks[0]
	}
	return hooks
}

// fire runs a hook as Claude does, and returns what it wrote to standard error.
func fire(t *testing.T, hook claudeHook, knowsArgs bool, report string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", hook.Command)
	if knowsArgs && hook.Args != nil {
		cmd = exec.Command(hook.Command, hook.Args...)
	}
	var complaints strings.Builder
	cmd.Env, cmd.Stderr = []string{agent.ReportVariable + "=" + report}, &complaints
	cmd.Stdin = strings.NewReader(`{"session_id":"a","prompt":"\"session_id\":\"b\""}`)
	if output, err := cmd.Output(); err != nil || len(output) > 0 {
		t.Fatalf("%s: %v: %s%s", hook.Command, err, output, &complaints)
	}
	return complaints.String()
}

func TestClaudesHooksReportATurnsToolsOnce(t *testing.T) {
	for _, support := range []string{"support", "the user's $support"} {
		for _, knowsArgs := range []bool{true, false} {
			hooks, report := hooksIn(t, support), filepath.Join(t.TempDir(), "a report")
			for event := range strings.FieldsSeq(
				"PostToolUse PostToolUse PermissionRequest PostToolUse PostToolUse UserPromptSubmit Stop",
			) {
				if complaints := fire(t, hooks[event], knowsArgs, report); complaints != "" {
					t.Errorf("%s: %s", event, complaints)
				}
			}
			if got, _ := os.ReadFile(report); string(got) != "working a\nwaiting a\nworking a\nworking a\nidle a\n" {
				t.Errorf("in %q, the report is %q", support, got)
			}
		}
	}
}

func TestClaudesToolHookNeedsNoShell(t *testing.T) {
	if hook := hooksIn(t, "support")["PostToolUse"]; hook.Args == nil {
		t.Fatalf("it is %+v", hook)
	}
}

func TestClaudesHooksSucceedWhenTheReportCannotBeWritten(t *testing.T) {
	for event, hook := range hooksIn(t, "support") {
		if complaints := fire(t, hook, true, filepath.Join(t.TempDir(), "gone", "report")); !strings.Contains(complaints, "gone/report") {
			t.Errorf("%s did not try to write: %q", event, complaints)
		}
	}
}
