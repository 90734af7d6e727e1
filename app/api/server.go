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

// ActionPath is the route of every action.
const ActionPath = "/api/actions/{name}"

// Route is one method on one path, with what docs/openapi.yaml says of it.
type Route struct {
	Method, Path string
	Description  string
	Parameters   []string
	// Request and Reply are values of the bodies' types. With Streams, the reply is a stream of such events.
	Request, Reply any
	Streams        bool

	serve func(action.Machine, http.ResponseWriter, *http.Request) error
}

// Routes returns every route.
func Routes() []Route {
	events := &streams{evict: map[string]func(){}}
	actions := &calls{cancels: map[string]context.CancelFunc{}}
	return []Route{{
		Method: http.MethodGet, Path: wire.PingPath, Reply: outcome{}, serve: servePing,
		Description: "Shows that Muster answers. It reads nothing.",
	}, {
		Method: http.MethodGet, Path: "/api/snapshot", Reply: builder.Snapshot{}, serve: serveSnapshot,
		Description: "Returns all that Muster knows now.",
		Parameters:  []string{"scope", "detail"},
	}, {
		Method: http.MethodGet, Path: "/api/events", Reply: wire.Event{}, Streams: true, serve: events.serve,
		Description: "Sends the snapshot, and then each change, as server-sent events. Pass over a type that you do not know.",
		Parameters:  []string{"scope", "detail", "last-event"},
	}, {
		Method: http.MethodPost, Path: ActionPath, serve: actions.serveAction,
		Parameters: []string{"request-name"},
	}, {
		Method: http.MethodDelete, Path: "/api/requests/{request}", Reply: outcome{}, serve: actions.serveCancel,
		Description: "Asks for an action to be cancelled. The action's own reply says what became of it.",
		Parameters:  []string{"request"},
	}, {
		Method: http.MethodGet, Path: "/api/recover-preview", Reply: preview{}, serve: servePreview,
		Description: "Returns the builders of a workspace that can be recovered.",
		Parameters:  []string{"workspace"},
	}, {
		Method: http.MethodPost, Path: "/api/recover", Request: recoverRequest{}, Reply: recoverReply{}, serve: serveRecover,
		Description: "Revives the builders named, and answers once all have been tried. An ineligible or unknown id fails alone.",
		Parameters:  []string{"workspace"},
	}, {
		Method: http.MethodPost, Path: "/api/cleanup-builder", Request: cleanupRequest{}, Reply: outcome{}, serve: serveCleanup,
		Description: "Takes a builder off the list and keeps its work. It starts nothing.",
		Parameters:  []string{"workspace"},
	}}
}

func servePing(_ action.Machine, w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, outcome{OK: true})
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
