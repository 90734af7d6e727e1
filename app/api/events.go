package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

// sendTimeout is how long a client may leave an event unread before it is dropped.
const sendTimeout = 10 * time.Second

// Event is one message of the stream. Clients pass over types that they do not know.
type Event struct {
	Type     string            `json:"type"`
	StreamID string            `json:"streamId"`
	Seq      int               `json:"seq"`
	Snapshot *builder.Snapshot `json:"snapshot,omitempty"`
}

const snapshotEvent = "snapshot"

func serveEvents(machine action.Machine, w http.ResponseWriter, r *http.Request) error {
	ctx, drop := context.WithCancel(r.Context())
	defer drop()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	control := http.NewResponseController(w)
	event := Event{Type: snapshotEvent, StreamID: rand.Text()}
	_ = machine.Watch(ctx, func(snapshot builder.Snapshot) {
		event.Seq, event.Snapshot = event.Seq+1, &snapshot
		data, _ := json.Marshal(event)
		_ = control.SetWriteDeadline(time.Now().Add(sendTimeout))
		if _, err := fmt.Fprintf(w, "id: %s:%d\ndata: %s\n\n", event.StreamID, event.Seq, data); err != nil || control.Flush() != nil {
			drop()
		}
	})
	return nil
}
