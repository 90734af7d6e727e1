package platform

import (
	"io"
	"os/exec"
)

// RunPrinting is StartPrinting and its wait.
func RunPrinting(cmd *exec.Cmd, output io.Writer) error {
	wait, err := StartPrinting(cmd, output)
	if err != nil {
		return err
	}
	return wait()
}
