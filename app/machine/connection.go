package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/release"
	"github.com/muster-app/muster/platform"
)

// PipeFlag makes `muster serve` serve on its standard input and output.
const PipeFlag = "--stdio"

const (
	// patience is the silence after which a machine that owes an answer is dark. It leaves a command time to end within 3 s.
	patience = 2500 * time.Millisecond
	// A machine is pinged every pingGap while it works on a request. However much else it sends, a ping must be answered within pingLimit.
	pingGap   = 250 * time.Millisecond
	pingLimit = time.Minute
)

func silence(length time.Duration) error { return fmt.Errorf("it did not answer within %v", length) }

// connection is the API of one machine, for as long as its carrier lasts.
type connection struct {
	carrier         *carrier
	client          *wire.Client
	version, notice string
	ending          sync.Once
	// over is closed once cause is set.
	over  chan struct{}
	cause error
}

// connect returns once the machine has greeted. ctx bounds only that.
func connect(ctx context.Context, machine Definition, env platform.Environment) (*connection, error) {
	carried, err := startCarrier(ctx, machine.argv("serve", PipeFlag), env)
	if err != nil {
		return nil, needsUser{err}
	}
	c := &connection{carrier: carried, over: make(chan struct{})}
	greeting, banner, err := carried.await(ctx, wire.Greeting)
	if err == nil {
		err = c.hear(machine.Name, greeting, banner)
	}
	if err == nil {
		c.client, err = wire.NewPipeClient(ctx, carried.lines, carried, func() { go func() { _ = c.end(nil) }() })
		if err != nil {
			err = carried.why()
		}
	}
	if err != nil {
		carried.kill()
		return nil, err
	}
	return c, nil
}

func (c *connection) hear(name, greeting, banner string) error {
	level, version, _ := strings.Cut(greeting, " ")
	c.version = quotable(version, 40)
	differs := fmt.Sprintf("it runs Muster %s, and this is %s", c.version, release.Version)
	if level != strconv.Itoa(wire.Level) {
		return needsInstall("%s, which cannot work together; upgrade this one, or run `muster machine install %s`", differs, name)
	}
	var notices []string
	if c.version != release.Version {
		notices = append(notices,
			fmt.Sprintf("%s, so it may refuse some actions; `muster machine install %s` makes them the same", differs, name))
	}
	if banner != "" {
		notices = append(notices, fmt.Sprintf("its login prints a banner, “%s”, on standard output; "+
			"Muster passes over it, but scp and git will not, so print it in interactive shells only", banner))
	}
	c.notice = strings.Join(notices, "; ")
	return nil
}

// end ends the connection, and returns its first cause. With nil, it finds the cause itself.
func (c *connection) end(cause error) error {
	c.ending.Do(func() {
		switch {
		case c.carrier.broken.Load():
			cause = c.carrier.why()
		case cause == nil:
			cause = wire.ErrNotAPI
		}
		if errors.Is(cause, wire.ErrNotAPI) {
			cause = needsUser{fmt.Errorf("%w; check that nothing else there prints on standard output", cause)}
		}
		c.cause = cause
		close(c.over)
		c.carrier.leave()
	})
	return c.cause
}

// fail ends the connection after an error of its client's.
func (c *connection) fail(err error) error {
	if _, refused := errors.AsType[*wire.Error](err); refused || errors.Is(err, wire.ErrNotAPI) {
		return c.end(err)
	}
	return c.end(nil)
}

// probe returns nil once the machine has answered a ping. If it is silent instead, that ends the connection.
func (c *connection) probe() error {
	began := time.Now()
	answered := make(chan error, 1)
	go func() { answered <- c.client.Ping(context.Background()) }()
	for quietSince := began; ; {
		select {
		case err := <-answered:
			if err != nil {
				return c.fail(err)
			}
			return nil
		case <-c.over:
			return c.cause
		case <-time.After(time.Until(quietSince.Add(patience))):
		}
		// On a slow line the answer may be queued behind a long reply.
		if heard := c.carrier.heard.Load(); heard.After(quietSince) && time.Since(began) < pingLimit {
			quietSince = *heard
		} else {
			return c.end(silence(patience))
		}
	}
}

// watched does work that may take long, and ends the connection if the machine falls silent meanwhile.
func (c *connection) watched(work func() error) error {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(pingGap):
				if c.probe() != nil {
					return
				}
			}
		}
	}()
	return work()
}

// lostError is a connection's end during an action. If it was sent, nobody here knows what became of it.
type lostError struct {
	cause error
	sent  bool
}

func (e *lostError) Error() string { return e.cause.Error() }

// Do sends an action, once. The ping before it keeps it from lying in a frozen machine's queue, to be done long after it was given up.
func (c *connection) Do(ctx context.Context, name string, request json.RawMessage) (reply json.RawMessage, err error) {
	if err := c.probe(); err != nil {
		return nil, &lostError{cause: err}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	err = c.watched(func() (err error) {
		reply, err = c.client.Do(ctx, name, request)
		return err
	})
	if _, refused := errors.AsType[*wire.Error](err); err != nil && !refused {
		return nil, &lostError{cause: c.fail(err), sent: true}
	}
	return reply, err
}
