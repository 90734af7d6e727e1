// Package api carries a machine over HTTP: the server, and the client that the windows use.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/builder"
)

var errTooLarge = failure(http.StatusRequestEntityTooLarge, "the body is larger than 1 MiB")

// Route is one method on one path.
type Route struct {
	Method, Path string
	serve        func(action.Machine, http.ResponseWriter, *http.Request) error
}

// Routes returns every route.
func Routes() []Route {
	events, actions := &streams{evict: map[string]func(){}}, &calls{cancels: map[string]context.CancelFunc{}}
	return []Route{
		{http.MethodGet, wire.PingPath, func(_ action.Machine, w http.ResponseWriter, _ *http.Request) error {
			return writeJSON(w, http.StatusOK, outcome{OK: true})
		}},
		{http.MethodGet, "/api/snapshot", serveSnapshot},
		{http.MethodGet, "/api/events", events.serve},
		{http.MethodPost, "/api/actions/{name}", actions.serveAction},
		{http.MethodDelete, "/api/requests/{request}", actions.serveCancel},
		{http.MethodGet, "/api/recover-preview", servePreview},
		{http.MethodPost, "/api/recover", serveRecover},
		{http.MethodPost, "/api/cleanup-builder", serveCleanup},
	}
}

// Handler serves a machine's routes. Every error is JSON, a wrong path or method too.
func Handler(machine action.Machine) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, failure(http.StatusNotFound, "there is no route "+r.URL.Path))
	})
	for _, route := range Routes() {
		mux.HandleFunc(route.Path, func(w http.ResponseWriter, r *http.Request) {
			var err error
			switch {
			case r.Method != route.Method:
				w.Header().Set("Allow", route.Method)
				err = failure(http.StatusMethodNotAllowed, r.URL.Path+" takes only "+route.Method)
			case r.ContentLength > wire.MaxBody:
				err = errTooLarge
			default:
				err = route.serve(machine, w, r)
			}
			if err != nil {
				writeError(w, err)
			}
		})
	}
	return mux
}

// Serve serves on a listener until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	return serve(ctx, listener, &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second})
}

func serve(ctx context.Context, listener net.Listener, server *http.Server) error {
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func serveSnapshot(machine action.Machine, w http.ResponseWriter, r *http.Request) error {
	wanted, err := scopeOf(r)
	if err != nil {
		return err
	}
	var snapshot builder.Snapshot
	held := false
	if wanted.detail {
		machine = action.Detailed(machine)
	} else if holder, holds := machine.(wire.Holder); holds {
		snapshot, held = holder.Held()
	}
	if !held {
		if snapshot, err = snapshotFor(machine, r); err != nil {
			return err
		}
	}
	return writeJSON(w, http.StatusOK, snapshot.Within(wanted.workspaces))
}

func snapshotFor(machine action.Machine, r *http.Request) (builder.Snapshot, error) {
	snapshot, err := machine.Snapshot(r.Context())
	if err != nil {
		return snapshot, failure(http.StatusInternalServerError, err.Error())
	}
	return snapshot, nil
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, failure(http.StatusBadRequest, "the body cannot be read: "+err.Error())
	}
	return body, nil
}

func failure(status int, message string) *wire.Error {
	return &wire.Error{Status: status, Message: message}
}

func writeError(w http.ResponseWriter, err error) {
	reply, known := errors.AsType[*wire.Error](err)
	if !known {
		reply = failure(http.StatusBadRequest, err.Error())
		reply.Code = action.CodeOf(err)
		if reply.Code == action.CodeNotFound || reply.Code == action.CodeUnknownAction {
			reply.Status = http.StatusNotFound
		}
	}
	_ = writeJSON(w, reply.Status, reply)
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) error {
	content, err := json.Marshal(value)
	if err != nil {
		return failure(http.StatusInternalServerError, err.Error())
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(content, '\n')) // a client that has gone cannot be told
	return nil
}
