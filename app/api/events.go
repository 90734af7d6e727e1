package api

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/locate"
)

const (
	// sendTimeout is how long a client may leave an event unread before it is dropped.
	sendTimeout = 10 * time.Second
	// A stream can be resumed for resumeLife, from within its last backlogBytes. maxResting streams are kept so.
	resumeLife   = 2 * time.Minute
	backlogBytes = 256 << 10
	maxResting   = 16
)

// scope is what a stream shows.
type scope struct {
	// workspaces is sorted. If it is empty, the stream shows all.
	workspaces []string
	detail     bool
}

func scopeOf(r *http.Request) (scope, error) {
	query := r.URL.Query()
	var s scope
	for _, given := range query["workspace"] {
		if !filepath.IsAbs(given) {
			return s, failure(http.StatusBadRequest, "give each ?workspace= as an absolute path, percent-encoded")
		}
		path, _ := locate.Canonical(given) // it may be gone, or yet to come
		s.workspaces = append(s.workspaces, path)
	}
	slices.Sort(s.workspaces)
	var err error
	if s.detail, err = strconv.ParseBool(cmp.Or(query.Get("detail"), "false")); err != nil {
		return s, failure(http.StatusBadRequest, "?detail= takes true or false")
	}
	return s, nil
}

// stream is one numbered sequence of events. It outlives its connection for a while.
type stream struct {
	id    string
	scope scope
	// shown is the snapshot after event seq, and backlog the events up to that one, as they were sent.
	shown   builder.Snapshot
	seq     int
	backlog [][]byte
	expiry  *time.Timer
}

// advance returns the events that bring the client to a snapshot, as bytes to send.
func (s *stream) advance(snapshot builder.Snapshot) (frames [][]byte) {
	snapshot = snapshot.Within(s.scope.workspaces).Public()
	events := []wire.Event{{Type: wire.SnapshotEvent, Snapshot: &snapshot}}
	if s.seq > 0 {
		events = wire.Changes(s.shown, snapshot)
	}
	s.shown = snapshot
	for i, event := range events {
		s.seq++
		event.StreamID = s.id
		event.Seq = s.seq
		event.More = i < len(events)-1
		data, _ := json.Marshal(event)
		frames = append(frames, fmt.Appendf(nil, "id: %s:%d\ndata: %s\n\n", s.id, s.seq, data))
	}
	s.backlog = append(s.backlog, frames...)
	size := 0
	for i, frame := range slices.Backward(s.backlog) {
		size += len(frame)
		if size > backlogBytes {
			s.backlog = slices.Delete(s.backlog, 0, i+1)
			break
		}
	}
	return frames
}

// streams keeps the streams whose clients have gone. They do no work: a resume catches up from what was last shown.
type streams struct {
	mu      sync.Mutex // guards resting and evict
	resting []*stream
	// evict ends a stream's connection, by the stream's id, and returns once the stream rests.
	evict map[string]func()
}

// open returns the stream that a client resumes, with the events that it missed, or else a new one.
func (all *streams) open(lastEventID string, wanted scope) (*stream, [][]byte) {
	id, number, _ := strings.Cut(lastEventID, ":")
	seq, err := strconv.Atoi(number)
	// The client may know before the server does that its connection is lost.
	all.mu.Lock()
	evict := all.evict[id]
	all.mu.Unlock()
	if evict != nil {
		evict()
	}
	if s := all.take(id); s != nil && err == nil && reflect.DeepEqual(s.scope, wanted) {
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
	send := func(frames [][]byte) {
		_ = control.SetWriteDeadline(time.Now().Add(sendTimeout))
		if _, err := w.Write(bytes.Join(frames, nil)); err != nil || control.Flush() != nil {
			drop()
		}
		// Over HTTP/2 a deadline would end the stream even with nothing to write.
		_ = control.SetWriteDeadline(time.Time{})
	}

	s, missed := all.open(r.Header.Get("Last-Event-ID"), wanted)
	defer all.hold(s, drop)()
	if s.seq > 0 {
		send(missed)
	}
	_ = machine.Watch(ctx, func(snapshot builder.Snapshot) {
		if frames := s.advance(snapshot); len(frames) > 0 {
			send(frames)
		}
	})
	return nil
}
