package inspect

import (
	"cmp"
	"context"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/styled"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store/keep"
)

// The bounds of a Recent.
const (
	UsualSteps    = 40
	MostSteps     = 1000
	messageLength = 30_000
	outputLength  = 4000
)

// StepsRequest asks for the end of a builder's conversation.
type StepsRequest struct {
	builder.Ref
	// Most is how many steps at most, up to 1,000. The default is 40.
	Most int `json:"most,omitempty"`
}

// Recent is the end of a conversation.
type Recent struct {
	Steps []Step `json:"steps"`
	// More is true where there may be earlier steps.
	More bool `json:"more,omitempty"`
}

// Step is a message, or a call of a tool. Role is "user", "assistant" or "tool".
type Step struct {
	Role string `json:"role"`
	// Text is the message, or what the call is about.
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	// The rest is a call's. Change is what it does to a file, and Output the beginning of what it gave.
	ID      string `json:"id,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Change  string `json:"change,omitempty"`
	Output  string `json:"output,omitempty"`
	Pending bool   `json:"pending,omitempty"`
	Failed  bool   `json:"failed,omitempty"`
}

// Steps returns the end of a builder's conversation with its tools' calls, at a cost that does not follow its length.
var Steps = action.Action[StepsRequest, Recent]{
	Name:        "steps",
	Description: "Returns the end of a builder's conversation, with the calls of its tools. It leaves a turn unread.",
	Alone:       true,
	Check: func(snapshot builder.Snapshot, request StepsRequest) error {
		return action.Require(snapshot, request.Ref)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request StepsRequest) (Recent, error) {
		conversation, err := s.Source.Conversation(ctx, s.Builder)
		if err != nil {
			return Recent{}, err
		}
		if agent.RecorderOf(conversation.Agent) == nil {
			return Recent{}, action.Refuse(action.CodeUnsupported, "it has no conversation",
				"only the conversations of the built-in agents can be read")
		}
		files := agent.NewFiles()
		defer files.Close()
		steps, more := keep.Keeper{Paths: host.Paths}.Steps(files, conversation, min(max(1, cmp.Or(request.Most, UsualSteps)), MostSteps))
		recent := Recent{Steps: []Step{}, More: more}
		for _, step := range steps {
			recent.Steps = append(recent.Steps, describeStep(step))
		}
		return recent, nil
	}),
}

func describeStep(step agent.Step) Step {
	shown := Step{Role: "assistant", Text: builder.Shorten(step.Text, messageLength), At: step.At.UTC()}
	if step.FromUser {
		shown.Role = "user"
	}
	call := step.Call
	if call.Tool == "" {
		return shown
	}
	gist, change := call.Gist()
	return Step{
		Role: "tool", Text: builder.Shorten(gist, outputLength), At: shown.At, ID: call.ID, Tool: call.Tool,
		Change: builder.Shorten(change, outputLength), Output: builder.Shorten(call.Result, outputLength),
		Pending: !call.Done, Failed: call.Failed,
	}
}

// Picture is what a builder's terminal shows, in colour.
type Picture struct {
	Rows [][]styled.Run `json:"rows"`
}

// Look returns a builder's screen in colour where its source can, and else what Peek does.
var Look = action.Action[builder.Ref, Picture]{
	Name:        "screen",
	Description: "Returns what `peek` does, as rows of text with their colours. It leaves a turn unread.",
	Alone:       true,
	Check:       Peek.Check,
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Picture, error) {
		if painter, paints := s.Source.(source.Painter); paints && s.Builder.Status.Running() {
			screen, err := painter.Styled(ctx, s.Builder)
			return Picture{Rows: styled.Parse(screen)}, err
		}
		screen, err := Peek.Run(ctx, host, s.Snapshot, ref)
		return Picture{Rows: styled.Parse(screen.Text)}, err
	}),
}
