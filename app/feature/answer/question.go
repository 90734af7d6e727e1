package answer

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
)

// maxDocument bounds the spec or plan that is shown with a gate.
const maxDocument = 256 << 10

// Question returns a builder's attention with nothing left out.
var Question = action.Action[builder.Ref, builder.Attention]{
	Name:        "question",
	Description: "Returns why a builder needs the user, with nothing cut or taken out. A gate of Codev's comes with its spec or plan.",
	Alone:       true,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Readable, func(b builder.Builder) error {
			if b.Attention == nil {
				return action.Refuse(action.CodeNothingToDo, "it asks nothing", "%s asks nothing now", b.ID)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(_ context.Context, _ *action.Host, s action.Subject, _ builder.Ref) (builder.Attention, error) {
		whole := *s.Builder.Attention
		whole.Abridged = false
		if whole.Kind == builder.AtGate {
			whole.Plan = documentOf(s.Builder)
		} else if whole.Asks() {
			whole.Question = s.Builder.Signs.Ask.Whole
		}
		return whole, nil
	}),
}

// documentOf returns what a builder's gate is there to approve, or "" where that is no document.
func documentOf(b builder.Builder) string {
	spec, plan, _ := inspect.SpecAndPlan(b)
	kind, _, _ := strings.Cut(b.Gate, "-")
	path := map[string]string{"spec": spec, "plan": plan}[kind]
	// The agent writes its worktree, and a link there could lead to any file of the user's.
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !safefile.Within(path, b.WorktreePath) {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxDocument+1)) // what could be read is shown
	if len(text) > maxDocument {
		return string(text[:maxDocument]) + "\n\n*The rest is too long for here. Open the file to read it.*"
	}
	return string(text)
}
