package viewtest

import (
	"testing"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/app/role"
)

func TestOnlyTheSettingsThatWereEditedAreSaved(t *testing.T) {
	m := newMachine(shop())
	answer(m, settings.Get, settings.Sheet{Path: "/config.toml", Fields: []settings.Field{
		{Key: "agent", Group: "Builders", Label: "Default agent", Kind: settings.Text, Value: "claude"},
		{Key: "stall_after", Group: "Builders", Label: "Stalled after", Kind: settings.Text, Value: "3m"},
	}})
	u := open(t, m, role.SettingsWindow)
	u.sees("Saved in /config.toml")
	u.presses(fyne.KeyTab, fyne.KeyTab, fyne.KeyTab, fyne.KeyBackspace, fyne.KeyBackspace)
	u.types("90s")
	u.presses(fyne.KeyReturn)
	u.asks("set-settings", `{"values":{"stall_after":"90s"}}`)
	u.sees("Saved. It is in effect now.")
	u.click("Launch at login")
	u.asks("set-autostart", `{"enabled":true}`)
}
