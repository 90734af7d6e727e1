//go:build headless

package tray

// icon is absent from the build for servers, where the tray only watches, notifies and serves.
type icon struct{}

func inEventLoop(work func() error) error { return work() }

func newIcon(func(choice)) icon { return icon{} }

func (icon) show(face) {}
