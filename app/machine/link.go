package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/release"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
)

// link is all that this process knows of one machine. In the tray it is kept connected; a command connects it once.
type link struct {
	entry
	memory  memory
	began   time.Time
	changed func()
	// tried is closed once the first try has ended.
	tried     chan struct{}
	noteTried func()
	dialOnce  sync.Once
	// keeper is set for a link that is kept connected.
	keeper *keeper

	mu   sync.Mutex // guards the rest
	conn *connection
	// part has details if they are wanted, and bare never does.
	part, bare builder.Snapshot
}

func newLink(e entry, remembered memory, changed func()) *link {
	l := &link{entry: e, memory: remembered, began: time.Now(), changed: changed, tried: make(chan struct{})}
	l.noteTried = sync.OnceFunc(func() { close(l.tried) })
	peer, part := remembered.recall()
	peer.Name, peer.Via, peer.Dark, peer.Connecting = e.Name, e.Via(), true, true
	l.part = darkened(peer, part)
	l.bare = l.part
	return l
}

func (l *link) view(detail bool) builder.Snapshot {
	l.mu.Lock()
	defer l.mu.Unlock()
	if detail {
		return l.part
	}
	return l.bare
}

func (l *link) state() (*connection, builder.Machine) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn, l.part.Machines[0]
}

// take shows what a connection has said, unless that has ended meanwhile.
func (l *link) take(conn *connection, own builder.Snapshot) {
	l.mu.Lock()
	select {
	case <-conn.over:
	default:
		peer := builder.Machine{Name: l.Name, Via: l.Via(), Since: l.part.Machines[0].Since, Version: conn.version, Notice: conn.notice}
		if conn.version != release.Version {
			peer.Fix = builder.FixByInstall
		}
		if l.conn != conn {
			peer.Since = time.Now().Round(0)
		}
		l.conn, l.part = conn, partOf(peer, own)
		l.bare = plain(l.part)
		l.noteTried()
	}
	l.mu.Unlock()
	l.changed()
}

// darken notes a failed try, or the end of a connection.
func (l *link) darken(ended *connection, cause error) {
	l.mu.Lock()
	if l.conn == nil || l.conn == ended {
		peer := l.part.Machines[0]
		now := time.Now().Round(0)
		if peer.Reason == "" {
			peer.Since = now
		}
		if l.conn != nil {
			peer.SeenAt = now
		}
		peer.Dark, peer.Connecting, peer.Reason, peer.Notice = true, false, l.reason(cause), ""
		peer.Fix = fixFor(cause)
		l.conn, l.part = nil, darkened(peer, l.part)
		l.bare = l.part
	}
	l.mu.Unlock()
	l.noteTried()
	l.save()
	l.changed()
}

func (l *link) save() { l.memory.keep(func() builder.Snapshot { return l.view(false) }) }

// reach returns the connection, or nil for a machine that is dark. It waits only for a first try, and only until that is late.
func (l *link) reach(ctx context.Context) (conn *connection, justRead bool) {
	if l.keeper == nil {
		l.dialOnce.Do(func() {
			l.dial(ctx)
			justRead = true
		})
	} else {
		select {
		case <-l.tried:
		case <-ctx.Done():
		case <-time.After(time.Until(l.began.Add(patience))):
		}
	}
	conn, _ = l.state()
	if conn == nil && l.keeper != nil {
		l.keeper.retry.Ring()
	}
	return conn, justRead
}

// dial is a command's one try.
func (l *link) dial(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	soon, cancel := context.WithTimeoutCause(ctx, patience, silence(patience))
	defer cancel()
	conn, err := connect(soon, l.Definition, system.Env(ctx))
	if err == nil {
		defer context.AfterFunc(soon, func() { _ = conn.end(context.Cause(soon)) })()
		var own builder.Snapshot
		if own, err = conn.client.Snapshot(context.WithoutCancel(ctx)); err == nil {
			l.take(conn, own)
			l.save()
			return
		}
		err = conn.fail(err)
	}
	if ctx.Err() == nil {
		l.darken(nil, err)
	}
}

// look returns the machine's part as it is now. Without detail, that takes no longer than patience.
func (l *link) look(ctx context.Context, detail bool) builder.Snapshot {
	began := time.Now()
	conn, justRead := l.reach(ctx)
	if conn == nil || justRead && !detail {
		return l.view(false)
	}
	var own builder.Snapshot
	var err error
	if detail {
		err = conn.watched(func() (err error) {
			own, err = conn.client.With(true).Snapshot(ctx)
			return err
		})
	} else {
		soon, cancel := context.WithDeadline(ctx, began.Add(patience))
		defer cancel()
		probed := make(chan error, 1)
		go func() { probed <- conn.probe() }()
		// One that answers pings is only slow to read its builders, and what it last pushed must do.
		if own, err = conn.client.Snapshot(soon); err != nil && soon.Err() != nil && stillAnswers(probed) {
			return l.view(false)
		}
	}
	switch _, peer := l.state(); {
	case err == nil && l.keeper != nil:
		return partOf(peer, own)
	case err == nil:
		l.take(conn, own)
		l.save()
	case ctx.Err() == nil:
		l.darken(conn, conn.fail(err))
	}
	return l.view(detail)
}

func stillAnswers(probed <-chan error) bool {
	select {
	case err := <-probed:
		return err == nil
	case <-time.After(pingGap / 4):
		return true
	}
}

// do asks the machine for an action, at most once.
func (l *link) do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	conn, _ := l.reach(ctx)
	if conn == nil {
		_, peer := l.state()
		return nil, action.Reachable(peer)
	}
	reply, err := conn.Do(ctx, name, request)
	if lost, isLost := errors.AsType[*lostError](err); isLost {
		l.darken(conn, lost.cause)
		if !lost.sent {
			return nil, action.Reachable(builder.Machine{Name: l.Name, Dark: true, Reason: l.reason(lost.cause)})
		}
		return nil, fmt.Errorf("the connection to %s was lost meanwhile (%s); "+
			"this may or may not have been done, and is not sent again, so look once %[1]s is back", l.Name, l.reason(lost.cause))
	}
	if refusal, refused := errors.AsType[*wire.Error](err); refused {
		return nil, &wire.Error{
			Status:  refusal.ClientStatus(),
			Code:    refusal.Code,
			Message: "on " + l.Name + ": " + builder.Shorten(builder.Printable(refusal.Message), 8000),
		}
	}
	if err != nil {
		return nil, err
	}
	return claim(l.Name, reply)
}

var errLeft = errors.New("Muster has left") //nolint:staticcheck // a name

// close ends the connection, and keeps its rows as they are for the next to look.
func (l *link) close() {
	if l.keeper != nil {
		l.keeper.stop()
	} else if conn, _ := l.state(); conn != nil {
		_ = conn.end(errLeft)
	}
}
