package api

import (
	"bufio"
	"bytes"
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

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

// maxEvent bounds one line of the stream: some tens of thousands of builders.
const maxEvent = 32 << 20

// Client is a machine behind the API. It implements action.Machine.
type Client struct {
	http   *http.Client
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
	return &Client{http: &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}}
}

// Detailed implements action.Detailer.
func (c *Client) Detailed() action.Machine { return &Client{http: c.http, detail: true} }

// Snapshot implements action.Machine.
func (c *Client) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	var snapshot builder.Snapshot
	body, err := c.call(ctx, http.MethodGet, "/api/snapshot?detail="+strconv.FormatBool(c.detail), nil, nil)
	if err != nil {
		return snapshot, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&snapshot)
	return snapshot, err
}

// Watch implements action.Machine. It takes up the stream where the last call left it.
func (c *Client) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	if !c.mu.TryLock() {
		return (&Client{http: c.http, detail: c.detail}).Watch(ctx, show)
	}
	defer c.mu.Unlock()
	body, err := c.call(ctx, http.MethodGet, "/api/events?detail="+strconv.FormatBool(c.detail), http.Header{"Last-Event-Id": {c.lastEvent}}, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	if c.lastEvent != "" {
		show(c.shown) // a resumed stream may have nothing to add
	}
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	for next := c.shown; lines.Scan(); {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if !isData {
			continue
		}
		var event Event
		if err := json.Unmarshal(data, &event); err != nil {
			return fmt.Errorf("an event cannot be read: %w", err)
		}
		if next = event.Apply(next); !event.More {
			c.shown, c.lastEvent = next, fmt.Sprintf("%s:%d", event.StreamID, event.Seq)
			show(next)
		}
	}
	return errors.Join(errors.New("the stream has ended"), lines.Err())
}

// Do implements action.Machine. When ctx ends it asks for the action to be
// cancelled, and still waits to hear what became of it.
func (c *Client) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	id, lasting := rand.Text(), context.WithoutCancel(ctx)
	defer context.AfterFunc(ctx, func() {
		if body, err := c.call(lasting, http.MethodDelete, "/api/requests/"+id, nil, nil); err == nil {
			_ = body.Close()
		}
	})()
	body, err := c.call(lasting, http.MethodPost, "/api/actions/"+url.PathEscape(name), http.Header{requestHeader: {id}}, request)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

func (c *Client) call(ctx context.Context, method, path string, header http.Header, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the tray does not answer; start `muster` (%w)", errors.Unwrap(err))
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	reply := failure(response.StatusCode, response.Status)
	_ = json.NewDecoder(response.Body).Decode(reply) // the status stands in for a reply that is not JSON
	return nil, reply
}
