package machine

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the script
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

//go:embed install.sh
var installScript []byte

// InstallRequest asks for muster to be copied to a machine.
type InstallRequest struct {
	Name string `json:"name"`
	// From is the program to copy. Without it, the headless build that came with this one serves.
	From string `json:"from,omitempty"`
}

// Installed is where the program is now, and how the machine stands with it.
type Installed struct {
	builder.Machine
	Path string `json:"path"`
}

// Install copies muster to a machine. What is there is replaced only by a whole copy that runs.
var Install = action.Action[InstallRequest, Installed]{
	Name:        "install-machine",
	Description: "Copies Muster to a machine. What is there is replaced only by a whole copy that runs.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request InstallRequest) (installed Installed, err error) {
		e, err := find(host, request.Name)
		if err != nil {
			return installed, err
		}
		if installed.Path, err = copyTo(ctx, e.Definition, request.From); err != nil {
			return installed, fmt.Errorf("muster was not installed on %s: %s", e.Name, e.reason(err))
		}
		installed.Machine, err = reconnect(ctx, host, e.Name, installed.Path)
		return installed, err
	},
}

func copyTo(ctx context.Context, machine Definition, from string) (path string, err error) {
	argv, err := machine.shellArgv()
	if err != nil {
		return "", err
	}
	shell, err := startCarrier(ctx, argv, system.Env(ctx))
	if err != nil {
		return "", err
	}
	defer shell.kill()
	defer context.AfterFunc(ctx, shell.kill)()
	wanted := ""
	if machine.Target == "" {
		wanted = machine.Command[len(machine.Command)-1]
	}
	// A failed write shows in the answer, with its cause.
	_, _ = fmt.Fprintf(shell, "wanted=%s\n%s", platform.QuoteCommand([]string{wanted}), bytes.ReplaceAll(installScript, []byte("\r"), nil))
	soon, cancel := context.WithTimeoutCause(ctx, tryLimit, silence(tryLimit))
	defer cancel()
	system, _, err := shell.await(soon, "muster-system")
	if err != nil {
		return "", err
	}
	program, advice := from, ""
	if program == "" {
		if program, advice, err = programFor(system); err != nil {
			return "", err
		}
	}
	if err := send(shell, program); err != nil {
		return "", err
	}
	if path, _, err = shell.await(ctx, "muster-installed"); err != nil {
		return "", fmt.Errorf("%w%s", err, advice)
	}
	return quotable(path, 300), nil
}

func send(shell *carrier, program string) error {
	file, err := os.Open(program)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintln(shell, info.Size())
	_, _ = io.Copy(shell, file) // the other side counts the bytes
	return shell.input.Close()
}

// programFor finds a muster for a system as `uname -sm` names it, with what to say if that does not run there.
func programFor(system string) (program, advice string, err error) {
	kernel, processor, _ := strings.Cut(strings.ToLower(system), " ")
	arch := cmp.Or(map[string]string{"x86_64": "amd64", "aarch64": "arm64"}[processor], processor)
	if checkName(kernel+arch) != nil {
		return "", "", fmt.Errorf("it calls its system %q, which Muster does not know; name a program for it with --from",
			quotable(system, 40))
	}
	self, err := platform.Self()
	if err != nil {
		return "", "", err
	}
	self, _ = filepath.EvalSymlinks(self)
	// Beside the program in a checkout, below lib when installed, and among a Mac application's resources.
	for _, dir := range []string{".", "dist", "../lib/muster", "../Resources"} {
		if program := filepath.Join(filepath.Dir(self), dir, "muster-headless-"+kernel+"-"+arch); safefile.Exists(program) {
			return program, "", nil
		}
	}
	build := fmt.Sprintf("build one with `CGO_ENABLED=0 GOOS=%s GOARCH=%s go build -tags headless`, and name it with --from", kernel, arch)
	if kernel != runtime.GOOS || arch != runtime.GOARCH {
		return "", "", fmt.Errorf("no muster for %s came with this one; %s", quotable(system, 40), build)
	}
	if !platform.Headless {
		advice = "; no headless muster came with this one, so " + build
	}
	return self, advice, nil
}
