package appearance

import (
	"context"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/muster-app/muster/platform"
)

const (
	portalSettings  = "org.freedesktop.portal.Settings"
	portalNamespace = "org.freedesktop.appearance"
	portalKey       = "color-scheme"
)

// The portal's values for the colour scheme.
const (
	noPreference uint32 = iota
	preferDark
	preferLight
)

// portalAnswer is what the desktop portal has said. The zero value is that it has said nothing.
type portalAnswer struct {
	given bool
	value uint32
}

// Follow shows the scheme, and then each change of it, until ctx ends.
// The portal decides where it has a preference. It can take long to start, so the desktop's own setting does not wait for it.
func Follow(ctx context.Context, show func(Scheme)) {
	bus, err := platform.ConnectSessionBus(ctx)
	if err != nil {
		show(desktopScheme(ctx, nil))
		return
	}
	defer bus.Close()
	signals := subscribe(bus)
	answers := make(chan portalAnswer, 1)
	go func() { answers <- askPortal(ctx, bus) }()

	var portal portalAnswer
	own := desktopScheme(ctx, bus)
	for shown := Scheme(-1); ; {
		if now := decide(portal, own); now != shown {
			shown = now
			show(now)
		}
		select {
		case answer := <-answers:
			if !portal.given {
				portal = answer
			}
		case signal, open := <-signals:
			if !open {
				return // ctx has ended, or the bus has gone
			}
			if signal.Name == portalSettings+".SettingChanged" {
				portal = portalChange(signal, portal)
			} else if mayChangeScheme(signal) {
				own = desktopScheme(ctx, bus)
			}
		}
	}
}

func decide(portal portalAnswer, own Scheme) Scheme {
	switch {
	case portal.value == preferDark:
		return Dark
	case portal.value == preferLight:
		return Light
	case own == Unknown && portal.given:
		return Light // GNOME calls its light style "no preference"
	}
	return own
}

// subscribe asks for the signals of the portal, and for those by which dconf, Xfce and KDE tell of a changed setting.
func subscribe(bus *dbus.Conn) <-chan *dbus.Signal {
	signals := make(chan *dbus.Signal, 64)
	bus.Signal(signals)
	for _, match := range [][]dbus.MatchOption{
		{dbus.WithMatchInterface(portalSettings), dbus.WithMatchArg(0, portalNamespace)},
		{dbus.WithMatchInterface("ca.desrt.dconf.Writer")},
		{dbus.WithMatchInterface(xfconf), dbus.WithMatchArg(0, "xsettings")},
		{dbus.WithMatchInterface("org.kde.KGlobalSettings")},
	} {
		_ = bus.AddMatchSignal(match...) // without it, only a later change is missed
	}
	return signals
}

func mayChangeScheme(signal *dbus.Signal) bool {
	if signal.Name != "ca.desrt.dconf.Writer.Notify" || len(signal.Body) == 0 {
		return signal.Sender != "org.freedesktop.DBus"
	}
	// dconf tells of every program's settings, by a key or by a folder that holds the changed ones.
	path, _ := signal.Body[0].(string)
	return strings.Contains(path, "/interface/") || strings.HasSuffix(path, "/")
}

func askPortal(ctx context.Context, bus *dbus.Conn) portalAnswer {
	var value dbus.Variant
	portal := bus.Object("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop")
	if portal.CallWithContext(ctx, portalSettings+".Read", 0, portalNamespace, portalKey).Store(&value) != nil {
		return portalAnswer{}
	}
	return readPortalValue(value)
}

func portalChange(signal *dbus.Signal, before portalAnswer) portalAnswer {
	var namespace, key string
	var value dbus.Variant
	if dbus.Store(signal.Body, &namespace, &key, &value) != nil || key != portalKey {
		return before
	}
	return readPortalValue(value)
}

// readPortalValue unwraps as often as it must: the answer to Read is a variant in a variant.
func readPortalValue(value dbus.Variant) portalAnswer {
	switch inner := value.Value().(type) {
	case dbus.Variant:
		return readPortalValue(inner)
	case uint32:
		return portalAnswer{given: true, value: inner}
	}
	return portalAnswer{}
}
