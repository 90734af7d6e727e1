package machine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

const (
	// maxPreamble bounds what a login may print before Muster's first word.
	maxPreamble  = 64 << 10
	maxComplaint = 2 << 10
	// complaintsLag is how long its last words may take to be read on a busy machine.
	complaintsLag = time.Second
)

// carrier is the running command that leads to a machine.
type carrier struct {
	cmd           *exec.Cmd
	process       platform.Process
	input, output *os.File
	lines         *bufio.Reader
	complaints    tail
	exited        chan struct{}
	// heard is when it last printed, and broken is set once either pipe has ended.
	heard  atomic.Pointer[time.Time]
	broken atomic.Bool
}

// startCarrier gives the command no terminal and no dialog to ask at.
func startCarrier(ctx context.Context, argv []string, env platform.Environment) (*carrier, error) {
	program, err := platform.FindTool(ctx, argv[0])
	if err != nil {
		return nil, err
	}
	c := &carrier{cmd: exec.Command(program, argv[1:]...), exited: make(chan struct{})}
	theirInput, input, inErr := os.Pipe()
	output, theirOutput, outErr := os.Pipe()
	defer theirInput.Close()
	defer theirOutput.Close()
	c.input, c.output, c.lines = input, output, bufio.NewReader(pipeReader{c})
	c.cmd.Stdin = theirInput
	c.cmd.Stdout = theirOutput
	c.cmd.Stderr = &c.complaints
	c.cmd.Env = append(env.List(), "SSH_ASKPASS_REQUIRE=never", "WSL_UTF8=1")
	c.cmd.WaitDelay = complaintsLag
	c.cmd.Dir, _ = os.UserHomeDir()
	platform.OwnSession(c.cmd)
	if err = errors.Join(inErr, outErr); err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		c.closePipes()
		return nil, err
	}
	started, _ := platform.Inspect(c.cmd.Process.Pid) // one that has ended already is never alive
	c.process = started.Process
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	return c, nil
}

type pipeReader struct{ *carrier }

func (r pipeReader) Read(into []byte) (int, error) {
	n, err := r.output.Read(into)
	r.heard.Store(new(time.Now()))
	if err != nil {
		r.broken.Store(true)
	}
	return n, err
}

// Write implements io.Writer.
func (c *carrier) Write(data []byte) (int, error) {
	n, err := c.input.Write(data)
	if err != nil {
		c.broken.Store(true)
	}
	return n, err
}

// await reads up to the line that begins with a word. It returns the rest of that, and the first of the lines before it.
func (c *carrier) await(ctx context.Context, word string) (rest, banner string, err error) {
	defer context.AfterFunc(ctx, c.kill)()
	for read := 0; read < maxPreamble; {
		piece, err := c.lines.ReadSlice('\n')
		read += len(piece)
		if rest, found := bytes.CutPrefix(piece, []byte(word+" ")); found && err == nil {
			return strings.TrimSpace(string(rest)), banner, nil
		}
		if banner == "" {
			banner = quotable(string(piece), 60)
		}
		switch {
		case ctx.Err() != nil:
			return "", banner, withBanner(context.Cause(ctx), banner)
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return "", banner, withBanner(c.why(), banner)
		}
	}
	return "", banner, needsUser{
		fmt.Errorf("it printed more than %d KiB that is not Muster's API, beginning “%s”; "+
			"check the command, and the login's start-up files there", maxPreamble>>10, banner),
	}
}

func withBanner(err error, banner string) error {
	if banner == "" {
		return err
	}
	return fmt.Errorf("%w (it printed “%s”, which is not Muster's API)", err, banner)
}

// quotable makes a stranger's text fit for a message.
func quotable(text string, length int) string {
	return builder.Shorten(builder.OneLine(strings.ToValidUTF8(text, "?")), length)
}

// why explains a pipe that has ended.
func (c *carrier) why() error {
	status := -1
	select {
	case <-c.exited:
		status = c.cmd.ProcessState.ExitCode()
	case <-time.After(complaintsLag):
	}
	return explain(c.complaints.String(), status)
}

func (c *carrier) closePipes() {
	_ = c.input.Close()
	_ = c.output.Close()
}

// kill is for a command that has never been Muster, and so has started no work.
func (c *carrier) kill() {
	platform.KillFamily(c.process)
	c.closePipes()
}

// leave lets the other side finish its actions.
func (c *carrier) leave() {
	_ = c.process.Signal(syscall.SIGTERM) // ssh would wait for a dead network
	c.closePipes()
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex // guards text
	text []byte
}

var _ io.Writer = (*tail)(nil)

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data[max(0, len(data)-maxComplaint):]...)
	t.text = t.text[max(0, len(t.text)-maxComplaint):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
