package e2e

import (
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/e2e/rig"
)

// awaitPixels looks far more often than rig.Await does, and returns the moment at which a colour has come.
func awaitPixels(b *testing.B, screen rig.Screen, color uint32) time.Time {
	b.Helper()
	for start := time.Now(); !screen.Has(color); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			b.Fatalf("the colour %06x has not come", color)
		}
	}
	return time.Now()
}

// BenchmarkQuestion times a real agent's question, from the agent's own report of it to its command's pixels in the inbox.
// The goal is 250 ms. Its choices are known once the agent has drawn its own dialog.
func BenchmarkQuestion(b *testing.B) {
	for _, name := range rig.RealAgents {
		b.Run(name, func(b *testing.B) {
			rig.NeedAgent(b, name)
			m := rig.NewMachine(b)
			s := newScene(name, m, m.UseRealAgents(), realAgent[name].gateFlags...)
			_, _, pane := openInbox(m)
			pane = pane.Within(image.Rect(0, 400, 8, 9999))
			stream := m.Stream("")
			var times, choices []float64
			for i := range 11 {
				time.Sleep(2 * time.Second)
				s.model.Run(fmt.Sprint("touch file", i))
				m.Muster("send", "a", s.nextWord())
				shown := awaitPixels(b, pane, codeGround)
				read := stream.AwaitBuilder("a", "has choices", func(b rig.Builder) bool {
					return b.Attention.Command == fmt.Sprint("touch file", i) && b.Attention.Choices[0].Key != ""
				})
				asked := m.Find("a").Attention.Since
				times = append(times, milliseconds(shown.Sub(asked)))
				choices = append(choices, milliseconds(read.At.Sub(asked)))
				m.Muster("answer", "a", "allow")
				s.awaitFile(fmt.Sprint("file", i))
				rig.Await(b, "the question has gone", func() bool { return !pane.Has(codeGround) })
			}
			report(b, map[string]float64{"ms": median(times), "ms-slowest": slices.Max(times), "ms-choices": median(choices)})
		})
	}
}

// BenchmarkSelect times the key that selects a builder, until its conversation is on the screen, at 50 KB and then at 50 MB.
// The goal is a ratio of at most 1.5.
func BenchmarkSelect(b *testing.B) {
	for _, name := range rig.RealAgents {
		b.Run(name, func(b *testing.B) {
			rig.NeedAgent(b, name)
			m := rig.NewMachine(b)
			g, key := newGrower(b, m, name)
			g.ending = "\n\n    some code"
			h := openHierarchy(m)
			pane := h.board.Within(image.Rect(800, 0, 808, 9999))
			h.Keys(h.window, "Down")
			measure := func(turns int) float64 {
				g.add(turns)
				m.Muster(hosted.KeepRole, m.MusterHome, m.MusterHome, key)
				var times []float64
				for range 15 {
					time.Sleep(500 * time.Millisecond)
					start := time.Now()
					h.X("key", "Down")
					times = append(times, milliseconds(awaitPixels(b, pane, codeGround).Sub(start)))
					h.X("key", "Up")
					rig.Await(b, "the conversation has gone", func() bool { return !pane.Has(codeGround) })
				}
				return median(times)
			}
			small := measure(12)
			large := measure(12_500)
			report(b, map[string]float64{"ms-50KB": small, "ms-50MB": large, "ratio": large / small})
		})
	}
}
