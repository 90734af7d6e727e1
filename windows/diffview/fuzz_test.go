package diffview

import (
	"strings"
	"testing"
)

func FuzzPatch(f *testing.F) {
	f.Add("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n\\ No newline at end of file\n" +
		"diff --git a/b b/c\nrename from b\nrename to c\ndiff --git a/p.png b/p.png\nBinary files a/p.png and b/p.png differ\n" +
		"diff --git a/cut b/cut\n@@ -1,99")
	f.Fuzz(func(t *testing.T, text string) {
		d := parse(text)
		if d.added+d.removed > int64(strings.Count(text, "\n")+1) {
			t.Fatalf("it counts %d and %d lines", d.added, d.removed)
		}
		for _, one := range d.files {
			if one.line < 0 || one.line >= len(d.lines) {
				t.Fatalf("%+v begins outside its %d lines", one, len(d.lines))
			}
		}
	})
}
