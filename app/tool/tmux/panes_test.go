//go:build linux

package tmux

import (
	"context"
	"errors"
	"testing"

	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAPasteIntoADeadPaneDoesNotCrashTheServer(t *testing.T) {
	home := t.TempDir()
	paths, err := config.Paths{ConfigDir: home, Data: home}.Prepare()
	rig.Must(t, err)
	server, ctx := Server{Paths: paths}, t.Context()
	if _, err := server.Panes(ctx); !errors.Is(err, ErrNoServer) {
		t.Fatalf("before the start: %v", err)
	}
	_, err = server.Open(ctx, Window{Session: "dead", Dir: home, Argv: []string{"/bin/sh", "-c", "exit 1"}})
	rig.Must(t, err)
	t.Cleanup(func() { _, _ = server.run(context.Background(), "", command{"kill-server"}) })
	var panes []Pane
	rig.Await(t, "the pane is dead", func() bool { panes, _ = server.Panes(ctx); return len(panes) == 1 && panes[0].Dead })

	if err := server.Paste(ctx, panes[0].ID, "hello"); err == nil || err.Error() != "its agent has just ended" {
		t.Errorf("the paste: %v", err)
	}
	if buffers, err := server.run(ctx, "", command{"list-buffers"}); buffers != "" || err != nil {
		t.Errorf("buffers: %q, %v", buffers, err)
	}
	if panes, err := server.Panes(ctx); len(panes) != 1 {
		t.Fatalf("afterwards: %v, %v", panes, err)
	}
}
