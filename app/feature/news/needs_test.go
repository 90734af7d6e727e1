package news

import (
	"testing"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

func TestEachGateIsToldOnce(t *testing.T) {
	var h Needs
	for i, step := range []struct {
		status builder.Status
		gate   string
		told   int
	}{
		{builder.Waiting, "spec", 0}, // it waited before the tray started
		{builder.Waiting, "plan", 1}, {builder.Waiting, "plan", 0}, {builder.Unknown, "", 0}, {builder.Waiting, "plan", 0},
		{builder.Working, "", 0}, {builder.Waiting, "", 1}, {builder.Working, "", 0}, {builder.Waiting, "", 1}, {builder.Stopped, "", 0},
	} {
		b := builder.Builder{ID: "a", Status: step.status, Gate: step.gate}
		b.Attention = builder.AttentionOf(b)
		h.See(snapshotOf(b))
		if gates, _ := h.Tell(config.Default()); len(gates) != step.told {
			t.Fatalf("step %d told of %d gates, want %d", i, len(gates), step.told)
		}
	}
}
