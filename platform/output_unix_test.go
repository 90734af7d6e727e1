//go:build unix

package platform

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// lateReader takes its first piece only after a hold-up.
type lateReader struct {
	text   strings.Builder
	holdUp func()
}

func (r *lateReader) Write(piece []byte) (int, error) {
	if r.text.Len() == 0 {
		r.holdUp()
	}
	return r.text.Write(piece)
}

func TestALateReaderGetsAllThatWasPrintedAndWaitsForNoDaemon(t *testing.T) {
	held, release, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = held.Close(), release.Close() }()
	// The daemon keeps the output open until the test ends.
	cmd := exec.Command("sh", "-c", "printf first; read -r go <&3; printf ' last'; cat <&3 &")
	cmd.ExtraFiles, cmd.WaitDelay = []*os.File{held}, time.Nanosecond
	reader := &lateReader{holdUp: func() {
		_, _ = release.WriteString("\n")
		for cmd.Process.Signal(syscall.Signal(0)) == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}}
	if err := RunPrinting(cmd, reader); err != nil || reader.text.String() != "first last" {
		t.Fatalf("got %q, %v", reader.text.String(), err)
	}
}
