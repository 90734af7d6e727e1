package platform

import (
	"io"
	"log"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// RaiseTerminal brings to the front the window whose terminal has been given a title, and reports whether there is one.
// Only X11 lets one program do that to another's window.
func RaiseTerminal(title string) bool {
	xgb.Logger = log.New(io.Discard, "", 0) // it remarks on a display that needs no authority
	conn, err := xgb.NewConn()
	if err != nil {
		return false
	}
	defer conn.Close()
	x := display{conn}
	root := xproto.Setup(conn).DefaultScreen(conn).Root
	for list := x.property(root, "_NET_CLIENT_LIST"); len(list) >= 4; list = list[4:] {
		window := xproto.Window(xgb.Get32(list))
		if showsTitle(string(x.property(window, "_NET_WM_NAME")), title) || showsTitle(latin1(x.property(window, "WM_NAME")), title) {
			return x.activate(root, window) == nil
		}
	}
	return false
}

// showsTitle allows for a terminal's own name before or after the title.
func showsTitle(name, title string) bool {
	return name == title || strings.HasSuffix(name, " - "+title) || strings.HasPrefix(name, title+" — ")
}

// latin1 reads the encoding of X11's older property, in which each byte is its own character.
func latin1(text []byte) string {
	letters := make([]rune, len(text))
	for i, b := range text {
		letters[i] = rune(b)
	}
	return string(letters)
}

type display struct{ conn *xgb.Conn }

func (d display) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

func (d display) property(window xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(d.conn, false, window, d.atom(name), xproto.GetPropertyTypeAny, 0, 1<<16).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

// activate asks as a task bar would, since a window manager may turn a mere program down.
func (d display) activate(root, window xproto.Window) error {
	const byUser = 2
	event := xproto.ClientMessageEvent{
		Format: 32, Window: window, Type: d.atom("_NET_ACTIVE_WINDOW"),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{byUser, xproto.TimeCurrentTime, 0, 0, 0}),
	}
	mask := uint32(xproto.EventMaskSubstructureNotify | xproto.EventMaskSubstructureRedirect)
	return xproto.SendEventChecked(d.conn, false, root, mask, string(event.Bytes())).Check()
}
