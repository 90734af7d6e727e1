package platform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/platform/slow"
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
TimeoutStopSec=5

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
	if Lingers() {
		return nil, nil
	}
	// The intent comes first: a change that was cancelled may still happen.
	if err := write(lingerMark(file), []byte("Muster turned lingering on, and `muster service off` turns it off again.\n")); err != nil {
		return nil, err
	}
	if askSystemd(ctx, "loginctl", "--no-ask-password", "enable-linger") == nil || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	advice := "the service ends when you log out, and so do the architects that it starts; run `sudo loginctl enable-linger $USER` there"
	return []string{advice}, os.Remove(lingerMark(file))
}

// lingerMark is there if lingering is Muster's doing. It is beside the unit, which every Muster home shares, and systemd passes it over.
func lingerMark(serviceFile string) string {
	return filepath.Join(filepath.Dir(serviceFile), ".muster-linger")
}

// DisableService ends the service, if there is one, and lingering, if Muster turned that on.
func DisableService(ctx context.Context) error {
	file, err := serviceFile()
	if err != nil {
		return err
	}
	if ServiceEnabled() {
		// Where systemd has gone, the file is removed all the same.
		err := systemctl(ctx, "disable", "--now", serviceUnit)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := errors.Join(err, os.Remove(file)); err != nil {
			return err
		}
	}
	if os.Remove(lingerMark(file)) != nil {
		return nil //nolint:nilerr // with no mark, lingering is the user's own
	}
	if err := askSystemd(ctx, "loginctl", "--no-ask-password", "disable-linger"); err != nil {
		return fmt.Errorf("it is off, but lingering is still on (%w); run `sudo loginctl disable-linger $USER`", err)
	}
	return nil
}

func systemctl(ctx context.Context, args ...string) error {
	return askSystemd(ctx, append([]string{"systemctl", "--user"}, args...)...)
}

// askSystemd runs one of systemd's commands, which would otherwise give up on a slow answer after 25 seconds.
func askSystemd(ctx context.Context, argv ...string) error {
	ctx, over := slow.Wait(ctx, "systemd")
	defer over()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "SYSTEMD_BUS_TIMEOUT=infinity")
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %s", argv[0], cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	return nil
}
