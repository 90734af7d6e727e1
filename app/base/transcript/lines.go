// Package transcript reads the agents' files of lines, and keeps Muster's copy of them.
package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
)

const (
	firstChunk = 8 << 10
	// backwardReach is how far from its end a file is read backward.
	backwardReach = 4 << 20
)

// Backward yields a file's last lines, from the last one up. One that cannot be read has none.
func Backward(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, size, err := open(path)
		if err != nil {
			return
		}
		defer file.Close()
		var unread []byte
		for start, chunk := size, int64(firstChunk); start > 0 && size-start < backwardReach; chunk *= 4 {
			chunk = min(chunk, start)
			start -= chunk
			more := make([]byte, chunk, chunk+int64(len(unread)))
			if _, err := file.ReadAt(more, start); err != nil {
				return
			}
			for unread = append(more, unread...); len(unread) > 0; {
				at := bytes.LastIndexByte(unread[:len(unread)-1], '\n') + 1
				if at == 0 && start > 0 {
					break
				}
				if !yield(unread[at:]) {
					return
				}
				unread = unread[:at]
			}
		}
	}
}

// BeyondReach reports whether a file has lines that Backward does not come to.
func BeyondReach(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > backwardReach
}

// EachLine reads the lines of a file's first bytes, however long they are.
func EachLine(path string, size int64, take func(line []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(io.LimitReader(file, size), 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			take(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// EachLineFrom reads a file's whole lines from an offset on, and returns where they end. One that cannot be read has none.
func EachLineFrom(path string, offset int64, take func(line []byte)) int64 {
	file, size, err := open(path)
	if err != nil {
		return offset
	}
	defer file.Close()
	for lines := bufio.NewReaderSize(io.NewSectionReader(file, offset, size-offset), 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return offset
		}
		offset += int64(len(line))
		take(line)
	}
}

func open(path string) (*os.File, int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// wholeLines returns how many of a file's bytes end with a line. What follows is being written, or was cut off.
func wholeLines(file *os.File, size int64) (int64, error) {
	chunk := make([]byte, firstChunk)
	for size > 0 {
		part := chunk[:min(firstChunk, size)]
		size -= int64(len(part))
		if _, err := file.ReadAt(part, size); err != nil {
			return 0, err
		}
		if at := bytes.LastIndexByte(part, '\n'); at >= 0 {
			return size + int64(at) + 1, nil
		}
	}
	return 0, nil
}

// lineFile is an open file, as far as it has whole lines. One that is missing has none.
type lineFile struct {
	file *os.File
	size int64
}

func openLines(path string) (lineFile, error) {
	file, size, err := open(path)
	if errors.Is(err, os.ErrNotExist) {
		return lineFile{}, nil
	}
	if err != nil {
		return lineFile{}, err
	}
	size, err = wholeLines(file, size)
	if err != nil {
		_ = file.Close()
		return lineFile{}, err
	}
	return lineFile{file: file, size: size}, nil
}

func (f lineFile) close() {
	if f.file != nil {
		_ = f.file.Close()
	}
}

func (f lineFile) from(offset int64) io.Reader {
	return io.NewSectionReader(f.file, offset, f.size-offset)
}

// agrees reports whether two files have the same bytes from one offset up to another.
func (f lineFile) agrees(other lineFile, from, to int64) bool {
	const chunk = 64 << 10
	ours := make([]byte, min(chunk, to-from))
	theirs := make([]byte, min(chunk, to-from))
	for ; from < to; from += chunk {
		length := min(chunk, to-from)
		_, ourErr := f.file.ReadAt(ours[:length], from)
		_, theirErr := other.file.ReadAt(theirs[:length], from)
		if ourErr != nil || theirErr != nil || !bytes.Equal(ours[:length], theirs[:length]) {
			return false
		}
	}
	return true
}
