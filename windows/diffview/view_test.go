package diffview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/windows/kit/desk"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/muster-app/muster/windows/kit/look"
)

const sample = `diff --git a/old.txt b/new.txt
similarity index 80%
rename from old.txt
rename to new.txt
--- a/old.txt
+++ b/new.txt
@@ -7,2 +7,2 @@ context
 same
--- a line that looks like a header
+++ and so does this
diff --git a/logo.png b/logo.png
index 1111111..2222222 100644
Binary files a/logo.png and b/logo.png differ
diff --git a/cut.txt b/cut.txt
--- a/cut.txt
+++ b/cut.txt
@@ -1,5 +1,5 @@
-it ends here
`

func TestAPatchIsShownByFile(t *testing.T) {
	d := parse(sample)
	var shown []string
	for _, line := range d.lines {
		shown = append(shown, strings.Join(strings.Fields(line.Gutter+line.Text()+" "+string(line.Wash)), " "))
	}
	for _, want := range []string{
		"new.txt (was old.txt) code-ground", "7 7 same", "8 - -- a line that looks like a header deleted",
		"8 + ++ and so does this added",
		"A binary file.", "-it ends here deleted",
	} {
		if !slices.Contains(shown, want) {
			t.Errorf("%q is not among %q", want, shown)
		}
	}
	if got := fmt.Sprint(len(d.files), d.added, d.removed); got != "3 1 1" {
		t.Errorf("files, added and removed are %s", got)
	}
}

// openLong shows a patch of 20 files of 1,000 lines.
func openLong(t testing.TB) (*view, fyne.Window) {
	t.Helper()
	var text strings.Builder
	for file := range 20 {
		fmt.Fprintf(&text, "diff --git a/%d b/%[1]d\n--- a/%[1]d\n+++ b/%[1]d\n@@ -0,0 +1,1000 @@\n", file)
		for line := range 1000 {
			fmt.Fprintf(&text, "+\tline %d of file %d %s\n", line, file, strings.Repeat("語", line%90))
		}
	}
	test.NewTempApp(t).Settings().SetTheme(look.Theme{})
	window := new(desk.Desk).NewWindow("diff", fyne.NewSize(1100, 700), func() {})
	v := newView(window, Patch{}, parse(text.String()))
	window.SetPage(&v.Page)
	window.SetContent(v.Content)
	window.Resize(fyne.NewSize(1100, 700))
	return v, window
}

func TestOnlyTheLinesInViewArePainted(t *testing.T) {
	v, window := openLong(t)
	for _, key := range []fyne.KeyName{fyne.KeyRight, fyne.KeyRight, fyne.KeyPageDown} {
		window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
	}
	if top := v.text.Top(); v.current != 2 || top <= v.files[2].line {
		t.Fatalf("it shows line %d of file %d", top, v.current)
	}
	window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: fyne.KeyEnd})
	painted := test.WidgetRenderer(v.text.Scroll.Content.(fyne.Widget)).Objects()
	if last := test.RenderToMarkup(window.Canvas()); v.current != 19 || len(painted) > 2000 ||
		!strings.Contains(last, "line 999 of file 19") {
		t.Fatalf("at the end, file %d is current and %d objects are painted", v.current, len(painted))
	}
}
