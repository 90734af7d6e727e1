package rig

// Keys presses keys in a window.
func (d *Desktop) Keys(window string, keys ...string) {
	d.T.Helper()
	d.X(append([]string{"windowactivate", "--sync", window, "key", "--delay", "80"}, keys...)...)
}

// Type types text into whatever has the focus.
func (d *Desktop) Type(text string) { d.X("type", "--delay", "40", "--", text) }
