package desk

import (
	"strings"

	"github.com/muster-app/muster/app/feature/setup/autostart"
)

// SetAutostart switches launch at login, and says what would keep the offer from the user all the same.
func SetAutostart(b *Bar, on bool) {
	Run(b, Task[autostart.Setting, autostart.Setting]{
		Doing: "Changing launch at login", Action: autostart.Set, Request: autostart.Setting{Enabled: on},
		Done: func(setting autostart.Setting) {
			if len(setting.Warnings) > 0 {
				b.Say(Notice{Text: strings.Join(setting.Warnings, "\n"), Failed: true})
			}
		},
	})
}
