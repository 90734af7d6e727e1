package api

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
)

const (
	// sendTimeout is how long a client may leave an event unread before it is dropped.
	sendTimeout = 10 * time.Second
	// A stream can be resumed for resumeLife, from within its last backlogBytes. maxResting streams are kept so.
	resumeLife   = 2 * time.Minute
	backlogBytes = 256 << 10
	maxResting   = 16
)

// stream is one numbered sequence of events. It outlives its connection for a while.
type stream struct {
	id    string
	scope string
	// shown is the view after event seq, and backlog the events up to that one.
	shown   *view
	seq     int
	backlog []frame
	expiry  *time.Timer
}

// frame is an event as one stream has it.
type frame struct {
	seq  int
	more bool
	// body is shared with the other streams.
	body body
}

// advance returns the events that bring the client to a view.
func (s *stream) advance(next *view) (frames []frame) {
	bodies := next.since(s.shown)
	s.shown = next
	for i, one := range bodies {
		s.seq++
		frames = append(frames, frame{seq: s.seq, more: i < len(bodies)-1, body: one})
	}
	s.backlog = append(s.backlog, frames...)
	size := 0
	for i, one := range slices.Backward(s.backlog) {
		size += len(one.body.fields)
		if size > backlogBytes {
			s.backlog = slices.Delete(s.backlog, 0, i+1)
			break
		}
	}
	return frames
}

// write puts the fields that are this stream's own before each body.
func (s *stream) write(w io.Writer, frames []frame) error {
	for _, one := range frames {
		head, _ := json.Marshal(wire.Event{Type: one.body.kind, StreamID: s.id, Seq: one.seq, More: one.more})
		start := fmt.Appendf(nil, "id: %s:%d\ndata: %s", s.id, one.seq, bytes.TrimSuffix(head, []byte("}")))
		if _, err := (&net.Buffers{start, one.body.fields, []byte("\n\n")}).WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

// streams keeps the streams whose clients have gone. They do no work: a resume catches up from what was last shown.
type streams struct {
	mu      sync.Mutex // guards resting and evict
	resting []*stream
	// evict ends a stream's connection, by the stream's id, and returns once the stream rests.
	evict map[string]func()
	views views
}

// open returns the stream that a client resumes, with the events that it missed, or else a new one.
func (all *streams) open(lastEventID string, wanted string) (*stream, []frame) {
	id, number, _ := strings.Cut(lastEventID, ":")
	seq, err := strconv.Atoi(number)
	// The client may know before the server does that its connection is lost.
	all.mu.Lock()
	evict := all.evict[id]
	all.mu.Unlock()
	if evict != nil {
		evict()
	}
	if s := all.take(id); s != nil && err == nil && s.scope == wanted {
		if missed := s.seq - seq; seq > 0 && missed >= 0 && missed <= len(s.backlog) {
			return s, s.backlog[len(s.backlog)-missed:]
		}
	}
	return &stream{id: rand.Text(), scope: wanted}, nil
}

func (all *streams) take(id string) *stream {
	all.mu.Lock()
	defer all.mu.Unlock()
	i := slices.IndexFunc(all.resting, func(s *stream) bool { return s.id == id })
	if i < 0 {
		return nil
	}
	s := all.resting[i]
	s.expiry.Stop()
	all.resting = slices.Delete(all.resting, i, i+1)
	return s
}

// hold notes that a stream has a connection, which drop ends, until release.
func (all *streams) hold(s *stream, drop func()) (release func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	rests := make(chan struct{})
	all.evict[s.id] = func() {
		drop()
		<-rests
	}
	return func() {
		all.rest(s)
		close(rests)
	}
}

func (all *streams) rest(s *stream) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.evict, s.id)
	if len(all.resting) == maxResting {
		all.resting[0].expiry.Stop()
		all.resting = slices.Delete(all.resting, 0, 1)
	}
	s.expiry = time.AfterFunc(resumeLife, func() { all.take(s.id) })
	all.resting = append(all.resting, s)
}

func (all *streams) serve(machine action.Machine, w http.ResponseWriter, r *http.Request) error {
	wanted, err := scopeOf(r)
	if err != nil {
		return err
	}
	if wanted.detail {
		machine = action.Detailed(machine)
	}
	ctx, drop := context.WithCancel(r.Context())
	defer drop()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	control := http.NewResponseController(w)
	s, missed := all.open(r.Header.Get("Last-Event-ID"), wanted.key())
	defer all.hold(s, drop)()
	send := func(frames []frame) {
		_ = control.SetWriteDeadline(time.Now().Add(sendTimeout))
		if s.write(w, frames) != nil || control.Flush() != nil {
			drop()
		}
		// Over HTTP/2 a deadline would end the stream even with nothing to write.
		_ = control.SetWriteDeadline(time.Time{})
	}
	if s.seq > 0 {
		send(missed)
	}
	all.views.follow(ctx, machine, wanted, func(next *view) {
		if frames := s.advance(next); len(frames) > 0 {
			send(frames)
		}
	})
	return nil
}
