package role

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"

	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
)

// maxLogMB caps a log. One earlier file is kept beside it.
const maxLogMB = 1

// StartLog sends a role's log, and that of its libraries, to a size-capped
// file. A program started at login has nowhere else to leave it, or a crash.
func StartLog(paths config.Paths, role string) {
	if safefile.MakeDir(paths.Logs()) != nil {
		return
	}
	file := &lumberjack.Logger{Filename: filepath.Join(paths.Logs(), role+".log"), MaxSize: maxLogMB, MaxBackups: 1}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, nil)))

	crashPath := filepath.Join(paths.Logs(), "crash.log")
	mode := os.O_APPEND
	if info, err := os.Stat(crashPath); err == nil && info.Size() > maxLogMB<<20 {
		mode = os.O_TRUNC
	}
	if crashes, err := os.OpenFile(crashPath, os.O_CREATE|os.O_WRONLY|mode, 0o600); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
		_ = crashes.Close()
	}
}
