package widgets

import (
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"github.com/muster-app/muster/windows/kit/look"
)

func TestMarkdownLoadsNoImageAndLinksOnlyToTheWeb(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	test.NewTempApp(t).Settings().SetTheme(look.Theme{})
	view, remote := NewMarkdown(), fmt.Sprintf("![alt](%s/x.png)", server.URL)
	window := test.NewTempWindow(t, view)
	SetMarkdown(view, strings.ReplaceAll("@\n\n- @\n  - @\n\n> @\n\n# @\n\n| a |\n|---|\n| @ |\n\n"+
		"**@** [@](https://example.invalid) [run me](file:///bin/sh) [the manual](https://example.invalid/a)", "@", remote), "")
	window.Canvas().Capture()
	if requests.Load() > 0 {
		t.Errorf("%d images were loaded", requests.Load())
	}
	if text := view.String(); !strings.Contains(text, "not loaded") || !strings.Contains(text, "the manual (example.invalid)") ||
		strings.Contains(text, "run me (") {
		t.Errorf("it shows %q", text)
	}
}

func TestAnUnderscoreInCodeIsDrawn(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(look.Theme{})
	for _, scale := range []float32{1, 1.25, 1.5, 2} {
		picture := func(text string) image.Image {
			view, screen := NewMarkdown(), software.NewCanvas()
			screen.SetScale(scale)
			screen.SetContent(view)
			screen.Resize(fyne.NewSize(200, 60))
			SetMarkdown(view, "`"+text+"`", "")
			return screen.Capture()
		}
		if reflect.DeepEqual(picture("a_b"), picture("a b")) {
			t.Errorf("at the scale %v, it looks like a space", scale)
		}
	}
}
