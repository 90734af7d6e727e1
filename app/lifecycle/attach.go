package lifecycle

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform"
)

// AttachRequest asks how to show a builder in the caller's terminal.
type AttachRequest struct {
	builder.Ref
	// Tmux is the caller's TMUX variable.
	Tmux string `json:"tmux,omitempty"`
}

// Attach returns the command that shows a builder's terminal. It takes no lock,
// so that a builder can be looked at while it is being revived.
var Attach = action.Action[AttachRequest, source.Command]{
	Name: "attach",
	Check: func(snapshot builder.Snapshot, request AttachRequest) error {
		return check(snapshot, request.Ref, showable)
	},
	Run: attachCommand,
}

// OpenTerminal shows a builder in a new window of the user's terminal.
var OpenTerminal = action.Action[builder.Ref, action.None]{
	Name:  "open-terminal",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error { return check(snapshot, ref, showable) },
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (action.None, error) {
		command, err := attachCommand(ctx, host, snapshot, AttachRequest{Ref: ref})
		if err != nil {
			return action.None{}, err
		}
		conf, _ := host.Config() // with a broken file, the terminal is detected
		return action.None{}, platform.OpenTerminal(ctx, conf.Terminal, command.Argv)
	},
}

func showable(b builder.Builder) error {
	if err := reachable(b); err != nil || b.Elsewhere == "" {
		return err
	}
	return fmt.Errorf("%s cannot be shown: %s", b.ID, b.Elsewhere)
}

func attachCommand(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request AttachRequest) (source.Command, error) {
	b, err := snapshot.Find(request.Ref)
	if err != nil {
		return source.Command{}, err
	}
	from, err := host.SourceOf(b)
	if err != nil {
		return source.Command{}, err
	}
	return from.Attach(ctx, b, request.Tmux)
}
