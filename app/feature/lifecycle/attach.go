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

// Attach takes no lock, so that a builder can be looked at while it is being revived.
var Attach = action.Action[AttachRequest, source.Command]{
	Name:        "attach",
	Description: "Returns the command that shows a builder, or with `dev` its dev server, in the caller's terminal.",
	Route: func(ctx context.Context, router action.Router[AttachRequest, source.Command], request AttachRequest) (source.Command, error) {
		if router.Machine == "" {
			return router.Send(ctx, "", request)
		}
		// The machine is asked only whether the builder can be shown.
		request.Tmux = ""
		if _, err := router.Send(ctx, router.Machine, request); err != nil {
			return source.Command{}, err
		}
		showing := action.Showing{Attach: action.ShownBuilder{Ref: request.Ref, Dev: request.Dev}}
		argv, err := router.TerminalCommand(ctx, router.Machine, showing)
		return source.Command{Argv: argv}, err
	},
	Check: func(snapshot builder.Snapshot, request AttachRequest) error {
		if request.Dev {
			return action.Require(snapshot, request.Ref, hasDevServer)
		}
		return action.Require(snapshot, request.Ref, action.Owned, showable)
	},
	Run: action.OnBuilder(attachCommand),
}

// The actions that open a new window of the user's terminal.
var (
	OpenTerminal    = inTerminal("open-terminal", "Shows a builder in a window of the user's terminal.", false)
	OpenDevTerminal = inTerminal("open-dev-terminal", "Shows a builder's dev server in a window of the user's terminal.", true)
)

func inTerminal(name, description string, dev bool) action.Action[builder.Ref, action.None] {
	return action.Action[builder.Ref, action.None]{
		Name:        name,
		Description: description,
		Route: func(ctx context.Context, router action.Router[builder.Ref, action.None], ref builder.Ref) (action.None, error) {
			if router.Machine == "" {
				return router.Send(ctx, "", ref)
			}
			command, err := Attach.On(router.Machine).Do(ctx, router.Fleet, AttachRequest{Ref: ref, Dev: dev})
			if err != nil {
				return action.None{}, err
			}
			return action.None{}, platform.OpenTerminal(ctx, router.Config().Terminal, command.Argv)
		},
		Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
			return Attach.Check(snapshot, AttachRequest{Ref: ref, Dev: dev})
		},
		Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (action.None, error) {
			command, err := attachCommand(ctx, host, s, AttachRequest{Ref: ref, Dev: dev})
			if err != nil || !dev && raiseTerminal(ctx, s) {
				return action.None{}, err
			}
			conf, _ := host.Config() // with a broken file, the terminal is detected
			return action.None{}, platform.OpenTerminal(ctx, conf.Terminal, command.Argv)
		}),
	}
}

// raiseTerminal raises the window that shows a builder already, and reports whether there is one.
func raiseTerminal(ctx context.Context, s action.Subject) bool {
	titled, knows := s.Source.(source.TerminalTitler)
	if !knows {
		return false
	}
	title := titled.TerminalTitle(ctx, s.Builder)
	return title != "" && platform.RaiseTerminal(title)
}

func showable(b builder.Builder) error {
	if err := action.RunningOrAsleep(b); err != nil || b.Elsewhere == "" {
		return err
	}
	return action.Refuse(action.CodeUnsupported, "it is shown elsewhere", "%s cannot be shown: %s", b.ID, b.Elsewhere)
}

func hasDevServer(b builder.Builder) error {
	if !b.DevServer {
		return action.Refuse(action.CodeStopped, "it is not running", "%s has no dev server running; `muster dev start %[1]s` starts it",
			b.ID)
	}
	return nil
}

func attachCommand(ctx context.Context, host *action.Host, s action.Subject, request AttachRequest) (source.Command, error) {
	if request.Dev {
		servers, err := action.Offering[source.DevServers](host)
		if err != nil {
			return source.Command{}, err
		}
		return servers.AttachDev(ctx, s.Builder, request.Tmux)
	}
	if s.Builder.Asleep {
		err := host.WithBuilder(ctx, s.Builder.Ref(), func(b builder.Builder, _ source.Source) error {
			s.Builder = b
			return Wake(ctx, host, &s)
		})
		if err != nil {
			return source.Command{}, err
		}
	}
	_ = host.MarkRead(ctx, s.Builder) // a full disk must not keep a builder from being looked at
	// An SSH login has no tray to do this.
	JoinLogin(slow.Briefly(ctx), []builder.Builder{s.Builder})
	return s.Source.Attach(ctx, s.Builder, request.Tmux)
}
