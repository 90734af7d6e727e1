package rig

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"strings"
	"syscall"

	"github.com/muster-app/muster/platform"
)

// Screen is a part of the desktop's pixels, as they are at each call.
type Screen struct {
	area   image.Rectangle
	pixels []byte
	stride int
}

// WholeScreen maps the file in which Xvfb keeps its pixels.
func (d *Desktop) WholeScreen() Screen {
	d.T.Helper()
	file, err := os.Open(d.env["HOME"] + "/Xvfb_screen0")
	Must(d.T, err)
	defer file.Close()
	info, err := file.Stat()
	Must(d.T, err)
	content, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	Must(d.T, err)
	d.T.Cleanup(func() { _ = syscall.Munmap(content) })
	// An XWD header of 32-bit fields, then a colour map, then rows of blue, green, red and a spare byte.
	field := func(n int) int { return int(binary.BigEndian.Uint32(content[4*n:])) }
	return Screen{area: image.Rect(0, 0, field(4), field(5)), pixels: content[field(0)+12*field(19):], stride: field(12)}
}

// ScreenOf returns a window's pixels, without some at its top and its bottom.
func (d *Desktop) ScreenOf(window string, top, bottom int) Screen {
	d.T.Helper()
	var x, y, width, height int
	Await(d.T, "the window has a place", func() bool {
		// With a window manager, the reported position is off by the frame.
		d.X("mousemove", "--window", window, "0", "0")
		place := platform.ParseEnvironment(strings.Fields(
			d.X("getwindowgeometry", "--shell", window) + " " + d.X("getmouselocation", "--shell"),
		))
		_, err := fmt.Sscan(place["X"]+" "+place["Y"]+" "+place["WIDTH"]+" "+place["HEIGHT"], &x, &y, &width, &height)
		return err == nil
	})
	return d.WholeScreen().Part(image.Rect(x, y+top, x+width, y+height-bottom))
}

// Part returns a part of the screen.
func (s Screen) Part(area image.Rectangle) Screen {
	s.area = s.area.Intersect(area)
	return s
}

// Within is Part, for an area that is measured from this part's own corner.
func (s Screen) Within(area image.Rectangle) Screen { return s.Part(area.Add(s.area.Min)) }

// Has reports whether some pixel has a colour, given as 0xRRGGBB.
func (s Screen) Has(color uint32) bool {
	wanted := []byte{byte(color), byte(color >> 8), byte(color >> 16)}
	for y := s.area.Min.Y; y < s.area.Max.Y; y++ {
		if bytes.Contains(s.pixels[y*s.stride+4*s.area.Min.X:y*s.stride+4*s.area.Max.X], wanted) {
			return true
		}
	}
	return false
}
