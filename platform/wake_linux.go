package platform

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Wakings receives whenever the machine has slept, or its clock has been set, until ctx ends. It costs nothing in between.
func Wakings(ctx context.Context) <-chan struct{} {
	woke := make(chan struct{}, 1)
	fd, err := unix.TimerfdCreate(unix.CLOCK_REALTIME, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return woke
	}
	timer := os.NewFile(uintptr(fd), "wakings")
	context.AfterFunc(ctx, func() { _ = timer.Close() })
	// The kernel cancels such a timer when the clock jumps, as it does on waking.
	never := unix.ItimerSpec{Value: unix.NsecToTimespec(time.Now().AddDate(10, 0, 0).UnixNano())}
	if unix.TimerfdSettime(fd, unix.TFD_TIMER_ABSTIME|unix.TFD_TIMER_CANCEL_ON_SET, &never, nil) != nil {
		return woke
	}
	go func() {
		for {
			if _, err := timer.Read(make([]byte, 8)); !errors.Is(err, unix.ECANCELED) {
				return
			}
			if len(woke) == 0 {
				woke <- struct{}{}
			}
		}
	}()
	return woke
}
