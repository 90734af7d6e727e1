package platform

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/muster-app/muster/platform/slow"
)

// Flush returns once all that has been written to the disks of some folders would survive a power cut. Neither git
// nor the agents see to that, and Linux holds a write back for half a minute, after which a cut leaves the file empty.
func Flush(ctx context.Context, dirs ...string) error {
	ctx, over := slow.Wait(ctx, "the disk")
	defer over()
	flushed := make(chan error, 1)
	go func() {
		var done []string
		var errs []error
		for _, dir := range dirs {
			if !slices.ContainsFunc(done, func(earlier string) bool { return SameFilesystem(earlier, dir) }) {
				done, errs = append(done, dir), append(errs, flushDisk(dir))
			}
		}
		flushed <- errors.Join(errs...)
	}()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case err := <-flushed:
		if err != nil {
			return fmt.Errorf("what was written may not survive a power cut: %w", err)
		}
		return nil
	}
}
