package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/release"
)

// Over a pipe the API is HTTP/2, which carries many requests and the stream at once. It follows
// one line of greeting, by which a client finds its start behind a login's own output.
const (
	// Greeting begins that line. Level and the release follow it.
	Greeting = "muster-api"
	// Level changes only if a client of an earlier one would misread the API.
	Level = 1
)

func overPipe() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	return protocols
}

// ServePipe serves a machine on one connection, until that ends or ctx does. It then waits for
// the actions under way: a lost connection must not leave one half done.
func ServePipe(ctx context.Context, in io.Reader, out io.Writer, machine action.Machine) error {
	if _, err := fmt.Fprintf(out, "\n%s %d %s\n", Greeting, Level, release.Version); err != nil {
		return err
	}
	ctx, ended := context.WithCancel(ctx)
	defer ended()
	var acting sync.RWMutex
	routes := Handler(machine)
	server := &http.Server{Protocols: overPipe(), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/actions/") {
			acting.RLock()
			defer acting.RUnlock()
		}
		routes.ServeHTTP(w, r)
	})}
	listener := &oneConnection{next: make(chan net.Conn, 1), ended: ctx.Done()}
	listener.next <- pipe{in, out, ended}
	err := serve(ctx, listener, server)
	acting.Lock() // for good: no action may begin in a process that is ending
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

// NewPipeClient returns a client of the API that follows a greeting. It never sends a request twice.
// closed is called if the connection is of no more use, and must end the pipe.
func NewPipeClient(ctx context.Context, in io.Reader, out io.Writer, closed func()) (*Client, error) {
	transport := &http.Transport{Protocols: overPipe(), DisableCompression: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return pipe{in, out, closed}, nil
	}}
	conn, err := transport.NewClientConn(ctx, "http", "localhost:80")
	if err != nil {
		return nil, err
	}
	return &Client{send: conn.RoundTrip, limits: machineLimits}, nil
}

// pipe is two streams as a net.Conn. It has no deadlines: its client ends one that is silent.
type pipe struct {
	io.Reader
	io.Writer
	closed func()
}

func (p pipe) Close() error                   { p.closed(); return nil }
func (pipe) LocalAddr() net.Addr              { return &net.UnixAddr{Net: "pipe"} }
func (pipe) RemoteAddr() net.Addr             { return &net.UnixAddr{Net: "pipe"} }
func (pipe) SetDeadline(time.Time) error      { return nil }
func (pipe) SetReadDeadline(time.Time) error  { return nil }
func (pipe) SetWriteDeadline(time.Time) error { return nil }

type oneConnection struct {
	next  chan net.Conn
	ended <-chan struct{}
}

func (l *oneConnection) Accept() (net.Conn, error) {
	select {
	case conn := <-l.next:
		return conn, nil
	case <-l.ended:
		return nil, net.ErrClosed
	}
}

func (*oneConnection) Close() error   { return nil }
func (*oneConnection) Addr() net.Addr { return pipe{}.LocalAddr() }
