package diffview

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/windows/kit/widgets"
)

func FuzzPatch(f *testing.F) {
	f.Add("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n\\ No newline at end of file\n" +
		"diff --git a/b b/c\nrename from b\nrename to c\ndiff --git a/p.png b/p.png\nBinary files a/p.png and b/p.png differ\n" +
		"diff --git a/cut b/cut\n@@ -1,99")
	f.Fuzz(func(t *testing.T, text string) {
		files := Parse(text)
		if files.added+files.removed > strings.Count(text, "\n")+1 {
			t.Fatalf("it counts %d and %d lines", files.added, files.removed)
		}
		v := &View{content: Content{Files: files}, files: files.all, text: &widgets.Document{}}
		(&tree{view: v}).build()
		for _, v.split = range []bool{false, true} {
			l := layout{View: v}
			l.setAll()
			if len(l.starts) != len(files.all) || len(l.places) != len(l.lines) {
				t.Fatalf("%d files begin at %v, among %d lines with %d places", len(files.all), l.starts, len(l.lines), len(l.places))
			}
		}
	})
}
