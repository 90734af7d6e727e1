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

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/release"
)

// ServePipe serves a machine on one connection, until that ends or ctx does. It then waits for
// the actions under way: a lost connection must not leave one half done.
func ServePipe(ctx context.Context, in io.Reader, out io.Writer, machine action.Machine) error {
	if _, err := fmt.Fprintf(out, "\n%s %d %s\n", wire.Greeting, wire.Level, release.Version); err != nil {
		return err
	}
	ctx, ended := context.WithCancel(ctx)
	defer ended()
	var acting sync.RWMutex
	routes := Handler(machine)
	server := &http.Server{Protocols: wire.PipeProtocols(), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/actions/") {
			acting.RLock()
			defer acting.RUnlock()
		}
		routes.ServeHTTP(w, r)
	})}
	listener := &oneConnection{next: make(chan net.Conn, 1), ended: ctx.Done()}
	listener.next <- wire.NewPipeConn(in, out, ended)
	err := serve(ctx, listener, server)
	acting.Lock() // for good: no action may begin in a process that is ending
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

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
func (*oneConnection) Addr() net.Addr { return &net.UnixAddr{Net: "pipe"} }
