package tmux

import (
	"context"
	_ "embed" // for the server's configuration
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/platform"
)

//go:embed tmux.conf
var serverConfig []byte

// start readies a server with no session, in a scope of its own. It also takes
// up one that an earlier start left, so that a start which was cancelled is never repeated.
func (s Server) start(ctx context.Context) (warnings []string, err error) {
	client, err := s.client(ctx)
	if err != nil {
		return nil, err
	}
	config := filepath.Join(s.Paths.Support(), "tmux.conf")
	if err := safefile.Ensure(config, serverConfig); err != nil {
		return nil, err
	}
	client = append(client, "-f", config)
	if users := filepath.Join(s.Paths.ConfigDir, "tmux.conf"); safefile.Exists(users) {
		client = append(client, "-f", users)
	}
	commands := []command{{"start-server"}, {"set-option", "-s", "exit-empty", "off"}, {"display-message", "-p", "#{pid}"}}
	argv := slices.Concat(client, joinCommands(commands))
	// On a Mac, a server that was started over SSH would have a locked Keychain. The same commands then find that server.
	if err := platform.RunOnDesktop(ctx, argv, serverEnvironment()); err != nil {
		warnings = append(warnings, "agents may be signed out, since they cannot use the Keychain: "+err.Error())
	}
	output, err := execute(ctx, argv, "")
	if err != nil && strings.Contains(err.Error(), "server exited") {
		return nil, ErrNoServer
	}
	if err != nil {
		return nil, err
	}
	pid, err := pidIn(output)
	if err != nil || !platform.ScopesOutlastLogin() {
		return warnings, err
	}
	// If systemd refuses, a server in the caller's own scope is better than none.
	if err := (platform.Scope{Kind: "tmux"}).Enter(ctx, pid); err != nil {
		warnings = append(warnings, "builders may end with the program that started tmux, since "+err.Error())
	}
	return warnings, ctx.Err()
}
