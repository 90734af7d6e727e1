package live

import (
	"cmp"
	"context"
	"sync"

	"github.com/muster-app/muster/app/builder"
)

// Latest hands the newest snapshot to any number of watchers. Its zero value is ready, and has none yet.
type Latest struct {
	mu       sync.Mutex // guards snapshot and newer
	snapshot *builder.Snapshot
	// newer is closed when the snapshot is replaced.
	newer chan struct{}
}

// Publish replaces the snapshot, unless it is the same. With nil, watchers wait for the next.
func (l *Latest) Publish(snapshot *builder.Snapshot) {
	present, _ := l.Get()
	if snapshot == nil {
		l.Replace(nil)
	} else if next, equal := snapshot.After(*cmp.Or(present, &builder.Snapshot{})); !equal || present == nil {
		l.Replace(&next)
	}
}

// Replace is Publish for a snapshot that is known to be new.
func (l *Latest) Replace(snapshot *builder.Snapshot) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.newer != nil {
		close(l.newer)
	}
	l.snapshot = snapshot
	l.newer = nil
}

// Get returns the snapshot, if there is one, and a channel that is closed when there is a newer.
func (l *Latest) Get() (*builder.Snapshot, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.newer == nil {
		l.newer = make(chan struct{})
	}
	return l.snapshot, l.newer
}

// Watch calls show with the snapshot, then with each newer one, until ctx
// ends. A slow watcher skips snapshots, and holds nobody up.
func (l *Latest) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	for {
		snapshot, newer := l.Get()
		if snapshot != nil {
			show(*snapshot)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-newer:
		}
	}
}
