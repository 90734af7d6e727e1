package codev

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/platform/slow"
)

// towerURL is fixed: afx calls this port whatever Tower was told.
const towerURL = "http://127.0.0.1:4100"

var errTowerDown = errors.New("no Tower is running; start it with `afx tower start`")

// towerClient uses no proxy and follows no redirect, so that the key stays on this machine.
var towerClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// towerReply is the parts of Tower's replies that Muster reads.
type towerReply struct {
	Ready     *bool  `json:"ready"`
	Delivered bool   `json:"delivered"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
	Error     string `json:"error"`
}

func (f farm) askTower(ctx context.Context, method, path string, body map[string]string) (reply towerReply, err error) {
	ctx, over := slow.Wait(ctx, "Codev's Tower")
	defer over()
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, towerURL+path, bytes.NewReader(content))
	if err != nil {
		return reply, err
	}
	key, _ := os.ReadFile(filepath.Join(string(f), "local-key")) // without it, Tower says so itself
	request.Header.Set("codev-tower-key", cmp.Or(system.Env(ctx)["CODEV_TOWER_KEY"], strings.TrimSpace(string(key))))
	request.Header.Set("Content-Type", "application/json")
	response, err := towerClient.Do(request)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return reply, errTowerDown
	}
	if err != nil {
		return reply, fmt.Errorf("no answer from Tower: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&reply) // some replies have no body
	if response.StatusCode >= http.StatusMultipleChoices {
		return reply, fmt.Errorf("refused by Tower with %s: %s", response.Status, cmp.Or(reply.Message, reply.Error, "no reason given"))
	}
	return reply, nil
}

// awaitTower waits while Tower says that it is still starting.
func (f farm) awaitTower(ctx context.Context) error {
	return poll(ctx, "Codev's Tower", func() (bool, error) {
		reply, _ := f.askTower(ctx, http.MethodGet, "/health", nil) // afx says why a Tower that is down cannot be used
		return reply.Ready == nil || *reply.Ready, ctx.Err()
	})
}

// poll asks until check is done or fails. Codev pushes nothing that Muster could wait on.
func poll(ctx context.Context, what string, check func() (done bool, err error)) error {
	ctx, over := slow.Wait(ctx, what)
	defer over()
	for {
		if done, err := check(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}
