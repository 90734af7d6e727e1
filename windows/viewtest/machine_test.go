package viewtest

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

// machine shows the snapshots that a test gives it, answers as the test has said, and notes what it is asked.
type machine struct {
	// snapshots has a nil where the connection is lost.
	snapshots chan *builder.Snapshot
	wasAsked  chan struct{}

	mu       sync.Mutex // guards the rest
	answers  map[string]func(json.RawMessage) (any, error)
	requests [][2]string
	down     bool
}

func newMachine(first builder.Snapshot) *machine {
	m := &machine{
		snapshots: make(chan *builder.Snapshot, 100),
		wasAsked:  make(chan struct{}, 1000),
		answers:   map[string]func(json.RawMessage) (any, error){},
	}
	m.show(first)
	return m
}

func (m *machine) show(snapshot builder.Snapshot) {
	m.setDown(false)
	m.snapshots <- &snapshot
}

// lose cuts the connection until the next show.
func (m *machine) lose() {
	m.setDown(true)
	m.snapshots <- nil
}

func (m *machine) setDown(down bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.down = down
}

// answer sets the result of an action. One with none answers with its zero value.
func answer[Request, Result any](m *machine, which action.Action[Request, Result], result Result) {
	answerWith(m, which, func(Request) (Result, error) { return result, nil })
}

func refuse[Request, Result any](m *machine, which action.Action[Request, Result], cause string) {
	answerWith(m, which, func(Request) (none Result, _ error) { return none, errors.New(cause) })
}

func answerWith[Request, Result any](m *machine, which action.Action[Request, Result], reply func(Request) (Result, error)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answers[which.Name] = func(encoded json.RawMessage) (any, error) {
		var request Request
		if err := json.Unmarshal(encoded, &request); err != nil {
			return nil, err
		}
		return reply(request)
	}
}

func (m *machine) asked() [][2]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// take returns the oldest request for an action that has not been taken.
func (m *machine) take(name string) (request string, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.requests, func(one [2]string) bool { return one[0] == name })
	if i < 0 {
		return "", false
	}
	request = m.requests[i][1]
	m.requests = slices.Delete(m.requests, i, i+1)
	return request, true
}

func (*machine) Snapshot(context.Context) (builder.Snapshot, error) {
	return builder.Snapshot{}, errors.New("a view only watches")
}

func (m *machine) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	for {
		m.mu.Lock()
		down := m.down
		m.mu.Unlock()
		if down {
			return errors.New("the connection is lost")
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case snapshot := <-m.snapshots:
			if snapshot != nil {
				show(*snapshot)
			}
		}
	}
}

func (m *machine) Do(_ context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	m.mu.Lock()
	m.requests = append(m.requests, [2]string{name, string(request)})
	reply := m.answers[name]
	m.mu.Unlock()
	m.wasAsked <- struct{}{}
	if reply == nil {
		return json.RawMessage("{}"), nil
	}
	result, err := reply(request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}
