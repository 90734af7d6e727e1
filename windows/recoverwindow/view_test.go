package recoverwindow

import (
	"context"
	"encoding/json"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
)

// recorder is a machine that only notes what it is asked. The real one is behind the window in e2e.
type recorder struct {
	asked chan string
}

func (recorder) Snapshot(context.Context) (builder.Snapshot, error)  { return builder.Snapshot{}, nil }
func (recorder) Watch(context.Context, func(builder.Snapshot)) error { return nil }
func (r recorder) Do(_ context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	r.asked <- name + " " + string(request)
	return json.RawMessage(`{"restorable":true,"left":"you chose to keep it"}`), nil
}

type fixture struct {
	*View
	asked chan string
	// queued is what the view wants run on Fyne's goroutine, which here is the test's.
	queued chan func()
}

func open(t *testing.T, builders ...builder.Builder) fixture {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(look.Theme{})
	f := fixture{asked: make(chan string, 8), queued: make(chan func(), 8)}
	size := fyne.NewSize(820, 620)
	at := &desk.Desk{Machine: recorder{asked: f.asked}, ToUI: func(work func()) { f.queued <- work }}
	f.View = New(at.NewWindow("recover", size, func() {}))
	f.window.SetContent(f.Content)
	f.window.Resize(size)
	f.push(builders, nil)
	return f
}

func (f fixture) push(builders []builder.Builder, revives []builder.Revive) {
	f.window.Snapshot = builder.Snapshot{MaxAgeDays: 7, Builders: builders, Revives: revives}
	f.window.Known = true
	f.draw()
}

func stopped(id string, days int) builder.Builder {
	return builder.Builder{Workspace: "/shop", ID: id, Status: builder.Stopped, LastActivity: time.Now().AddDate(0, 0, -days)}
}

func summary(rows []row) (words []string) {
	for _, r := range rows {
		words = append(words, strings.TrimSpace(fmt.Sprint(r.builder.ID, " ", r.word, " ", r.primary.label)))
	}
	return words
}

func TestEachRowShowsItsProgressAndResult(t *testing.T) {
	back, broken := stopped("back", 0), stopped("broken", 0)
	back.Status, broken.LastError = builder.Idle, "no licence"
	builders := []builder.Builder{back, broken, stopped("next", 0), stopped("last", 0)}
	revives := func(states ...builder.ReviveState) (list []builder.Revive) {
		for i, state := range states {
			list = append(list, builder.Revive{Ref: builders[i].Ref(), State: state, Error: builders[i].LastError, At: time.Now()})
		}
		return list
	}
	f := open(t)
	if f.page.title != "Nothing to recover" || !f.advice.Visible() || f.recoverAll.Visible() {
		t.Fatalf("the empty state is %+v", f.page)
	}
	f.push(builders, revives(builder.Recovered, builder.Failed, builder.Starting, builder.Queued))
	want := []string{"back recovered", "broken failed Try Again", "next starting", "last queued"}
	if got := summary(f.page.main); !slices.Equal(got, want) || f.page.main[1].note != "no licence" ||
		!strings.HasPrefix(f.page.subtitle, "2 of 4") {
		t.Fatalf("got %q under %q", got, f.page.subtitle)
	}
	test.Tap(f.cancel)
	if got := <-f.asked; got != "cancel-recover {}" {
		t.Fatalf("Cancel asked for %s", got)
	}
	f.push(builders, revives(builder.Recovered, builder.Failed, builder.Failed, builder.Paused))
	if f.page.title != "Recovery is paused" || f.recoverAll.Text != "Resume" {
		t.Fatalf("got %q and %q", f.page.title, f.recoverAll.Text)
	}
}

func TestALineLeadsToThoseLeftOutForAge(t *testing.T) {
	f := open(t, stopped("new", 1), stopped("old", 20))
	test.Tap(f.recoverAll)
	if got := <-f.asked; !strings.Contains(got, `"new"`) || strings.Contains(got, `"old"`) {
		t.Fatalf("Recover All asked for %s", got)
	}
	if f.stale.toggle.Text != "1 older builder left out: inactive for more than 7 days" || len(f.stale.list.rows) != 0 {
		t.Fatalf("the line says %q", f.stale.toggle.Text)
	}
	test.Tap(f.stale.toggle)
	test.Tap(f.stale.list.rows[stopped("old", 0).Ref()].primary)
	if got := <-f.asked; got != `recover {"builders":[{"workspace":"/shop","id":"old"}],"includeStale":true}` {
		t.Fatalf("Recover asked for %s", got)
	}
}

func TestACleanedUpRowKeepsItsPlaceAndCanBeUndone(t *testing.T) {
	a, b, c := stopped("a", 0), stopped("b", 0), stopped("c", 0)
	f := open(t, a, b, c)
	test.Tap(f.main.rows[b.Ref()].secondary)
	<-f.asked
	// The snapshot without it may come before the answer.
	f.push([]builder.Builder{a, c}, nil)
	if got := summary(f.page.main); len(got) != 3 {
		t.Fatalf("while it is being cleaned up: %q", got)
	}
	(<-f.queued)()
	if got := summary(f.page.main); !slices.Equal(got, []string{"a stopped Recover", "b cleaned up", "c stopped Recover"}) {
		t.Fatalf("got %q", got)
	}
	test.Tap(f.main.rows[b.Ref()].secondary)
	if got := <-f.asked; got != `restore {"workspace":"/shop","id":"b","undo":true}` {
		t.Fatalf("Undo asked for %s", got)
	}
}

func TestUpdatesKeepTheScrollPositionAndFocusBringsARowIntoView(t *testing.T) {
	var builders []builder.Builder
	for i := range 30 {
		builders = append(builders, stopped(fmt.Sprint("b", i), 0))
	}
	f := open(t, builders...)
	button := f.main.rows[builders[20].Ref()].primary
	f.window.Canvas().Focus(button)
	offset := f.scroll.Offset.Y
	f.push(builders[:29], nil)
	if offset == 0 || f.scroll.Offset.Y != offset || f.window.Canvas().Focused() != button {
		t.Fatalf("scrolled to %v, then to %v", offset, f.scroll.Offset.Y)
	}
}

func TestRustMarksOnlyAGate(t *testing.T) {
	hasRust := func(f fixture) bool {
		image, rust := f.window.Canvas().Capture(), color.NRGBAModel.Convert(theme.Color(look.Rust))
		for y := range image.Bounds().Dy() {
			for x := range image.Bounds().Dx() {
				if color.NRGBAModel.Convert(image.At(x, y)) == rust {
					return true
				}
			}
		}
		return false
	}
	broken, live := stopped("broken", 0), stopped("live", 0)
	broken.LastError, live.Status = "no licence", builder.Stalled
	f := open(t, broken, live)
	test.Tap(f.running.toggle)
	without := hasRust(f)
	live.Status = builder.Waiting
	f.push([]builder.Builder{broken, live}, nil)
	if without || !hasRust(f) {
		t.Fatalf("rust without a gate: %v; with one: %v", without, hasRust(f))
	}
}
