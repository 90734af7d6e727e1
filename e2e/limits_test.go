package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// capped runs muster with 10 s of processor time and 400 MB of data, and returns all that it said.
// Passing either cap ends it with a crash or a signal.
func capped(m *rig.Machine, args ...string) string {
	m.T.Helper()
	result := m.Try(append([]string{"prlimit", "--cpu=10", "--data=400000000", "--", rig.Binary("muster")}, args...)...)
	if result.Status != 0 && result.Status != 1 {
		m.T.Fatalf("muster %.80q: exit %d: %.600s", args, result.Status, result.Stderr)
	}
	return result.Stdout + result.Stderr
}

func TestATypedFilePastALimitIsRefusedUnderACap(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	status := m.InstallCodev().AddBuilder(m.Dir, "spir-1", "main") + "/codev/projects/1-add-export/status.yaml"
	var manyKeys strings.Builder
	for n := 0; manyKeys.Len() < 250<<10; n++ {
		fmt.Fprintf(&manyKeys, "k%d=1\n", n)
	}
	laughs := "a0: &a0 [x,x,x,x,x,x,x,x,x]\n"
	for n := 1; n < 20; n++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", n, strings.Repeat(fmt.Sprintf("*a%d,", n-1), 9))
	}
	toml := map[string]string{
		"a = " + strings.Repeat("[", 200<<10):   "nested more than 64 deep",
		strings.Repeat("a.", 100<<10) + "a = 1": "nested more than 64 deep",
		"a = " + strings.Repeat("{a=", 60<<10):  "nested more than 64 deep", manyKeys.String(): "",
	}
	for path, how := range map[string]struct {
		command string
		odd     map[string]string
	}{
		m.MusterHome + "/config.toml": {"list", toml}, m.Dir + "/.muster.toml": {"trust --show", toml},
		m.Dir + "/research-environment.toml": {"env list", toml}, m.Dir + "/research-project.toml": {"env list", toml},
		status: {
			"list",
			map[string]string{
				"id: " + strings.Repeat("[", 200<<10):            "is damaged",
				laughs + "gates: {a: *a19}":                      "is damaged",
				strings.ReplaceAll(manyKeys.String(), "=1", ":"): "more than 1000 keys",
			},
		},
	} {
		for text, cause := range how.odd {
			rig.WriteFile(t, path, text)
			if said := capped(m, strings.Fields(how.command)...); !strings.Contains(said, cause) || len(said) > 10_000 {
				t.Fatalf("%s with %.20q… gave %.600s", path, text, said)
			}
		}
		rig.Must(t, os.Truncate(path, 8<<30))
		expect.Contains(t, capped(m, strings.Fields(how.command)...), "larger than 256 KiB")
		rig.Must(t, os.Remove(path))
		rig.Must(t, os.Symlink("/dev/zero", path))
		expect.Contains(t, capped(m, strings.Fields(how.command)...), "not a plain file")
		rig.Must(t, os.Remove(path))
	}
}

func TestOtherInputPastALimitIsRefusedUnderACap(t *testing.T) {
	t.Parallel()
	m, _, _ := rig.Team(t, rig.NewMachine)
	top, long := m.SpawnClaude("a").WorktreePath, strings.Repeat("x", 101<<10)
	expect.Contains(t, capped(m, "spawn", "--id", long[:65], "--", "worker"), "longer than 64 bytes")
	expect.Contains(t, capped(m, "spawn", "--prompt", long, "--", "worker"), "longer than 100 KiB")
	expect.Contains(t, capped(m, "send", "a", long), "longer than 100 KiB")
	expect.Contains(t, capped(m, "run", long), "100 KiB")
	expect.Contains(t, capped(m, "handoff", "a", "--to", "@bob", long[:4<<10+1]), "4 KiB")

	m.In(top).Shell("truncate -s 8G huge")
	expect.Contains(t, capped(m, "handoff", "a", "--to", "@bob"), "256 MiB")
	m.In(top).Shell("rm huge; mkdir many; cd many; seq 20001 | xargs touch")
	expect.Contains(t, capped(m, "handoff", "a", "--to", "@bob"), "over 20000 files")
	m.In(top).Shell("rm -r many; yes 'a line of a file that is far too long to read' | head -c 20000000 > long.txt")
	expect.Equal(t, "a diff that is cut", strings.Contains(capped(m, "diff", "a"), "the diff is cut at 16 MiB"), true)

	m.Say("a", "gate")
	m.Shell("for n in $(seq 100); do muster send a held; done")
	expect.Contains(t, capped(m, "send", "a", "one more"), "100")
	expect.Equal(t, "the held messages", m.Find("a").HeldMessages, 100)

	expect.Contains(t, capped(m, "machine", "add", "endless", "--", "sh", "-c", "exec cat /dev/zero"), "more than 64 KiB")
	for n := range 99 {
		rig.WriteFile(t, fmt.Sprintf("%s/notes/machines/m%d.json", m.MusterHome, n), `{"command": ["false"]}`)
	}
	expect.Contains(t, capped(m, "machine", "add", "more", "--", "false"), "100 machines already")
}
