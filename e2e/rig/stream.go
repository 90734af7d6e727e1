package rig

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/api/wire"
)

// Event is one message of the stream, as a script reads it.
type Event struct {
	Type      string  `json:"type"`
	StreamID  string  `json:"streamId"`
	Seq       int     `json:"seq"`
	More      bool    `json:"more"`
	Snapshot  Listing `json:"snapshot"`
	Machine   Listing `json:"machine"`
	Builder   Builder `json:"builder"`
	Workspace string  `json:"workspace"`
	ID        string  `json:"id"`
	// Data is the event as it was sent, and At when it came.
	Data string    `json:"-"`
	At   time.Time `json:"-"`
}

// Stream is a client of /api/events.
type Stream struct {
	m      *Machine
	events chan Event
	Close  func()
}

// API returns a client of the private socket.
func (m *Machine) API() *http.Client {
	return &http.Client{Transport: &http.Transport{DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", m.MusterHome+"/run/api.sock")
		}}}
}

// Door returns the served machine, as a window has it.
func (m *Machine) Door() *wire.Client { return wire.NewClient(m.MusterHome + "/run/api.sock") }

// EagerStream is Stream for a benchmark: it connects as soon as there is a server.
func (m *Machine) EagerStream() *Stream {
	m.T.Helper()
	for began := time.Now(); time.Since(began) < patience; time.Sleep(5 * time.Millisecond) {
		if conn, err := net.Dial("unix", m.MusterHome+"/run/api.sock"); err == nil {
			_ = conn.Close()
			break
		}
	}
	return m.Stream("")
}

// Stream opens the stream with a query, such as "?detail=true".
func (m *Machine) Stream(query string) *Stream {
	m.T.Helper()
	var body io.ReadCloser
	Await(m.T, "the stream opens", func() bool {
		response, err := m.API().Get("http://localhost/api/events" + query) //nolint:bodyclose // Stream.Close does
		if err == nil {
			body = response.Body
		}
		return err == nil
	})
	s := &Stream{m: m, events: make(chan Event, 1<<12), Close: func() { _ = body.Close() }}
	m.T.Cleanup(s.Close)
	go func() {
		defer close(s.events)
		for lines := bufio.NewReader(body); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			if data, isData := strings.CutPrefix(line, "data: "); isData {
				event := Event{Data: data, At: time.Now()}
				_ = json.Unmarshal([]byte(data), &event) // one that is not JSON matches nothing
				s.events <- event
			}
		}
	}()
	return s
}

// Await passes over events until one matches.
func (s *Stream) Await(what string, matches func(Event) bool) Event {
	s.m.T.Helper()
	for timeout := time.After(patience); ; {
		select {
		case event, open := <-s.events:
			if !open {
				s.m.T.Fatalf("the stream ended before %s", what)
			}
			if matches(event) {
				return event
			}
		case <-timeout:
			s.m.T.Fatalf("gave up waiting until the stream says that %s", what)
		}
	}
}

// AwaitBuilder waits for a builder to pass a test, in a change or in a snapshot.
func (s *Stream) AwaitBuilder(id, what string, passes func(Builder) bool) Event {
	s.m.T.Helper()
	return s.Await(id+" "+what, func(event Event) bool {
		return slices.ContainsFunc(append(event.Snapshot.Builders, event.Builder), func(b Builder) bool { return b.ID == id && passes(b) })
	})
}

// AwaitStatus waits for a builder to have a status.
func (s *Stream) AwaitStatus(id, status string) Event {
	s.m.T.Helper()
	return s.AwaitBuilder(id, "is "+status, func(b Builder) bool { return b.Status == status })
}

// AwaitText waits for an event that holds some text.
func (s *Stream) AwaitText(text string) Event {
	s.m.T.Helper()
	return s.Await(text, func(event Event) bool { return strings.Contains(event.Data, text) })
}

// Serve starts `muster serve`, and waits until it answers.
func (m *Machine) Serve() *Background {
	m.T.Helper()
	server := m.Start(Binary("muster"), "serve")
	m.T.Cleanup(func() {
		if !server.Ended() && !m.T.Failed() {
			m.Try("sh", "-c", fmt.Sprint("kill ", server.PID))
			Await(m.T, "serve has ended when asked to", server.Ended)
		}
	})
	Await(m.T, "the API is served", func() bool {
		response, err := m.API().Get("http://localhost/api/snapshot")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
	return server
}
