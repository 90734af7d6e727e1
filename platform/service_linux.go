package platform

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const serviceUnit = "muster.service"

// With systemd's usual KillMode, a restart of the service would end a tmux that it had started.
const serviceText = `[Unit]
Description=Muster: adopts agents, and brings architects back

[Service]
ExecStart="%s" serve
%sKillMode=process
Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
`

func serviceFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "systemd", "user", serviceUnit), err
}

// ServiceEnabled reports whether the user has Muster's service.
func ServiceEnabled() bool {
	file, err := serviceFile()
	if err == nil {
		_, err = os.Stat(file)
	}
	return err == nil
}

// EnableService has the user's systemd run `muster serve`, now and at every boot.
func EnableService(ctx context.Context, launch Launch, write WriteFile) (warnings []string, err error) {
	file, err := serviceFile()
	if err != nil {
		return nil, err
	}
	if err := systemctl(ctx, "show-environment"); err != nil {
		return nil, fmt.Errorf("there is no systemd for this user (%w); have `muster serve` started at boot some other way", err)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`).Replace
	environment := ""
	if launch.Home != "" {
		environment = `Environment="MUSTER_HOME=` + quote(launch.Home) + "\"\n"
	}
	if err := write(file, fmt.Appendf(nil, serviceText, quote(launch.Program), environment)); err != nil {
		return nil, err
	}
	for _, args := range [][]string{{"daemon-reload"}, {"enable", serviceUnit}, {"restart", serviceUnit}} {
		if err := systemctl(ctx, args...); err != nil {
			return nil, err
		}
	}
	if !Lingers() && runTool(ctx, "loginctl", "--no-ask-password", "enable-linger") != nil {
		warnings = append(warnings, "the service ends when you log out, and so do the architects that it starts; run `sudo loginctl enable-linger $USER` there")
	}
	return warnings, nil
}

// DisableService ends the service, if there is one.
func DisableService(ctx context.Context) error {
	file, err := serviceFile()
	if err != nil || !ServiceEnabled() {
		return err
	}
	return cmp.Or(systemctl(ctx, "disable", "--now", serviceUnit), os.Remove(file))
}

func systemctl(ctx context.Context, args ...string) error {
	return runTool(ctx, append([]string{"systemctl", "--user"}, args...)...)
}
