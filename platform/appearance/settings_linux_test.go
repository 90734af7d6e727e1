//go:build linux

package appearance

import (
	"os"
	"os/exec"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

// gnomeKeys are the two keys of GNOME's schema that matter, with its own first values.
const gnomeKeys = `<schemalist><schema id="org.gnome.desktop.interface" path="/org/gnome/desktop/interface/">
<key name="color-scheme" type="s"><default>'default'</default></key>
<key name="gtk-theme" type="s"><default>'Adwaita'</default></key></schema></schemalist>`

func TestEachDesktopsOwnSettingIsFollowed(t *testing.T) {
	schemas := t.TempDir()
	rig.WriteFile(t, schemas+"/interface.gschema.xml", gnomeKeys)
	rig.Must(t, exec.Command(rig.Need(t, "glib-compile-schemas"), schemas).Run())
	const (
		gnomeFile = "glib-2.0/settings/keyfile"
		gnome     = "[org/gnome/desktop/interface]\n"
		gtkFile   = "gtk-3.0/settings.ini"
		darkGTK   = "[Settings]\ngtk-theme-name=Adwaita-dark\n"
		darkKDE   = "[Colors:View]\nBackgroundNormal=255,255,255\n\n[Colors:Window]\nBackgroundNormal=42,46,50\n[General]\n" +
			"ColorScheme=Nord\n"
	)
	for name, c := range map[string]struct {
		desktop, file, content string
		want                   Scheme
	}{
		"nothing says":               {"sway", "other", "", Unknown},
		"a new GNOME":                {"ubuntu:GNOME", "other", "", Light},
		"GNOME's dark style":         {"ubuntu:GNOME", gnomeFile, gnome + "color-scheme='prefer-dark'\n", Dark},
		"an older GNOME's theme":     {"GNOME", gnomeFile, gnome + "gtk-theme='Yaru-dark'\n", Dark},
		"GNOME beside KDE's files":   {"GNOME", "kdeglobals", darkKDE, Light},
		"KDE beside GNOME's files":   {"KDE", gnomeFile, gnome + "color-scheme='prefer-dark'\n", Light},
		"KDE's colours":              {"KDE", "kdeglobals", darkKDE, Dark},
		"KDE's light colours":        {"KDE", "kdeglobals", "[Colors:Window]\nBackgroundNormal=239,240,241\n", Light},
		"KDE's global theme":         {"KDE", "kdedefaults/kdeglobals", "[General]\nColorScheme=BreezeDark\n", Dark},
		"Xfce with no bus":           {"XFCE", gtkFile, darkGTK, Dark},
		"gsettings under sway":       {"sway", gnomeFile, gnome + "color-scheme='prefer-light'\n", Light},
		"GTK's theme":                {"", gtkFile, darkGTK, Dark},
		"a dark title bar only":      {"", gtkFile, "[Settings]\ngtk-theme-name=Arc-Darker\n", Light},
		"GTK's switch, off":          {"i3", gtkFile, "[Settings]\ngtk-application-prefer-dark-theme=0\n", Light},
		"GTK's switch, from Notepad": {"i3", gtkFile, "\uFEFF[Settings]\r\n\r\ngtk-application-prefer-dark-theme = True\r\n", Dark},
		"a line that is a comment":   {"i3", gtkFile, "[Settings]\n#gtk-theme-name=Adwaita-dark\ngtk-theme-name=Breeze\n", Light},
	} {
		t.Run(name, func(t *testing.T) {
			config := t.TempDir()
			rig.WriteFile(t, config+"/"+c.file, c.content)
			for variable, value := range map[string]string{
				"XDG_CURRENT_DESKTOP": c.desktop, "XDG_CONFIG_HOME": config, "XDG_CONFIG_DIRS": os.DevNull,
				"GSETTINGS_BACKEND": "keyfile", "GSETTINGS_SCHEMA_DIR": schemas, "GTK_THEME": "",
			} {
				t.Setenv(variable, value)
			}
			if got := desktopScheme(t.Context(), nil); got != c.want {
				t.Fatalf("got scheme %d, want %d", got, c.want)
			}
		})
	}
}

func TestThePortalDecidesWhereItHasAPreference(t *testing.T) {
	for _, c := range []struct {
		portal    portalAnswer
		own, want Scheme
	}{
		{portalAnswer{true, preferDark}, Light, Dark},
		{portalAnswer{true, preferLight}, Dark, Light},
		{portalAnswer{true, noPreference}, Dark, Dark},
		{portalAnswer{true, noPreference}, Unknown, Light},
		{portalAnswer{}, Light, Light},
		{portalAnswer{}, Unknown, Unknown},
	} {
		if got := decide(c.portal, c.own); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
