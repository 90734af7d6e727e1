package tray

import (
	"context"
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/notify"
)

// announceMemory tells the user of each builder that the system ends for lack of memory, until it is started again.
func (t *tray) announceMemory(ctx context.Context) {
	// shown has what takes a notification down. Only one that was seen to run is news: the login's offer has the others.
	seen, shown := map[builder.Ref]bool{}, map[builder.Ref]func(){}
	_ = t.machine.Fleet.Watch(ctx, func(snapshot builder.Snapshot) {
		everyone := snapshot.Everyone()
		for ref, withdraw := range shown {
			if !slices.ContainsFunc(everyone, func(b builder.Builder) bool { return b.OutOfMemory && b.Ref() == ref }) {
				withdraw()
				delete(shown, ref)
			}
		}
		unharmed := make(map[builder.Ref]bool, len(everyone))
		for _, b := range everyone {
			if !b.OutOfMemory {
				unharmed[b.Ref()] = seen[b.Ref()] || b.Status.Running()
			} else if seen[b.Ref()] {
				shown[b.Ref()] = t.tell(ctx, t.memoryNotice(ctx, b))
			}
		}
		seen = unharmed
	})
}

func (t *tray) memoryNotice(ctx context.Context, b builder.Builder) notify.Notice {
	view := func() { t.openWindow(ctx, instance.RecoverWindow) }
	start := func() { t.recover(ctx, recovery.Request{Builders: []builder.Ref{b.Ref()}}) }
	return notify.Notice{
		Title: builder.OneLine(b.ID) + b.Ref().On() + " ran out of memory", Stays: true, Clicked: view,
		Body:    "The system ended this builder to free memory. Its files and its conversation are kept.",
		Buttons: []notify.Button{{Key: "recover", Label: "Recover", Pressed: start}, {Key: "view", Label: "View", Pressed: view}},
	}
}
