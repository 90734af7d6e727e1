package rig

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	trayWatcher = "org.kde.StatusNotifierWatcher"
	trayItem    = "org.kde.StatusNotifierItem"
	menuPath    = "/StatusNotifierItem/menu"
)

// MenuItem is an entry of the tray's menu, as a panel reads it.
type MenuItem struct {
	ID       int32
	Label    string
	Checked  bool
	Children []MenuItem
}

// String lists the labels, a line each, indented by depth.
func (item MenuItem) String() string {
	var text strings.Builder
	for _, child := range item.Children {
		if child.Label != "" {
			tick := ""
			if child.Checked {
				tick = " ✓"
			}
			text.WriteString(child.Label + tick + "\n")
		}
		for line := range strings.Lines(child.String()) {
			text.WriteString("  " + line)
		}
	}
	return text.String()
}

func (d *Desktop) trayName() string {
	var names []string
	_ = d.Bus.BusObject().Call("org.freedesktop.DBus.ListNames", 0).Store(&names)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, trayItem+"-") }); i >= 0 {
		return names[i]
	}
	return trayItem + "-absent"
}

type menuLayout struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (layout menuLayout) item() MenuItem {
	item := MenuItem{ID: layout.ID, Checked: layout.Properties["toggle-state"].Value() == int32(1)}
	item.Label, _ = layout.Properties["label"].Value().(string)
	for _, variant := range layout.Children {
		var child menuLayout
		if variant.Store(&child) == nil && child.Properties["visible"].Value() != false {
			item.Children = append(item.Children, child.item())
		}
	}
	return item
}

// Menu reads the tray's menu. It is empty if there is no tray.
func (d *Desktop) Menu() MenuItem {
	var revision uint32
	var layout menuLayout
	_ = d.Bus.Object(d.trayName(), menuPath).Call("com.canonical.dbusmenu.GetLayout", 0, int32(0),
		int32(-1), []string{}).Store(&revision, &layout)
	return layout.item()
}

// AwaitMenu waits until the menu is whole, and has or (after "!") lacks each text.
func (d *Desktop) AwaitMenu(texts ...string) (menu MenuItem) {
	d.T.Helper()
	matches := func() bool {
		return !slices.ContainsFunc(append(texts, "Quit"), func(text string) bool {
			text, absent := strings.CutPrefix(text, "!")
			return strings.Contains(menu.String(), text) == absent
		})
	}
	defer func() {
		if !matches() {
			d.T.Logf("the menu is:\n%s", menu)
		}
	}()
	Await(d.T, fmt.Sprintf("the menu matches %q", texts), func() bool { menu = d.Menu(); return matches() })
	return menu
}

// find returns the entry that a path of labels, or parts of labels, leads to.
func (item MenuItem) find(path []string) (MenuItem, bool) {
	for _, label := range path {
		i := slices.IndexFunc(item.Children, func(child MenuItem) bool { return child.Label == label })
		if i < 0 {
			i = slices.IndexFunc(item.Children, func(child MenuItem) bool { return strings.Contains(child.Label, label) })
		}
		if i < 0 {
			return MenuItem{}, false
		}
		item = item.Children[i]
	}
	return item, true
}

// Entry waits for the entry at a path.
func (d *Desktop) Entry(path ...string) (item MenuItem) {
	d.T.Helper()
	Await(d.T, fmt.Sprintf("the menu has %q", path), func() (found bool) {
		item, found = d.AwaitMenu(path...).find(path)
		return found
	})
	return item
}

// Click clicks an entry. Quit may end the tray before it answers.
func (d *Desktop) Click(item MenuItem) {
	d.Bus.Object(d.trayName(), menuPath).Call("com.canonical.dbusmenu.Event", 0, item.ID, "clicked", dbus.MakeVariant(""), uint32(0))
}

// Choose clicks the entry at a path.
func (d *Desktop) Choose(path ...string) {
	d.T.Helper()
	d.Click(d.Entry(path...))
}

// IconInPanel reports whether the panel has taken the tray's icon.
func (d *Desktop) IconInPanel() bool {
	var items []string
	_ = d.Bus.Object(trayWatcher, "/StatusNotifierWatcher").StoreProperty(trayWatcher+".RegisteredStatusNotifierItems", &items)
	return len(items) == 1
}

// IconCallsForAttention reports whether the icon has its ochre badge.
func (d *Desktop) IconCallsForAttention() bool { return d.IconHas(0xD9A84C) }

// IconHas reports whether the icon has a colour, given as 0xRRGGBB.
func (d *Desktop) IconHas(color uint32) bool {
	var pixmaps []struct {
		Width, Height int32
		ARGB          []byte
	}
	_ = d.Bus.Object(d.trayName(), "/StatusNotifierItem").StoreProperty(trayItem+".IconPixmap", &pixmaps)
	return len(pixmaps) == 1 && bytes.Contains(pixmaps[0].ARGB, binary.BigEndian.AppendUint32(nil, 0xFF<<24|color))
}
