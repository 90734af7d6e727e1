package appearance

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	xfconf      = "org.xfce.Xfconf"
	gnomeSchema = "org.gnome.desktop.interface"
)

// desktopScheme reads the desktop's own setting. bus may be nil.
// One home often holds the settings of several desktops, so a known desktop is asked alone, and is light unless it says otherwise.
func desktopScheme(ctx context.Context, bus *dbus.Conn) Scheme {
	for desktop := range strings.SplitSeq(strings.ToLower(os.Getenv("XDG_CURRENT_DESKTOP")), ":") {
		switch desktop {
		case "kde":
			return cmp.Or(kdeScheme(), Light)
		case "xfce":
			return cmp.Or(xfceScheme(ctx, bus, 0), gtkScheme(), Light)
		case "gnome", "unity", "pantheon", "budgie":
			return cmp.Or(gsettingsScheme(ctx, gnomeSchema), gtkScheme(), Light)
		case "x-cinnamon", "cinnamon":
			return cmp.Or(gsettingsScheme(ctx, "org.cinnamon.desktop.interface"), Light)
		case "mate":
			return cmp.Or(gsettingsScheme(ctx, "org.mate.interface"), Light)
		}
	}
	return cmp.Or(gsettingsScheme(ctx, gnomeSchema), xfceScheme(ctx, bus, dbus.FlagNoAutoStart), gtkScheme(), kdeScheme())
}

// themeScheme goes by a theme's name, as in Adwaita-dark, Adwaita:dark or BreezeDark.
func themeScheme(name string) Scheme {
	name = strings.ToLower(name)
	switch {
	case name == "":
		return Unknown
	// Arc-Darker and its like are light, under a dark title bar.
	case strings.Contains(name, "dark") && !strings.Contains(name, "darker"), strings.Contains(name, "inverse"):
		return Dark
	}
	return Light
}

// gsettingsScheme is Unknown while the settings have their first values, which they have on any desktop.
func gsettingsScheme(ctx context.Context, schema string) Scheme {
	output, _ := exec.CommandContext(ctx, "gsettings", "list-recursively", schema).Output() // the program or the schema may be missing
	values := map[string]string{}
	for line := range strings.Lines(string(output)) {
		if words := strings.SplitN(strings.TrimSpace(line), " ", 3); len(words) == 3 {
			values[words[1]] = strings.Trim(words[2], "'")
		}
	}
	switch {
	case values["color-scheme"] == "prefer-dark":
		return Dark
	case values["color-scheme"] == "prefer-light":
		return Light
	case values["gtk-theme"] == "Adwaita":
		return Unknown
	}
	return themeScheme(values["gtk-theme"])
}

// xfceScheme reads the theme that Xfce hands to programs through XSETTINGS.
func xfceScheme(ctx context.Context, bus *dbus.Conn, flags dbus.Flags) Scheme {
	if bus == nil {
		return Unknown
	}
	var name string
	settings := bus.Object(xfconf, "/org/xfce/Xfconf")
	// It may never have been set.
	_ = settings.CallWithContext(ctx, xfconf+".GetProperty", flags, "xsettings", "/Net/ThemeName").Store(&name)
	return themeScheme(name)
}

func gtkScheme() Scheme {
	if name := os.Getenv("GTK_THEME"); name != "" {
		return themeScheme(name)
	}
	for _, file := range configFiles("gtk-4.0/settings.ini", "gtk-3.0/settings.ini") {
		values := readKeyFile(file)
		dark, chosen := values["Settings/gtk-application-prefer-dark-theme"]
		if slices.Contains([]string{"1", "true"}, strings.ToLower(dark)) {
			return Dark
		}
		if name := values["Settings/gtk-theme-name"]; name != "" || chosen {
			return cmp.Or(themeScheme(name), Light)
		}
	}
	return Unknown
}

// kdeScheme goes by the colour of a window, since a scheme may have any name. kdedefaults holds what a global theme has set.
func kdeScheme() Scheme {
	for _, file := range configFiles("kdeglobals", "kdedefaults/kdeglobals") {
		values := readKeyFile(file)
		var red, green, blue int
		if _, err := fmt.Sscanf(values["Colors:Window/BackgroundNormal"], "%d,%d,%d", &red, &green, &blue); err == nil {
			if brightness := (299*red + 587*green + 114*blue) / 1000; brightness < 128 {
				return Dark
			}
			return Light
		}
		if name := values["General/ColorScheme"]; name != "" {
			return themeScheme(name)
		}
	}
	return Unknown
}

// configFiles returns the paths that some settings files may have, the user's before the system's.
func configFiles(names ...string) (paths []string) {
	own, _ := os.UserConfigDir()
	for _, dir := range append([]string{own}, filepath.SplitList(cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg"))...) {
		if filepath.IsAbs(dir) {
			for _, name := range names {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// readKeyFile returns a file's values by "group/key". A file that cannot be read has none.
func readKeyFile(path string) map[string]string {
	content, _ := os.ReadFile(path)
	values := map[string]string{}
	group := ""
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			group = strings.Trim(line, "[]")
		} else if key, value, found := strings.Cut(line, "="); found {
			values[group+"/"+strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return values
}
