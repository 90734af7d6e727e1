// Package filetree reads a user's folders one at a time, and declares the actions on the files in them.
package filetree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/collate"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"
)

const (
	// MaxEntries is how many of a folder's entries are listed.
	MaxEntries = 5000
	// MaxPreview is how many bytes of a file are shown.
	MaxPreview = 256 << 10
)

// Entry is a file or a folder. A symlink counts as a file, so no loop can be entered.
type Entry struct {
	Name   string
	Folder bool
}

// Listing is one folder: its folders first, then its files, each as a dictionary orders them.
type Listing struct {
	Entries []Entry
	// Remark says why some or all entries are missing.
	Remark string
}

// List reads one folder, and nothing below it.
func List(dir string) (listing Listing) {
	// With the slash, a pipe that has taken the folder's place is refused instead of waited for.
	folder, err := os.Open(dir + "/")
	var entries []os.DirEntry
	if err == nil {
		entries, err = folder.ReadDir(MaxEntries + 1)
		_ = folder.Close()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		listing.Remark = "It cannot be read: " + cause(err)
	} else if len(entries) > MaxEntries {
		entries = entries[:MaxEntries]
		listing.Remark = fmt.Sprintf("Only %d of its entries are shown.", MaxEntries)
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			listing.Entries = append(listing.Entries, Entry{Name: entry.Name(), Folder: entry.IsDir()})
		}
	}
	order := collate.New(language.Und, collate.Numeric)
	slices.SortFunc(listing.Entries, func(a, b Entry) int {
		if a.Folder == b.Folder {
			return order.CompareString(a.Name, b.Name)
		} else if a.Folder {
			return -1
		}
		return 1
	})
	return listing
}

func cause(err error) string {
	if path, is := errors.AsType[*os.PathError](err); is {
		err = path.Err
	}
	return err.Error() + "."
}

// Preview is the start of a file.
type Preview struct {
	Text string
	// Remark says why the text is cut or missing.
	Remark string
}

// ReadPreview reads the start of a text file. It opens no pipe or device.
func ReadPreview(path string) Preview {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return Preview{Remark: "It is not a plain file, so there is no preview."}
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	var start []byte
	if err == nil {
		start, err = io.ReadAll(transform.NewReader(io.LimitReader(file, MaxPreview), unicode.BOMOverride(transform.Nop)))
		_ = file.Close()
	}
	if err != nil {
		return Preview{Remark: "It cannot be read: " + cause(err)}
	}
	size := humanize.IBytes(uint64(info.Size()))
	if bytes.IndexByte(start, 0) >= 0 {
		return Preview{Remark: "It is a binary file of " + size + ", so there is no preview."}
	}
	preview := Preview{Text: strings.ReplaceAll(strings.ToValidUTF8(string(start), "\ufffd"), "\r\n", "\n")}
	if info.Size() > MaxPreview {
		preview.Remark = fmt.Sprintf("These are the first %d KiB of %s.", MaxPreview>>10, size)
	}
	return preview
}
