package platform

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// HostsBuilders is false: Windows has no tmux, so its builders are in WSL, as another machine's.
const HostsBuilders = false

var kernel = windows.NewLazySystemDLL("kernel32.dll")

// OwnSession keeps a command from its caller's console, and gives it none to show.
func OwnSession(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// Become runs a command in this process's place, and ends with it. It returns only an error.
func Become(argv []string) error { return Execute(argv[0], argv, os.Environ()) }

// Execute is Become with the program and the environment given apart.
func Execute(program string, argv, env []string) error {
	cmd := &exec.Cmd{Path: program, Args: argv, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is the command's
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}

// LockInherited is for the supervisor, which Windows does not have.
func LockInherited(int) (bool, error) { return false, ErrNoHosting }

// LeaveConsole closes the console that Windows opens for a program that was not started from one. Commands need the program to ask for it.
func LeaveConsole() {
	var sharing [2]uint32
	if count, _, _ := kernel.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&sharing[0])),
		uintptr(len(sharing))); count == 1 {
		_, _, _ = kernel.NewProc("FreeConsole").Call()
	}
}

// deliver ends the process: Windows has no gentler signal for another's.
func deliver(handle *os.Process, _ syscall.Signal) error { return handle.Kill() }

// Private reports whether a path is a folder. What is below a user's profile is that user's alone.
func Private(info fs.FileInfo) bool { return info.IsDir() }

// SyncDir has nothing to do: NTFS journals a rename, and a folder cannot be flushed.
func SyncDir(string) error { return nil }

// LoginEnvironment returns this process's environment, which is the login's.
func LoginEnvironment(context.Context) (Environment, error) {
	env := CurrentEnvironment()
	delete(env, "Path")
	env["PATH"] = os.Getenv("PATH")
	return env, nil
}

// LoginPath returns this process's PATH.
func LoginPath(context.Context) (string, error) { return os.Getenv("PATH"), nil }

// ForgetLoginEnvironment has nothing to forget.
func ForgetLoginEnvironment() {}

// EndLoginShell has nothing to end.
func EndLoginShell() {}

// UserShell returns the command interpreter.
func UserShell() string { return filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe") }

// inFolder marks InFolder's commands for OpenTerminal.
const inFolder = "\x00in-folder"

// InFolder returns a command, for OpenTerminal, that runs another in a folder.
func InFolder(dir string, command ...string) []string {
	return append([]string{inFolder, dir}, command...)
}

// UsualFolders returns where the user's settings for Muster belong, and its data, which does not roam.
func UsualFolders() (config, data string, err error) {
	roaming, roamingErr := os.UserConfigDir()
	local, err := os.UserCacheDir()
	return filepath.Join(roaming, "Muster"), filepath.Join(local, "Muster"), errors.Join(roamingErr, err)
}

// InputUnread is false: no builder's terminal is here.
func InputUnread(string) bool { return false }

// flushDisk has no builder's files to flush.
func flushDisk(string) error { return nil }

// ForwardLogin has no builder to serve.
func ForwardLogin(_, _ Environment) error { return nil }

// LoginGone is false.
func LoginGone(Environment) bool { return false }

// ShellDefines returns none: no agent is started here.
func ShellDefines(context.Context, ...string) []string { return nil }
