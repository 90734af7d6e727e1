package machine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
)

// trayPatience is patience, with time for the tray to pass its answer on.
const trayPatience = patience + 250*time.Millisecond

// Question asks the other machines how they stand now.
type Question struct {
	// Name, if set, is the one machine to ask.
	Name   string `json:"name,omitempty"`
	Detail bool   `json:"detail,omitempty"`
}

// Ask returns the other machines' part of a snapshot. One that does not answer is dark from then on.
var Ask = action.Action[Question, builder.Snapshot]{
	Name:        "ask-machines",
	Description: "Returns the other machines' part of a snapshot, read now. With `name`, only that machine is asked.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, question Question) (builder.Snapshot, error) {
		return host.AskMachines(ctx, question.Name, question.Detail), nil
	},
}

// Ask asks all the other machines at once, or only one. A command uses the tray's connections if there is a tray.
func (f *Fleet) Ask(ctx context.Context, only string, detail bool) builder.Snapshot {
	links := slices.DeleteFunc(slices.Clone(f.current()), func(l *link) bool { return only != "" && l.Name != only })
	late := time.Now().Add(trayPatience)
	// With no tray each link keeps its own time, and so can say why its machine is dark.
	if len(links) > 0 && f.runningTray() != nil {
		if !detail {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, late)
			defer cancel()
		}
		if part, answered := f.askTray(ctx, Question{Name: only, Detail: detail}); answered {
			return part
		}
	}
	parts := make([]builder.Snapshot, len(links))
	var asking sync.WaitGroup
	for i, l := range links {
		asking.Go(func() { parts[i] = l.look(ctx, detail) })
	}
	asking.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ownFaults().With(parts...)
}

// askTray gives the tray up for good if it does not answer.
func (f *Fleet) askTray(ctx context.Context, question Question) (builder.Snapshot, bool) {
	tray := f.runningTray()
	if tray == nil {
		return builder.Snapshot{}, false
	}
	answer := make(chan *builder.Snapshot, 1)
	go func() {
		if part, err := Ask.Do(context.WithoutCancel(ctx), tray, question); err == nil {
			answer <- &part
		}
		close(answer)
	}()
	select {
	case part := <-answer:
		if part != nil {
			return *part, true
		}
	case <-ctx.Done():
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tray, f.noTray = nil, true
	return builder.Snapshot{}, false
}

func (f *Fleet) runningTray() *wire.Client {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.tray == nil && !f.noTray {
		socket, err := f.paths.Socket(role.API)
		f.noTray = err != nil || !role.Answers(f.paths, role.API)
		if !f.noTray {
			f.tray = wire.NewClient(socket)
		}
	}
	return f.tray
}
