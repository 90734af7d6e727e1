package lifecycle

import (
	"cmp"
	"context"
	"errors"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// RenameRequest asks for a builder to be given another id, another title, or both.
type RenameRequest struct {
	builder.Ref
	NewID string `json:"newId,omitempty"`
	Title string `json:"title,omitempty"`
}

// Rename changes what a builder is called.
var Rename = action.Action[RenameRequest, builder.Builder]{
	Name:        "rename",
	Description: "Gives a builder another id, another title, or both. Its branch and its folder keep their names, and its agent runs on.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request RenameRequest) error {
		if request.NewID == "" && builder.OneLine(request.Title) == "" {
			return errors.New("give a new id, a title, or both")
		}
		return action.Require(snapshot, request.Ref, action.Owned, request.fits)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request RenameRequest) (builder.Builder, error) {
		renamer, err := action.SourceAs[source.Renamer](s)
		if err != nil {
			return builder.Builder{}, err
		}
		ref := builder.Ref{Workspace: request.Workspace, ID: cmp.Or(request.NewID, request.ID)}
		if ref.ID != request.ID {
			// Asked first without a lock, or two that swap their ids would wait for each other.
			if _, err := s.Snapshot.Find(ref); err == nil {
				return builder.Builder{}, &action.TakenError{Ref: ref}
			}
			unlock, err := host.ClaimID(ctx, ref)
			if err != nil {
				return builder.Builder{}, err
			}
			defer unlock()
		}
		if err := renamer.Rename(ctx, s.Builder, ref.ID, cmp.Or(agent.Brief(request.Title, maxTitleLength), s.Builder.Title)); err != nil {
			return builder.Builder{}, err
		}
		return host.Find(ctx, ref)
	}),
}

// fits refuses a new id where others know the builder by its old one.
func (r RenameRequest) fits(b builder.Builder) error {
	keeps := func(why string) error {
		return action.Refuse(action.CodeBusy, why, "%s keeps its id, since %s; its title can be changed", b.ID, why)
	}
	switch {
	case b.Protocol != builder.NoProtocol && b.Protocol != "":
		return action.Refuse(action.CodeUnsupported, "Codev names it", "%s is named by Codev", b.ID)
	case r.NewID == "" || r.NewID == b.ID:
		return nil
	case b.Role == builder.RoleArchitect:
		return keeps("its builders know it by that")
	case b.Handoff != nil:
		return keeps("your teammates know it by that")
	case b.DevServer:
		return keeps("its dev server runs")
	}
	return builder.CheckID(r.NewID)
}
