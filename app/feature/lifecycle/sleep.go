package lifecycle

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform"
)

// Sleep ends an idle agent's process until it is next wanted.
var Sleep = action.Action[builder.Ref, Outcome]{
	Name:        "sleep",
	Description: "Ends an idle agent's process until a message or an attach wakes it. It is refused where anything would be lost.",
	Lock:        action.LockBuilder,
	Alone:       true,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Readable, MaySleep)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Outcome, error) {
		sleeper, err := action.SourceAs[source.Sleeper](s)
		if err == nil && !s.Builder.Asleep {
			err = sleeper.Sleep(ctx, s.Builder)
		}
		if err != nil {
			return Outcome{}, fmt.Errorf("%s stays awake: %w", ref.ID, err)
		}
		b, err := host.Find(ctx, ref)
		return Outcome{Builder: b}, err
	}),
}

// MaySleep refuses a builder of which the snapshot shows that it would lose something by sleeping, or could not wake.
func MaySleep(b builder.Builder) error {
	_, builtIn := agent.BuiltIn(b.Agent)
	code := action.CodeBusy
	why := ""
	switch {
	case b.Asleep:
	case b.Source != builder.OwnSource || !builtIn || b.Unreported:
		code = action.CodeUnsupported
		why = "only a built-in agent that Muster hosts can be woken in its conversation"
	case b.Status == builder.Waiting:
		why = "it waits for your answer"
	case action.InTurn(b) || b.MidTurn:
		why = "it is in the middle of a turn"
	case b.Background:
		why = "it has work in the background"
	case b.HeldMessages > 0:
		why = "a message is held for it"
	case b.NeedsFresh || b.WorktreeMissing || b.Unlinked || len(b.Untrusted) > 0 || b.NeedsVariable != "":
		why = "it could not be woken as it is"
	}
	if why == "" {
		return nil
	}
	return action.Refuse(code, why, "%s cannot sleep: %s", b.ID, why)
}

// Wake starts a locked builder that sleeps, and leaves any other as it is.
func Wake(ctx context.Context, host *action.Host, s *action.Subject) (err error) {
	b := s.Builder
	if !b.Asleep {
		return nil
	}
	if err = action.Require(s.Snapshot.Replacing(b), b.Ref(), startable, aloneInConversation(s.Snapshot)); err == nil {
		_, err = host.Revive(ctx, b, s.Source, source.ReviveOptions{}) // its row has what it lacks
	}
	if err == nil {
		s.Builder, err = host.Find(ctx, b.Ref())
	}
	if err != nil {
		return fmt.Errorf("%s did not wake: %w", b.ID, err)
	}
	return nil
}

// Idlers are the idle agents that could sleep.
type Idlers struct {
	Builders []builder.Ref `json:"builders"`
	// Memory is what their processes have resident, in bytes.
	Memory int64 `json:"memory"`
}

// CouldSleep returns the builders of this machine that run, and of which nothing is known that would keep them awake.
func CouldSleep(snapshot builder.Snapshot) (idle []builder.Builder) {
	for _, b := range snapshot.Everyone() {
		if b.Status == builder.Idle && b.Ref().Machine == "" && b.HandedOffTo == "" && MaySleep(b) == nil {
			idle = append(idle, b)
		}
	}
	return idle
}

// WeighIdlers returns what sleep would free.
var WeighIdlers = action.Action[action.None, Idlers]{
	Name:        "idle-memory",
	Description: "Returns the idle builders that could sleep, and the memory that they hold.",
	Run: func(ctx context.Context, _ *action.Host, snapshot builder.Snapshot, _ action.None) (Idlers, error) {
		idlers := Idlers{Builders: []builder.Ref{}}
		var processes []platform.Process
		for _, b := range CouldSleep(snapshot) {
			idlers.Builders = append(idlers.Builders, b.Ref())
			processes = append(processes, b.Processes...)
		}
		table, err := system.Processes(ctx)
		idlers.Memory = platform.Memory(platform.Family(table, processes...))
		return idlers, err
	},
}
