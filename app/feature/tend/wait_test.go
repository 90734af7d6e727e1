package tend

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
)

func TestAWaitEndsOnlyOnceNothingMoreWillHappenByItself(t *testing.T) {
	now := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)
	asking := func(age time.Duration, choices ...builder.Choice) builder.Builder {
		attention := &builder.Attention{Kind: builder.AsksPermission, Since: now.Add(-age)}
		attention.Choices = choices
		return builder.Builder{Status: builder.Waiting, Attention: attention}
	}
	for _, c := range []struct {
		what string
		b    builder.Builder
		want bool
	}{
		{"idle", builder.Builder{Status: builder.Idle}, true},
		{"a turn that is owed", builder.Builder{Status: builder.Idle, Signs: builder.Signs{OwedUntil: now.Add(time.Second)}}, false},
		{"a held message", builder.Builder{Status: builder.Idle, HeldMessages: 1}, false},
		{"a slow tmux", builder.Builder{Status: builder.Unknown, Dark: "no answer"}, false},
		{"a question that the agent may answer itself", asking(time.Second), false},
		{"a question that has stood", asking(time.Minute), true},
		{"a dialog", asking(0, builder.Choice{Key: "1"}), true},
	} {
		got, _ := settled(c.b, now)
		expect.Equal(t, c.what, got, c.want)
	}
}
