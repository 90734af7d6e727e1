package agent

import (
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/builder"
)

func FuzzReport(f *testing.F) {
	f.Add("loaded\nworking 0b7e\nidle\nread\ntitle Ready\nending\nidle other\n")
	f.Add("title Working0199aaaa-bbbb-cccc\ntitle ActionRequired\nwaiting ../up\nidle --flag\n")
	f.Fuzz(func(t *testing.T, report string) {
		for name, kind := range builtIn {
			p := Progress{}.Fold(report, kind.Traits())
			// The id becomes an argument and a file's name.
			if p.Conversation != "" && !ValidID(p.Conversation) ||
				!slices.Contains([]builder.Status{"", builder.Working, builder.Waiting, builder.Idle}, p.State) {
				t.Fatalf("%s: %+v", name, p)
			}
		}
	})
}

func FuzzCommandLine(f *testing.F) {
	f.Add("node --max /lib/codex.js resume 0199aaaa-bbbb --model=o3 -c a=b -- hello")
	f.Add("claude -p --resume")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		if name, program, _ := Recognize(words); name != "" && !slices.Contains(words, program) {
			t.Fatalf("%s is run by %q", name, program)
		}
		for name, kind := range builtIn {
			for _, flag := range ParseArguments(kind, words).Flags {
				if !strings.Contains(line, flag) {
					t.Fatalf("%s has the flag %q, which was not given", name, flag)
				}
			}
		}
	})
}
