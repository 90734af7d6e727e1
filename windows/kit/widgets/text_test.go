package widgets

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
)

func TestACutTextStaysWithinItsWidthAndComesBackWhole(t *testing.T) {
	test.NewTempApp(t)
	for _, whole := range []string{strings.Repeat("a long title ", 8), strings.Repeat("注文ページに追加する", 8)} {
		text := NewText(whole, Body, Cut)
		text.Resize(fyne.NewSize(200, 30))
		shown := text.String()
		if width := fyne.MeasureText(shown, theme.TextSize(), fyne.TextStyle{}).Width; width > 200 || width < 140 ||
			!strings.HasSuffix(shown, "…") {
			t.Errorf("%q is %v wide", shown, width)
		}
		text.Resize(fyne.NewSize(3000, 30))
		if text.String() != whole {
			t.Errorf("with room it shows %q", text.String())
		}
	}
}
