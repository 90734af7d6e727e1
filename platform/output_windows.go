package platform

import (
	"io"
	"os/exec"
)

// StartPrinting starts a command, and returns what waits for its end and its standard output.
// Windows's pipes have no deadlines, so here WaitDelay works as Go has it.
func StartPrinting(cmd *exec.Cmd, output io.Writer) (wait func() error, err error) {
	cmd.Stdout = output
	return cmd.Wait, cmd.Start()
}
