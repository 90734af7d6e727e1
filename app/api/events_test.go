package api

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"pgregory.net/rapid"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/live"
)

func snapshots() *rapid.Generator[builder.Snapshot] {
	workspace := rapid.SampledFrom([]string{"/a", "/b", "/c"})
	machine := rapid.SampledFrom([]string{"", "box"})
	builders := rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) builder.Builder {
		return builder.Builder{
			Machine: machine.Draw(t, "machine"), Workspace: workspace.Draw(t, "workspace"),
			ID:     rapid.SampledFrom([]string{"x", "y", "z"}).Draw(t, "id"),
			Status: rapid.SampledFrom([]builder.Status{builder.Working, builder.Idle}).Draw(t, "status"),
		}
	}), builder.Builder.Ref)
	plots := rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) builder.Plot {
		return builder.Plot{
			Machine: machine.Draw(t, "on"),
			Path:    workspace.Draw(t, "path"),
			Dark:    rapid.SampledFrom([]string{"", "gone"}).Draw(t, "dark"),
		}
	}), builder.Plot.Ref)
	return rapid.Custom(func(t *rapid.T) builder.Snapshot {
		return builder.Snapshot{
			Builders:   builders.Draw(t, "builders"),
			Architects: builders.Draw(t, "architects"),
			Plots:      plots.Draw(t, "plots"),
			Autostart:  rapid.Bool().Draw(t, "autostart"),
		}
	})
}

func TestFoldingTheChangesGivesTheNextSnapshot(t *testing.T) {
	_ = flag.Set("rapid.seed", "4")
	rapid.Check(t, func(t *rapid.T) {
		folded, next := snapshots().Draw(t, "old"), snapshots().Draw(t, "next")
		for _, event := range wire.Changes(folded, next) {
			folded = event.Apply(folded)
		}
		if got, want := fmt.Sprint(folded), fmt.Sprint(next); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		if events := wire.Changes(next, next); len(events) > 0 {
			t.Fatalf("no change gave %+v", events)
		}
	})
}

// published is a machine that shows what the test publishes.
type published struct {
	live.Latest
	action.Machine
	url string
	// streams counts those that are being served, and watchers the watches that they need.
	streams, watchers atomic.Int32
}

func (p *published) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	p.watchers.Add(1)
	defer p.watchers.Add(-1)
	return p.Latest.Watch(ctx, show)
}

func (p *published) show(title string, ids ...string) {
	var snapshot builder.Snapshot
	for _, id := range ids {
		snapshot.Builders = append(snapshot.Builders, builder.Builder{Workspace: "/a", ID: id, Title: title, LastOutput: time.Now()})
	}
	p.Publish(&snapshot)
}

func serveMachine(t *testing.T) *published {
	t.Helper()
	t.Parallel()
	p := &published{}
	handler := Handler(p)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.streams.Add(1)
		defer p.streams.Add(-1)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.url = server.URL + "/api/events"
	return p
}

// connect returns a function that reads the next event, and fails on any byte that is no part of one.
func (p *published) connect(t *testing.T, query, lastEventID string) (next func() wire.Event, disconnect func()) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, p.url+query, nil)
	request.Header.Set("Last-Event-ID", lastEventID)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // it ends with the test's context
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(response.Body)
	return func() (event wire.Event) {
		t.Helper()
		id, _ := lines.ReadString('\n')
		data, _ := lines.ReadString('\n')
		blank, _ := lines.ReadString('\n')
		if err := json.Unmarshal([]byte(strings.TrimPrefix(data, "data: ")), &event); err != nil ||
			id+blank != fmt.Sprintf("id: %s:%d\n\n", event.StreamID, event.Seq) {
			t.Fatalf("%q, %.80q and %q are no event (%v)", id, data, blank, err)
		}
		return event
	}, func() { _ = response.Body.Close() }
}

func want(t *testing.T, event wire.Event, summary string) wire.Event {
	t.Helper()
	got := fmt.Sprint(event.Seq, " ", event.Type, " ", event.ID)
	if event.Builder != nil {
		got += event.Builder.ID
	}
	if strings.TrimSpace(got) != summary {
		t.Fatalf("got %q, want %q", got, summary)
	}
	return event
}

func TestAStreamIsResumedOrBegunAnew(t *testing.T) {
	p := serveMachine(t)
	p.show("", "x")
	next, _ := p.connect(t, "", "")
	id := want(t, next(), "1 snapshot").StreamID
	p.show("", "x") // nothing that a client can see has changed, so nothing is sent
	p.show("", "x", "y")
	want(t, next(), "2 builder y")

	// The client never heard the second event, and the server has not noticed that it is gone.
	next, disconnect := p.connect(t, "", id+":1")
	want(t, next(), "2 builder y")
	disconnect()
	p.show("", "y")
	next, _ = p.connect(t, "", id+":2")
	if removal := want(t, next(), "3 builder-removed x"); removal.StreamID != id {
		t.Fatalf("the resumed stream is %s, want %s", removal.StreamID, id)
	}

	for _, resume := range [][2]string{{"", "gone:3"}, {"", "nonsense"}, {"?workspace=/a", id + ":3"}, {"", id + ":99"}} {
		next, _ = p.connect(t, resume[0], resume[1])
		if want(t, next(), "1 snapshot").StreamID == id {
			t.Fatalf("%q went on with the old stream's id", resume)
		}
	}
}

func TestASlowClientIsDroppedAndHoldsNobodyUp(t *testing.T) {
	expect.Thorough(t)
	p := serveMachine(t)
	p.show("", "x")
	p.connect(t, "", "") // it never reads
	next, _ := p.connect(t, "", "")
	next()
	for round := 0; p.streams.Load() == 2; round++ {
		title := strings.Repeat(" ", 256<<10) + strconv.Itoa(round)
		p.show(title, "x")
		if next().Builder.Title != title {
			t.Fatalf("the other client missed round %d", round)
		}
		if round > 100 {
			time.Sleep(100 * time.Millisecond) // the buffers are full, and only the timeout is left to wait for
		}
	}
	p.show("last", "x")
	if title := next().Builder.Title; title != "last" {
		t.Fatalf("the other client got %.20q", title)
	}
}

func TestClientsShareOneWatchAndOneEncoding(t *testing.T) {
	p := serveMachine(t)
	p.show("", "x")
	first, _ := p.connect(t, "", "")
	want(t, first(), "1 snapshot")
	p.show("", "x", "y")
	want(t, first(), "2 builder y")
	second, _ := p.connect(t, "", "")
	want(t, second(), "1 snapshot")
	p.show("", "y")
	if want(t, first(), "3 builder-removed x").StreamID == want(t, second(), "2 builder-removed x").StreamID {
		t.Fatal("two clients have one stream")
	}
	expect.Equal(t, "the watches", p.watchers.Load(), 1)

	shown := &view{encoded: map[weak.Pointer[view]][]body{}}
	if !builder.SameList((&stream{}).advance(shown)[0].body.fields, (&stream{}).advance(shown)[0].body.fields) {
		t.Fatal("each stream has an encoding of its own")
	}
}
