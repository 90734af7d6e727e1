package e2e

import (
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

// BenchmarkHierarchy measures the stream and the window, with every builder running.
func BenchmarkHierarchy(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprint(60*times), func(b *testing.B) {
			m := rig.NewPlainMachine(b)
			m.Muster("autostart", "off")
			var workspaces []string
			for i := range 22 * times {
				workspaces = append(workspaces, m.Repository(fmt.Sprint("workspace", i)))
			}
			for i := range 60 * times {
				m.In(workspaces[i%len(workspaces)]).Spawn(fmt.Sprint("builder-", i), "--agent",
					"claude", "--prompt", fmt.Sprint("Look into the flaky test number ", i))
			}
			awaitAtRest(m)
			desktop := m.LogInFully()
			tray := desktop.StartTray()
			metrics := map[string]float64{}
			measureStream(b, m, metrics)
			measureWindow(b, desktop, tray.PID, metrics)
			report(b, metrics)
		})
	}
}

func measureStream(b *testing.B, m *rig.Machine, metrics map[string]float64) {
	b.Helper()
	var first, whole, change []float64
	for range 21 {
		time.Sleep(300 * time.Millisecond) // lets the tray come to rest
		start := time.Now()
		stream := m.Stream("")
		first = append(first, milliseconds(stream.AwaitText("").At.Sub(start)))
		stream.Close()

		start = time.Now()
		response, err := m.API().Get("http://localhost/api/snapshot")
		rig.Must(b, err)
		_, err = io.Copy(io.Discard, response.Body)
		rig.Must(b, errors.Join(err, response.Body.Close()))
		whole = append(whole, milliseconds(time.Since(start)))
	}
	stream, pane := m.Stream("?detail=true"), m.Pane("builder-0")
	stream.AwaitText(`"standing"`)
	for range 10 {
		for _, step := range [][2]string{{"work", "working"}, {"done", "idle"}} {
			time.Sleep(400 * time.Millisecond)
			start := time.Now()
			m.Tmux("send-keys", "-t", pane, step[0], "Enter")
			change = append(change, milliseconds(stream.AwaitStatus("builder-0", step[1]).At.Sub(start)))
		}
	}
	stream.Close()
	metrics["ms-first-event"] = median(first)
	metrics["ms-get-snapshot"] = median(whole)
	metrics["ms-status-change"] = median(change)
	metrics["ms-slowest-change"] = slices.Max(change)
}

func measureWindow(b *testing.B, desktop *rig.Desktop, tray int, metrics map[string]float64) {
	b.Helper()
	const white, settle, span = 0xFFFFFF, 15 * time.Second, 30 * time.Second
	ours, empty := []string{rig.Binary("muster"), "window", "hierarchy"}, []string{
		buildBaseline(desktop.Machine, "./windows/testdata/emptywindow"),
	}
	// A frame is put on the screen whole, so one line of it tells.
	line := desktop.WholeScreen().Part(image.Rect(300, 140, 1100, 141))
	// open returns the milliseconds until a program's first frame, and what closes it.
	open := func(argv []string, color uint32) (float64, int, func()) {
		start := time.Now()
		program := desktop.Start(argv...)
		for !line.Has(color) {
			if program.Ended() || time.Since(start) > time.Minute {
				b.Fatalf("%s drew no frame", argv[0])
			}
			time.Sleep(time.Millisecond)
		}
		return milliseconds(time.Since(start)), program.PID, func() {
			// A bare Fyne program sometimes hangs at a TERM that comes with its first frame.
			desktop.Signal("KILL", program.PID)
			rig.Await(b, "the window has gone", func() bool { return program.Ended() && !line.Has(color) })
			time.Sleep(500 * time.Millisecond)
		}
	}
	time.Sleep(8 * time.Second) // until the tray has given back what it used to start
	trayBefore := usageOf(b, tray)
	var frames, idle [2][]float64
	for round := range 11 {
		for i, argv := range [][]string{ours, empty} {
			took, pid, closeWindow := open(argv, []uint32{chalk, white}[i])
			frames[i] = append(frames[i], took)
			if round == 10 {
				time.Sleep(settle)
				before, trayBefore := usageOf(b, pid), usageOf(b, tray)
				time.Sleep(span)
				after := usageOf(b, pid)
				idle[i] = []float64{
					100 * float64(after.cpu-before.cpu+usageOf(b, tray).cpu-trayBefore.cpu) / float64(span), after.megabytes,
				}
			}
			closeWindow()
		}
	}
	maps.Copy(metrics, map[string]float64{
		"ms-first-frame": median(frames[0]), "ms-first-frame-empty": median(frames[1]),
		"times-to-first-frame": median(frames[0]) / median(frames[1]),
		"%core-idle":           idle[0][0], "%core-idle-empty": idle[1][0], "times-the-CPU": idle[0][0] / idle[1][0],
		"MB-window": idle[0][1], "MB-window-empty": idle[1][1],
		"MB-tray-before": trayBefore.megabytes, "MB-tray-after": usageOf(b, tray).megabytes,
	})
}

// BenchmarkDiffScroll measures the processor's time for one step of the wheel, in a long diff and in a short one.
func BenchmarkDiffScroll(b *testing.B) {
	m := rig.NewPlainMachine(b)
	lengths := map[string]int{"long": 20000, "short": 400}
	for id, lines := range lengths {
		m.In(m.SpawnWorkers(id)[0].WorktreePath).Shell(fmt.Sprintf(
			"seq -f 'this is line %%g of a file that is all new, in the diff of %s' %d > new.txt", id, lines,
		))
	}
	h, metrics := openHierarchy(m), map[string]float64{}
	for id := range lengths {
		h.Type(id)
		if len(metrics) == 0 {
			h.Keys(h.window, "ctrl+g", "Escape") // the pane stays at the tab that was chosen
		}
		time.Sleep(2 * time.Second)
		const steps = 100
		pid := number(b, h.X("getwindowpid", h.window))
		before := usageOf(b, pid)
		h.X("mousemove", "--window", h.window, "900", "300", "click", "--repeat", strconv.Itoa(steps), "--delay", "60", "5")
		metrics["ms-a-step-"+id] = milliseconds(usageOf(b, pid).cpu-before.cpu) / steps
		h.Keys(h.window, "Escape")
	}
	report(b, metrics)
}
