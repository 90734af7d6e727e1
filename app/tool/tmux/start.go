package tmux

import (
	"context"
	_ "embed" // for the server's configuration
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

//go:embed tmux.conf
var commonConfig string

// serverConfig is the server's configuration, and configStamp tells it from that of another release.
var serverConfig, configStamp = func() (content []byte, stamp string) {
	text := commonConfig
	// Terminal.app calls itself an xterm too, and garbles 24-bit colour.
	if !platform.OnMac {
		text += "set -s 'terminal-features[92]' 'xterm*:RGB'\n"
	}
	stamp = config.ShortHash(text)
	return []byte(text + "set -g @muster_config " + stamp + "\n"), stamp
}()

// configFiles returns Muster's configuration, and then the user's if they have one.
func (s Server) configFiles() ([]string, error) {
	files := []string{filepath.Join(s.Paths.Support(), "tmux.conf")}
	if users := filepath.Join(s.Paths.ConfigDir, "tmux.conf"); safefile.Exists(users) {
		files = append(files, users)
	}
	return files, safefile.Ensure(files[0], serverConfig)
}

// refresh gives this release's configuration to a server that an earlier one started.
func (s Server) refresh(ctx context.Context) error {
	files, err := s.configFiles()
	if err != nil {
		return err
	}
	for _, file := range files {
		// A path is read as a pattern. A mistake of the user's was shown when the server started.
		pattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(file)
		_, _ = s.run(ctx, "", command{"source-file", pattern})
	}
	return ctx.Err()
}

// start readies a server with no session, in a scope of its own. It also takes
// up one that an earlier start left, so that a start which was cancelled is never repeated.
func (s Server) start(ctx context.Context) (warnings []string, err error) {
	client, err := s.client(ctx)
	if err != nil {
		return nil, err
	}
	files, err := s.configFiles()
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		client = append(client, "-f", file)
	}
	commands := []command{{"start-server"}, {"set-option", "-s", "exit-empty", "off"}, {"display-message", "-p", "#{pid}"}}
	argv := slices.Concat(client, joinCommands(commands))
	// On a Mac, a server that was started over SSH would have a locked Keychain. The same commands then find that server.
	if err := platform.RunOnDesktop(ctx, argv, serverEnvironment(ctx).List()); err != nil {
		warnings = append(warnings, "agents may be signed out, since they cannot use the Keychain: "+err.Error())
	}
	output, err := execute(ctx, argv, "")
	if complained(err, "server exited") {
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
