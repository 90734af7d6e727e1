//go:build !headless

package windows

import (
	"context"
	"os"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/platform/appearance"
	"github.com/muster-app/muster/windows/kit/look"
)

// firstSchemeWait bounds the wait for the colours of the first frame. A later answer still counts.
const firstSchemeWait = 150 * time.Millisecond

// askScheme follows the desktop's light or dark, which Fyne does only for its own theme. FYNE_THEME overrides it.
func askScheme(ctx context.Context) <-chan appearance.Scheme {
	schemes := make(chan appearance.Scheme, 1)
	if forced := os.Getenv("FYNE_THEME"); forced == "light" || forced == "dark" {
		schemes <- appearance.Unknown
	} else {
		go appearance.Follow(ctx, func(scheme appearance.Scheme) { schemes <- scheme })
	}
	return schemes
}

// wearScheme gives the application each scheme. Call it before the first window is made.
func wearScheme(application fyne.App, schemes <-chan appearance.Scheme, toUI func(func())) {
	wear := func(scheme appearance.Scheme) { application.Settings().SetTheme(look.Theme{Scheme: scheme}) }
	select {
	case scheme := <-schemes:
		wear(scheme)
	case <-time.After(firstSchemeWait):
	}
	go func() {
		for scheme := range schemes {
			toUI(func() { wear(scheme) })
		}
	}()
}
