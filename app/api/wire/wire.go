// Package wire is what both ends of the API agree on, and the client that the windows and other machines use.
package wire

import (
	"net/http"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

const (
	// MaxBody is the largest request.
	MaxBody = 1 << 20
	// PingPath is the route that reads nothing.
	PingPath = "/api/ping"
	// RequestHeader carries a name of the client's choosing, by which it can cancel an action.
	RequestHeader = "Muster-Request"
)

// Holder is a machine that may have a snapshot at hand, which nothing that it watches has outdated.
type Holder interface {
	Held() (builder.Snapshot, bool)
}

// Error is an error as the API sends it.
type Error struct {
	Status  int         `json:"-"`
	Message string      `json:"error"`
	Code    action.Code `json:"code,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// ErrorCode lets action.CodeOf read the code.
func (e *Error) ErrorCode() action.Code { return e.Code }

// ClientStatus is the status with which to pass another machine's error on.
func (e *Error) ClientStatus() int {
	if e.Status == http.StatusNotFound {
		return e.Status
	}
	return http.StatusBadRequest
}
