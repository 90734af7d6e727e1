package pane

import (
	"context"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// followUsage reads what the builder takes, now and after each of its turns.
func (t *tabs) followUsage(ctx context.Context) {
	t.readUsage = desk.Read(ctx, t.pane.window.Desk, desk.Reading[builder.Ref, builder.Usage]{
		Action: inspect.Usage, Request: t.pane.builder.Ref(),
		Prepare: func(usage builder.Usage, _ error) func() {
			return func() {
				t.usage = usage.Words()
				t.ground.Refresh()
				t.pane.head.Refresh()
			}
		},
	})
}

// usageRoom is the rest of the tabs' row.
func (t *tabs) usageRoom() widgets.Box {
	return widgets.Box{W: t.ground.Size().Width - margin, H: tabsHeight - 3}.From(margin + t.choice.TabsWidth())
}

func (t *tabs) usageFits() bool {
	return widgets.Caption.Measure(strings.Join(t.usage, " · ")).Width <= t.usageRoom().W
}

func (t *tabs) paintUsage(s *widgets.Sketch) {
	if t.usageFits() {
		s.TextRight(t.usageRoom(), strings.Join(t.usage, " · "), widgets.Caption)
	}
}
