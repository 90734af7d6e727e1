//go:build linux

package role

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/e2e/rig"
)

func TestTheLogIsCapped(t *testing.T) {
	paths := config.Paths{Data: t.TempDir()}
	defer slog.SetDefault(slog.Default())
	StartLog(paths, "tray")
	for range 5000 {
		slog.Info(strings.Repeat("x", 1000))
	}
	slog.Info("the last line")
	rig.Await(t, "old logs are removed", func() bool { return git.Size(paths.Logs()) <= 2<<20 })
	if !strings.Contains(rig.ReadFile(paths.Logs()+"/tray.log"), "the last line") {
		t.Fatal("the last line is missing")
	}
}
