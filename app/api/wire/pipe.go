package wire

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

// Over a pipe the API is HTTP/2, which carries many requests and the stream at once. It follows
// one line of greeting, by which a client finds its start behind a login's own output.
const (
	// Greeting begins that line. Level and the release follow it.
	Greeting = "muster-api"
	// Level changes only if a client of an earlier one would misread the API.
	Level = 1
)

// PipeProtocols are those that are spoken over a pipe.
func PipeProtocols() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	return protocols
}

// NewPipeClient returns a client of the API that follows a greeting. It never sends a request twice.
// closed is called if the connection is of no more use, and must end the pipe.
func NewPipeClient(ctx context.Context, in io.Reader, out io.Writer, closed func()) (*Client, error) {
	transport := &http.Transport{Protocols: PipeProtocols(), DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return pipe{in, out, closed}, nil
		}}
	conn, err := transport.NewClientConn(ctx, "http", "localhost:80")
	if err != nil {
		return nil, err
	}
	return &Client{send: conn.RoundTrip, limits: machineLimits}, nil
}

// NewPipeConn joins two streams. closed is called when the connection is.
func NewPipeConn(in io.Reader, out io.Writer, closed func()) net.Conn { return pipe{in, out, closed} }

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
