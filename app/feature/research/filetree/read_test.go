package filetree

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestOddFilesDoNoHarm(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.Mkdir("zoo", 0o755), os.Mkdir("Lib", 0o755), os.Mkdir(".git", 0o755),
		os.Symlink("loop", "loop"), os.Symlink(".", "self"), exec.Command("mkfifo", "pipe").Run())
	for name, content := range map[string]string{
		"Z.md": "\xff\xfeh\x00i\x00", "é.md": "\xef\xbb\xbfa\r\nb", "b": "\x00", "f10": strings.Repeat("x", MaxPreview), "f2": "",
		"_x": "", ".env": "",
	} {
		err = errors.Join(err, os.WriteFile(name, []byte(content), 0o644))
	}
	if err = errors.Join(err, os.Truncate("f10", 50<<30)); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range List(".").Entries {
		slash := ""
		if entry.Folder {
			slash = "/"
		}
		names = append(names, entry.Name+slash)
	}
	if got := strings.Join(names, " "); got != "Lib/ zoo/ _x .env b é.md f2 f10 loop pipe self Z.md" {
		t.Error("the order is", got)
	}
	for name, want := range map[string]string{
		"Z.md": "hi", "é.md": "a\nb", "b": "binary", "f10": "first 256 KiB of 50 GiB", "loop": "too many levels",
		"pipe": "not a plain file", "self": "not a plain file",
	} {
		if got := ReadPreview(name); got.Text != want && !strings.Contains(got.Remark, want) {
			t.Errorf("%s: %.40q, %s; want %q", name, got.Text, got.Remark, want)
		}
	}
	for _, name := range []string{"loop", "pipe", "gone"} {
		if got := List(name).Remark; !strings.Contains(got, "cannot be read") {
			t.Errorf("%s as a folder: %q", name, got)
		}
	}
}
