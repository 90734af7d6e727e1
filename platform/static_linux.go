//go:build headless && cgo

package platform

// Where there is a C compiler, Go links its own net and os/user packages to the C library, which would tie the
// headless build to this machine's. This makes a plain `go build -tags headless` static all the same. Muster needs to
// look up no host and no account, which a static C library cannot do, so those find nothing. With CGO_ENABLED=0 there is no C at all.

/*
#cgo LDFLAGS: -static -Wl,--wrap=getaddrinfo -Wl,--wrap=getgrouplist
#cgo LDFLAGS: -Wl,--wrap=getgrgid_r -Wl,--wrap=getgrnam_r -Wl,--wrap=getpwnam_r -Wl,--wrap=getpwuid_r
#include <errno.h>
#include <netdb.h>
int __wrap_getaddrinfo(void) { return EAI_FAIL; }
int __wrap_getgrouplist(void) { return -1; }
int __wrap_getgrgid_r(void) { return ENOENT; }
int __wrap_getgrnam_r(void) { return ENOENT; }
int __wrap_getpwnam_r(void) { return ENOENT; }
int __wrap_getpwuid_r(void) { return ENOENT; }
*/
import "C"
