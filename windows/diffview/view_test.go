package diffview

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"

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

// open shows a patch in a window.
func open(t testing.TB, patch string) (*View, fyne.Window) {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(look.Theme{})
	at := &desk.Desk{Data: t.TempDir(), ToUI: func(func()) {}}
	window := at.NewWindow("diff", fyne.NewSize(1100, 700), func() {})
	v := newPatchView(window, Patch{}, Parse(patch))
	page := v.Page(nil)
	window.SetPage(page)
	window.SetContent(page.Content)
	window.Resize(fyne.NewSize(1100, 700))
	return v, window
}

// shown returns the view's lines, each with its gutter and its wash.
func shown(v *View) (lines []string) {
	l := layout{View: v, kept: map[hunkName][][]widgets.Span{}}
	l.setAll()
	for _, line := range l.lines {
		text := line.Gutter + line.Text() + " " + string(line.Wash)
		if line.Beside != nil {
			text += " | " + line.Beside.Gutter + line.Beside.Text()
		}
		lines = append(lines, strings.Join(strings.Fields(text), " "))
	}
	return lines
}

func TestAPatchIsShownByFileUnifiedOrSideBySide(t *testing.T) {
	v, _ := open(t, sample)
	expect.Contains(t, strings.Join(shown(v), "\n"), "3 files, +1 −1", "new.txt was old.txt code-ground\n6 unchanged lines\n7 7 same\n"+
		"8 - -- a line that looks like a header deleted\n8 + ++ and so does this added", "logo.png binary", "-it ends here deleted")
	v.toggleSplit()
	expect.Contains(t, strings.Join(shown(v), "\n"),
		"7 same | 7 same\n8 - -- a line that looks like a header deleted | 8 + ++ and so does this")
}

func TestTheChangedWordsAreMarkedWithinTheColoursOfTheLanguage(t *testing.T) {
	h := Parse("diff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n@@ -1,2 +1,2 @@\n" +
		"-return limit * 2, nil\n-nothing alike\n+return new größe * 2, nil\n+x := 1\n").all[0].hunks[0]
	var marks []string
	for _, spans := range h.colours() {
		for _, span := range spans {
			if span.Wash != "" || span.Style.Color == look.Keyword {
				marks = append(marks, span.Text+":"+string(span.Wash))
			}
		}
	}
	expect.Equal(t, "the marks", strings.Join(marks, "|"),
		"return:|limit:deleted-words|nil:|return:|new:added-words| :added-words|größe:added-words|nil:")
}

func patchOf(files, lines int, name func(file int) string) string {
	var text strings.Builder
	for file := range files {
		fmt.Fprintf(&text, "diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -0,0 +1,%d @@\n", name(file), lines)
		for line := range lines {
			fmt.Fprintf(&text, "+\tline %d of file %d %s\n", line, file, strings.Repeat("語", line%90))
		}
	}
	return text.String()
}

func numbered(file int) string { return fmt.Sprintf("%02d", file) }

func TestTheTreeJoinsAFolderThatHoldsOnlyAnother(t *testing.T) {
	names := []string{"a/b/c/one", "a/b/d/e/two", "a/b/three", "a.txt", "z/four"}
	v, _ := open(t, patchOf(len(names), 1, func(i int) string { return names[i] }))
	var lines []string
	for _, one := range v.tree.nodes {
		lines = append(lines, strings.Repeat(">", one.depth)+one.label)
	}
	expect.Equal(t, "the tree", strings.Join(lines, " "), "a.txt a/b >c >>one >d/e >>two >three z >four")
}

func TestOnlyTheLinesInViewArePaintedAndTheyStayThereAsThePatchGrows(t *testing.T) {
	patch := patchOf(20, 1000, numbered)
	v, window := open(t, patch)
	for _, key := range []fyne.KeyName{fyne.KeyRight, fyne.KeyRight, fyne.KeyPageDown} {
		window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
	}
	atTop := func() string {
		one, _ := v.places[v.text.Top()].row(false)
		return one.text
	}
	was := atTop()
	expect.Contains(t, was, "of file 2")
	v.Set(Content{Files: Parse(strings.Replace(patch, "+++ b/02\n@@ -0,0 +1,1000 @@\n", "+++ b/02\n@@ -0,0 +1,1002 @@\n+x\n+y\n", 1) +
		patchOf(1, 7, func(int) string { return "0" }))})
	expect.Equal(t, "the line at the top", atTop(), was)

	window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: fyne.KeyEnd})
	painted := test.WidgetRenderer(v.text).Objects()
	if last := test.RenderToMarkup(window.Canvas()); v.current != 20 || len(painted) > 2000 ||
		!strings.Contains(last, "line 999 of file 19") {
		t.Fatalf("at the end, file %d is current and %d objects are painted", v.current, len(painted))
	}
}
