package rig

import (
	"path/filepath"
	"slices"
	"sync"
	"syscall"
)

// HoldService stops one of the desktop's programs where it is, as a busy machine does, and returns what lets it go on.
func (d *Desktop) HoldService(program string) (release func()) {
	d.T.Helper()
	for _, service := range slices.Backward(d.services) {
		if filepath.Base(service.Args[0]) == program {
			Must(d.T, service.Process.Signal(syscall.SIGSTOP))
			release = sync.OnceFunc(func() { _ = service.Process.Signal(syscall.SIGCONT) })
			d.T.Cleanup(release)
			return release
		}
	}
	d.T.Fatalf("the desktop has not started %s", program)
	return nil
}

// AwaitNotificationsReady waits until the notification server answers, which is a little after it has its name.
func (d *Desktop) AwaitNotificationsReady() {
	d.T.Helper()
	Await(d.T, "the notification server answers", func() bool {
		return d.Bus.Object(noticeService, noticePath).Call(noticeService+".GetCapabilities", 0).Err == nil
	})
}
