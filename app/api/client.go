package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/muster-app/muster/app/builder"
)

// maxEvent bounds one line of the stream: some tens of thousands of builders.
const maxEvent = 32 << 20

// Client is a machine behind the API. It implements action.Machine.
type Client struct{ http *http.Client }

// NewClient returns a client of the API on a private socket. It connects when first used.
func NewClient(socket string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	return &Client{http: &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}}
}

// Snapshot implements action.Machine.
func (c *Client) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	var snapshot builder.Snapshot
	body, err := c.call(ctx, http.MethodGet, "/api/snapshot", nil)
	if err != nil {
		return snapshot, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&snapshot)
	return snapshot, err
}

// Watch implements action.Machine.
func (c *Client) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	body, err := c.call(ctx, http.MethodGet, "/api/events", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	for lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if !isData {
			continue
		}
		var event Event
		if err := json.Unmarshal(data, &event); err != nil {
			return fmt.Errorf("an event cannot be read: %w", err)
		}
		if event.Type == snapshotEvent && event.Snapshot != nil {
			show(*event.Snapshot)
		}
	}
	return errors.Join(errors.New("the stream has ended"), lines.Err())
}

// Do implements action.Machine.
func (c *Client) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	body, err := c.call(ctx, http.MethodPost, "/api/actions/"+url.PathEscape(name), request)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

func (c *Client) call(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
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
