package lifecycle

import (
	"context"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// AttachRequest asks how to show a builder in the caller's terminal.
type AttachRequest struct {
	builder.Ref
	// Tmux is the caller's TMUX variable.
	Tmux string `json:"tmux,omitempty"`
	// Dev shows its dev server instead.
	Dev bool `json:"dev,omitempty"`
}

// Attach returns the command that shows a builder's terminal. It takes no lock,
// so that a builder can be looked at while it is being revived.
var Attach = action.Action[AttachRequest, source.Command]{
	Name: "attach",
	Check: func(snapshot builder.Snapshot, request AttachRequest) error {
		if request.Dev {
			return action.Require(snapshot, request.Ref, hasDevServer)
		}
		return action.Require(snapshot, request.Ref, action.Owned, showable)
	},
	Run: attachCommand,
}

// OpenTerminal shows a builder in a new window of the user's terminal.
var OpenTerminal = inTerminal("open-terminal", false)

// OpenDevTerminal does so for its dev server.
var OpenDevTerminal = inTerminal("open-dev-terminal", true)

func inTerminal(name string, dev bool) action.Action[builder.Ref, action.None] {
	return action.Action[builder.Ref, action.None]{
		Name: name,
		Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
			return Attach.Check(snapshot, AttachRequest{Ref: ref, Dev: dev})
		},
		Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (action.None, error) {
			command, err := attachCommand(ctx, host, snapshot, AttachRequest{Ref: ref, Dev: dev})
			if err != nil {
				return action.None{}, err
			}
			if b, _ := snapshot.Find(ref); !dev && b.Source == builder.OwnSource {
				if title := host.Hosted.TerminalTitle(ctx, b); title != "" && platform.RaiseTerminal(title) {
					return action.None{}, nil
				}
			}
			conf, _ := host.Config() // with a broken file, the terminal is detected
			return action.None{}, platform.OpenTerminal(ctx, conf.Terminal, command.Argv)
		},
	}
}

func showable(b builder.Builder) error {
	if err := action.Running(b); err != nil || b.Elsewhere == "" {
		return err
	}
	return action.Refuse("it is shown elsewhere", "%s cannot be shown: %s", b.ID, b.Elsewhere)
}

func hasDevServer(b builder.Builder) error {
	if !b.DevServer {
		return action.Refuse("it is not running", "%s has no dev server running; `muster dev start %[1]s` starts it", b.ID)
	}
	return nil
}

func attachCommand(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request AttachRequest) (source.Command, error) {
	if request.Dev {
		b, _ := snapshot.Find(request.Ref)
		return host.Hosted.AttachDev(ctx, b, request.Tmux)
	}
	b, from, err := host.Look(ctx, snapshot, request.Ref)
	if err != nil {
		return source.Command{}, err
	}
	// An SSH login has no tray to do this.
	JoinLogin(slow.Briefly(ctx), []builder.Builder{b})
	return from.Attach(ctx, b, request.Tmux)
}
