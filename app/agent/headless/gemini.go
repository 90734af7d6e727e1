package headless

import (
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type gemini struct {
	editing []text
	// answering is true while a message comes in pieces.
	answering bool
}

func (*gemini) Command(job Job) ([]string, platform.Environment) {
	approval := "auto_edit"
	if job.Mode == builder.ReadOnly {
		approval = "default"
	}
	return []string{"-o", "stream-json", "--approval-mode", approval, "--prompt=" + job.Goal}, agent.GeminiTrust(job.Place)
}

type geminiLine struct {
	Type, Role, Content, Status text
	Tool                        text `json:"tool_name"`
	Call                        text `json:"tool_id"`
	Parameters                  toolInput
	Error                       struct{ Message text }
	Stats                       struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

func (g *gemini) Read(line []byte, r *Report) {
	switch l, _ := decode[geminiLine](line); {
	case l.Type == "message" && l.Role == "assistant":
		if !g.answering {
			r.Summary, g.answering = "", true
			r.step(Step{Action: "answer"})
		}
		if len(r.Summary) < MaxSummary {
			r.Summary += string(l.Content)
		}
	case l.Type == "tool_use":
		g.answering = false
		if r.step(l.Parameters.step(l.Tool)); edits(l.Tool) {
			g.editing = append(g.editing[max(0, len(g.editing)-MaxSteps):], l.Call)
		}
	case l.Type == "tool_result":
		r.ended(slices.Contains(g.editing, l.Call), l.Status == "error", string(l.Error.Message))
	case l.Type == "result":
		r.Outcome, r.Usage = verdict(l.Status == "success"), Usage{InputTokens: l.Stats.Input, OutputTokens: l.Stats.Output}
		r.answer(r.Summary)
		r.Fail(string(l.Error.Message))
	}
}
