//go:build !headless

package tray

import (
	"bytes"
	"slices"
	"sync/atomic"
	"time"

	"fyne.io/systray"

	"github.com/muster-app/muster/assets"
)

// clickDelay is the longest that a panel is taken to go on showing an entry that has been replaced.
const clickDelay = 3 * time.Second

// icon puts a face on systray. Every change there is a signal to the panel, so it changes only what differs.
type icon struct {
	clicked func(choice)
	shown   face
	items   []*item
}

// item is an entry on screen. It is nil for a separator.
type item struct {
	native   *systray.MenuItem
	choice   atomic.Pointer[choice]
	children []*item
}

func newIcon(clicked func(choice)) *icon {
	systray.SetIcon(nativeIcon(assets.TrayIcon))
	startIcon()
	return &icon{clicked: clicked}
}

func (i *icon) show(next face) {
	if picture := next.icon(); !bytes.Equal(picture, i.shown.icon()) {
		systray.SetIcon(nativeIcon(picture))
	}
	if next.tooltip != i.shown.tooltip {
		systray.SetTooltip(next.tooltip)
	}
	i.items = i.replace(nil, i.items, slices.Concat(i.shown.windows, i.shown.menu), slices.Concat(next.windows, next.menu))
	i.shown = next
}

// replace brings one list up to date. systray can only append, so all is made anew from the first entry with another shape.
func (i *icon) replace(parent *systray.MenuItem, items []*item, old, now []entry) []*item {
	same := 0
	for ; same < min(len(old), len(now)) && sameShape(old[same], now[same]); same++ {
		if shown := items[same]; shown != nil {
			shown.update(old[same], now[same])
			shown.children = i.replace(shown.native, shown.children, old[same].children, now[same].children)
		}
	}
	retire(items[same:])
	return append(items[:same:same], i.build(parent, now[same:])...)
}

// retire takes items out of sight, and only later away: the panel may be about to report a click on one.
func retire(items []*item) {
	if len(items) == 0 {
		return
	}
	for _, one := range items {
		one.native.Hide()
	}
	time.AfterFunc(clickDelay, func() {
		for _, one := range items {
			one.native.Remove()
		}
	})
}

func (f face) icon() []byte {
	switch {
	case f.needing > 0:
		return assets.TrayCountIcon(f.needing, f.asking)
	case f.attention:
		return assets.TrayAttentionIcon
	}
	return assets.TrayIcon
}

// sameShape also demands the same builders in each place, so that a click never lands on another.
func sameShape(a, b entry) bool {
	if a.key != "" || b.key != "" {
		return a.key == b.key
	}
	return (a.label == "") == (b.label == "") && a.checkbox == b.checkbox &&
		(a.choice.do == nil) == (b.choice.do == nil) && a.choice.about == b.choice.about &&
		slices.EqualFunc(a.children, b.children, sameShape)
}

func (i *icon) build(parent *systray.MenuItem, entries []entry) []*item {
	addItem := systray.AddMenuItem
	addCheckbox := systray.AddMenuItemCheckbox
	addSeparator := systray.AddSeparator
	if parent != nil {
		addItem = parent.AddSubMenuItem
		addCheckbox = parent.AddSubMenuItemCheckbox
		addSeparator = parent.AddSeparator
	}
	items := make([]*item, len(entries))
	for n, e := range entries {
		if e.label == "" {
			addSeparator()
			continue
		}
		added := &item{}
		if e.checkbox {
			added.native = addCheckbox(literal(e.label), "", e.checked)
		} else {
			added.native = addItem(literal(e.label), "")
		}
		if e.disabled {
			added.native.Disable()
		}
		if e.hidden {
			added.native.Hide()
		}
		added.choice.Store(&e.choice)
		added.children = i.build(added.native, e.children)
		if e.choice.do != nil {
			go func() {
				// systray drops a click that finds nobody waiting, and closes the channel with the menu.
				for range added.native.ClickedCh {
					go i.clicked(*added.choice.Load())
				}
			}()
		}
		items[n] = added
	}
	return items
}

func (shown *item) update(was, now entry) {
	shown.choice.Store(&now.choice)
	if was.label != now.label {
		shown.native.SetTitle(literal(now.label))
	}
	toggle(was.disabled, now.disabled, shown.native.Disable, shown.native.Enable)
	toggle(was.checked, now.checked, shown.native.Check, shown.native.Uncheck)
	toggle(was.hidden, now.hidden, shown.native.Hide, shown.native.Show)
}

func toggle(was, now bool, on, off func()) {
	if now && !was {
		on()
	} else if was && !now {
		off()
	}
}
