package platform

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// MissingProgramError names a program that was not found, and where it was sought.
type MissingProgramError struct {
	Name     string
	Searched string
}

func (e *MissingProgramError) Error() string {
	return fmt.Sprintf("%s was not found; install it, or add its folder to PATH in your shell's start-up file (looked in %s)",
		e.Name, e.Searched)
}

// FindProgram finds a program as a shell in dir with this PATH would. A script
// counts only if its interpreter is there too.
func FindProgram(name, path, dir string) (string, error) {
	program, err := findExecutable(name, path, dir)
	if err != nil {
		return "", err
	}
	if interpreter := interpreterOf(program); interpreter != "" {
		if _, err := findExecutable(interpreter, path, dir); err != nil {
			return "", fmt.Errorf("%s is a script, and its interpreter %w", program, err)
		}
	}
	return program, nil
}

// FindTool finds a program that Muster itself runs. Launch at login gives a
// bare PATH, so a miss is tried again with the login shell's.
func FindTool(ctx context.Context, name string) (string, error) {
	if program, err := findExecutable(name, os.Getenv("PATH"), ""); err == nil {
		return program, nil
	}
	env, shellErr := LoginEnvironment(ctx)
	program, err := findExecutable(name, env["PATH"], "")
	if err != nil && shellErr != nil {
		return "", fmt.Errorf("%w; also, %w", err, shellErr)
	}
	return program, err
}

func findExecutable(name, path, dir string) (string, error) {
	if filepath.Base(name) != name {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		if _, err := exec.LookPath(name); err != nil {
			return "", fmt.Errorf("%s is missing or not executable; check the path and its permissions", name)
		}
		return name, nil
	}
	path = JoinPaths(path)
	for _, folder := range filepath.SplitList(path) {
		if program, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return program, nil
		}
	}
	return "", &MissingProgramError{Name: name, Searched: path}
}

// interpreterOf returns the program on a script's #! line, looking through env.
func interpreterOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, 256)
	n, _ := file.Read(head)
	line, isScript := bytes.CutPrefix(head[:n], []byte("#!"))
	line, _, _ = bytes.Cut(line, []byte("\n"))
	words := strings.Fields(string(line))
	switch {
	case !isScript || len(words) == 0:
		return ""
	case filepath.Base(words[0]) == "env" && len(words) == 2 && !strings.HasPrefix(words[1], "-"):
		return words[1]
	}
	return words[0]
}

// Self returns the path by which to start this program again, also after an upgrade. A link that
// the user started it by is preferred, since an upgrade may remove the file that the link leads to now.
func Self() (string, error) { return self() }

// Settled at once, since a long-lived role changes its folder.
var self = func() func() (string, error) {
	called, _ := filepath.Abs(os.Args[0])
	return sync.OnceValues(func() (string, error) {
		program, err := os.Executable()
		if filepath.Base(os.Args[0]) == os.Args[0] {
			called, _ = findExecutable(os.Args[0], os.Getenv("PATH"), "")
		}
		if target, _ := filepath.EvalSymlinks(called); err == nil && target == program {
			return called, nil
		}
		return program, err
	})
}()

// DetachedVariable marks what Muster has started for the user. It does not end with a builder whose agent asked for it.
const DetachedVariable = "MUSTER_DETACHED"

// StartDetached starts a program that must outlive this one.
func StartDetached(cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Environ(), DetachedVariable+"="+rand.Text())
	OwnSession(cmd)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", cmd.Path, err)
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// CancelWithFamily gives a command a session of its own, with no terminal to ask at, and has its context end all of that.
func CancelWithFamily(cmd *exec.Cmd) {
	OwnSession(cmd)
	cmd.Cancel = func() error {
		root, err := Inspect(cmd.Process.Pid)
		if err != nil {
			return os.ErrProcessDone
		}
		return EndFamily(context.Background(), root.Process)
	}
}
