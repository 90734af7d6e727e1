package platform

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// PickFolder asks for a folder in the system's own dialog, and returns "" if the user cancels.
func PickFolder(ctx context.Context, title, _ string) (string, error) {
	const script = `[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); Add-Type -AssemblyName System.Windows.Forms; ` +
		`$picker = New-Object Windows.Forms.FolderBrowserDialog; $picker.Description = $env:MUSTER_TITLE; ` +
		`if ($picker.ShowDialog() -eq 'OK') { $picker.SelectedPath }`
	command := exec.CommandContext(ctx, "powershell", "-NoProfile", "-STA", "-Command", script)
	command.Env = append(os.Environ(), "MUSTER_TITLE="+title)
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}
