package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform/slow"
)

// Client is a machine behind the API. It implements action.Machine.
type Client struct {
	send   func(*http.Request) (*http.Response, error)
	limits limits
	detail bool

	mu        sync.Mutex // held during Watch; guards lastEvent and shown, from which the next one resumes
	lastEvent string
	shown     builder.Snapshot
}

// NewClient returns a client of the API on a private socket. It connects when first used.
func NewClient(socket string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true}
	return &Client{limits: trayLimits, send: func(request *http.Request) (*http.Response, error) {
		response, err := transport.RoundTrip(request)
		if err != nil {
			return nil, fmt.Errorf("the tray does not answer; start `muster` (%w)", err)
		}
		return response, nil
	}}
}

// Detailed implements action.Detailer.
func (c *Client) Detailed() action.Machine { return c.With(true) }

// With returns another client of the same machine, with details or without.
func (c *Client) With(detail bool) *Client {
	return &Client{send: c.send, limits: c.limits, detail: detail}
}

// Ping returns once the machine has answered.
func (c *Client) Ping(ctx context.Context) error {
	body, err := c.call(ctx, http.MethodGet, PingPath, nil, nil)
	if err == nil {
		_, err = readWithin(body, 1<<10, 10)
	}
	return err
}

// Snapshot implements action.Machine.
func (c *Client) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	var snapshot builder.Snapshot
	body, err := c.call(ctx, http.MethodGet, "/api/snapshot?detail="+strconv.FormatBool(c.detail), nil, nil)
	if err != nil {
		return snapshot, err
	}
	text, err := readWithin(body, c.limits.snapshotBytes, c.limits.snapshotValues)
	if err != nil {
		return snapshot, err
	}
	if err := json.Unmarshal(text, &snapshot); err != nil {
		return builder.Snapshot{}, fmt.Errorf("%w (%w)", ErrNotAPI, err)
	}
	return snapshot, c.limits.checkRows(snapshot)
}

// Watch implements action.Machine. It takes up the stream where the last call left it.
func (c *Client) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	if !c.mu.TryLock() {
		return c.With(c.detail).Watch(ctx, show)
	}
	defer c.mu.Unlock()
	body, err := c.call(ctx, http.MethodGet, "/api/events?detail="+strconv.FormatBool(c.detail),
		http.Header{"Last-Event-Id": {c.lastEvent}}, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	if c.lastEvent != "" {
		show(c.shown) // a resumed stream may have nothing to add
	}
	return c.follow(body, show)
}

// follow folds a stream's events into snapshots until it ends. It needs mu.
func (c *Client) follow(stream io.Reader, show func(builder.Snapshot)) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, c.limits.snapshotBytes)
	for next := c.shown; lines.Scan(); {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if !isData {
			continue
		}
		var event Event
		if err := checkValues(data, c.limits.snapshotValues); err != nil {
			return err
		}
		if err := json.Unmarshal(data, &event); err != nil {
			// The stream may have been cut in the middle of a line.
			return cmp.Or(lines.Err(), fmt.Errorf("%w (%w)", ErrNotAPI, err))
		}
		next = event.Apply(next)
		if err := c.limits.checkRows(next); err != nil {
			return err
		}
		if !event.More {
			c.shown = next
			c.lastEvent = fmt.Sprintf("%s:%d", event.StreamID, event.Seq)
			show(next)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%w (a line of more than %d MiB)", ErrNotAPI, c.limits.snapshotBytes>>20)
	}
	return errors.Join(errors.New("the stream has ended"), lines.Err())
}

// Do implements action.Machine. When ctx ends it asks for the action to be
// cancelled, and still waits to hear what became of it.
func (c *Client) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	id := rand.Text()
	lasting, answered := context.WithCancel(context.WithoutCancel(ctx))
	defer answered()
	defer context.AfterFunc(ctx, func() {
		// The cancel may overtake its action, which is then not known yet.
		pauses := slow.Backoff(10*time.Millisecond, time.Minute)
		for lasting.Err() == nil {
			if body, err := c.call(lasting, http.MethodDelete, "/api/requests/"+id, nil, nil); err == nil {
				_ = body.Close()
				return
			}
			time.Sleep(pauses.NextBackOff())
		}
	})()
	body, err := c.call(lasting, http.MethodPost, "/api/actions/"+url.PathEscape(name), http.Header{RequestHeader: {id}}, request)
	if err != nil {
		return nil, err
	}
	return readWithin(body, c.limits.replyBytes, c.limits.replyValues)
}

func (c *Client) call(ctx context.Context, method, path string, header http.Header, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	response, err := c.send(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	reply := &Error{Status: response.StatusCode, Message: response.Status}
	_ = json.NewDecoder(io.LimitReader(response.Body, MaxBody)).Decode(reply) // the status stands in for a reply that is not JSON
	return nil, reply
}
