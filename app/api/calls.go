package api

import (
	"context"
	"net/http"
	"sync"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
)

// calls are the named actions that are under way.
type calls struct {
	mu      sync.Mutex // guards cancels
	cancels map[string]context.CancelFunc
}

func (c *calls) serveAction(machine action.Machine, w http.ResponseWriter, r *http.Request) error {
	request, err := readBody(w, r)
	if err != nil {
		return err
	}
	// A view is only a view: closing a window must not cut an action short.
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	defer cancel()
	if name := r.Header.Get(wire.RequestHeader); name != "" {
		defer c.enter(name, cancel)()
	}
	result, err := machine.Do(ctx, r.PathValue("name"), request)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, result)
}

func (c *calls) enter(name string, cancel context.CancelFunc) (leave func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancels[name] = cancel
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.cancels, name)
	}
}

func (c *calls) serveCancel(_ action.Machine, w http.ResponseWriter, r *http.Request) error {
	c.mu.Lock()
	cancel := c.cancels[r.PathValue("request")]
	c.mu.Unlock()
	if cancel == nil {
		return failure(http.StatusNotFound, "no action is under way with that "+wire.RequestHeader+" header")
	}
	cancel()
	return writeJSON(w, http.StatusOK, outcome{OK: true})
}
