//go:build !headless

package windows

import "github.com/go-gl/glfw/v3.3/glfw"

// nameClass gives every later window the class that the desktop entry names. Otherwise X11 gets a window's title
// for its class, and a dock takes each window for a program of its own. GLFW is ready only once Fyne has made a window.
func nameClass() {
	glfw.WindowHintString(glfw.X11ClassName, "Muster")
	glfw.WindowHintString(glfw.X11InstanceName, "muster")
}
