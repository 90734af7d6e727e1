package safefile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 10 * time.Millisecond

// Unlock releases a lock. The holder's death releases it too.
type Unlock func()

// Lock waits for sole use of a lock file, among processes and goroutines alike.
func Lock(ctx context.Context, path string) (Unlock, error) {
	lock := flock.New(path)
	_, err := lock.TryLockContext(ctx, lockRetry)
	return unlocker(lock, err)
}

// LockShared waits until nobody has sole use of a lock file.
func LockShared(ctx context.Context, path string) (Unlock, error) {
	lock := flock.New(path)
	_, err := lock.TryRLockContext(ctx, lockRetry)
	return unlocker(lock, err)
}

// TryLock is Lock without the wait. It returns nil, nil if another holds the lock.
func TryLock(path string) (Unlock, error) {
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		return nil, nil
	}
	return unlocker(lock, err)
}

// AwaitFree blocks, at no cost, until nobody has sole use of a lock file (nil) or ctx ends.
func AwaitFree(ctx context.Context, path string) error {
	free := make(chan error, 1)
	go func() {
		lock := flock.New(path)
		err := lock.RLock()
		free <- errors.Join(err, lock.Unlock())
	}()
	select {
	case err := <-free:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Held reports whether somebody has sole use of a lock file now.
func Held(path string) (bool, error) {
	if !Exists(path) {
		return false, nil
	}
	lock := flock.New(path)
	free, err := lock.TryRLock()
	if free {
		err = lock.Unlock()
	}
	return !free && err == nil, err
}

func unlocker(lock *flock.Flock, err error) (Unlock, error) {
	if err != nil {
		return nil, Explain(fmt.Errorf("lock %s: %w", lock.Path(), unwrapPath(err)))
	}
	return func() { _ = lock.Unlock() }, nil
}
