//go:build !headless

package tray

import (
	"slices"
	"sync/atomic"

	"fyne.io/systray"

	"github.com/muster-app/muster/assets"
)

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
	if next.attention != i.shown.attention || next.waiting != i.shown.waiting {
		systray.SetIcon(nativeIcon(next.icon()))
	}
	if next.tooltip != i.shown.tooltip {
		systray.SetTooltip(next.tooltip)
	}
	// systray can only append, so another shape means a new menu.
	if sameShape(i.shown.menu, next.menu) {
		update(i.items, i.shown.menu, next.menu)
	} else {
		systray.ResetMenu()
		i.items = i.build(nil, next.menu)
	}
	i.shown = next
}

func (f face) icon() []byte {
	switch {
	case f.waiting > 0:
		return assets.TrayWaitingIcon(f.waiting)
	case f.attention:
		return assets.TrayAttentionIcon
	}
	return assets.TrayIcon
}

// sameShape also demands the same builders in each place, so that a click never lands on another.
func sameShape(a, b []entry) bool {
	return slices.EqualFunc(a, b, func(a, b entry) bool {
		return (a.label == "") == (b.label == "") && a.checkbox == b.checkbox &&
			(a.choice.do == nil) == (b.choice.do == nil) && a.choice.about == b.choice.about &&
			sameShape(a.children, b.children)
	})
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

func update(items []*item, old, next []entry) {
	for n, shown := range items {
		if shown == nil {
			continue
		}
		was, now := old[n], next[n]
		shown.choice.Store(&now.choice)
		if was.label != now.label {
			shown.native.SetTitle(literal(now.label))
		}
		if now.disabled && !was.disabled {
			shown.native.Disable()
		} else if was.disabled && !now.disabled {
			shown.native.Enable()
		}
		if now.checked && !was.checked {
			shown.native.Check()
		} else if was.checked && !now.checked {
			shown.native.Uncheck()
		}
		update(shown.children, was.children, now.children)
	}
}
