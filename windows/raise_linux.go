//go:build !headless

package windows

/*
#cgo LDFLAGS: -lX11
#include <X11/Xlib.h>

static void activate(Display *display, Window window) {
	const long byUser = 2;
	XEvent event = {.xclient = {
		.type = ClientMessage,
		.window = window,
		.message_type = XInternAtom(display, "_NET_ACTIVE_WINDOW", False),
		.format = 32,
		.data.l = {byUser, CurrentTime},
	}};
	XSendEvent(display, DefaultRootWindow(display), False, SubstructureNotifyMask | SubstructureRedirectMask, &event);
	XFlush(display);
}
*/
import "C"

import (
	"unsafe"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// raise brings a window to the front because the user has asked for it. Fyne asks as a program
// that wants attention, for which KWin only colours the task bar, so it is asked again as a task bar would.
func raise(window fyne.Window) {
	window.RequestFocus()
	if native, can := window.(driver.NativeWindow); can {
		native.RunNative(func(context any) {
			if x11, is := context.(driver.X11WindowContext); is {
				C.activate((*C.Display)(unsafe.Pointer(glfw.GetX11Display())), C.Window(x11.WindowHandle))
			}
		})
	}
}
