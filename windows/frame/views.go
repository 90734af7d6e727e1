package frame

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/browser"
	"github.com/muster-app/muster/windows/hierarchy"
	"github.com/muster-app/muster/windows/historywindow"
	"github.com/muster-app/muster/windows/inbox"
	"github.com/muster-app/muster/windows/incomingwindow"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/recoverwindow"
	"github.com/muster-app/muster/windows/settingswindow"
	"github.com/muster-app/muster/windows/trashwindow"
)

// view is one that the rail leads to.
type view struct {
	name, label string
	icon        look.Mark
	// size is its own window's at first.
	size  fyne.Size
	build func(*desk.Window) *desk.Page
	// count, if set, is the number beside its label.
	count func(builder.Snapshot) int
}

var views = []view{
	{
		role.InboxWindow, "Inbox", look.Inbox, fyne.NewSize(1280, 780), func(w *desk.Window) *desk.Page { return &inbox.New(w).Page },
		func(s builder.Snapshot) int { return len(s.Inbox()) },
	},
	{
		role.HierarchyWindow, "Hierarchy", look.Hierarchy, fyne.NewSize(1320, 780),
		func(w *desk.Window) *desk.Page { return &hierarchy.New(w).Page }, nil,
	},
	{
		role.RecoverWindow, "Recovery", look.Recovery, fyne.NewSize(980, 620),
		func(w *desk.Window) *desk.Page { return &recoverwindow.New(w).Page },
		func(s builder.Snapshot) int { return len(recovery.Plan(s, time.Now(), recovery.Policy{}).Recoverable) },
	},
	{
		role.HistoryWindow, "History", look.History, fyne.NewSize(1240, 720),
		func(w *desk.Window) *desk.Page { return &historywindow.New(w).Page }, nil,
	},
	{
		role.IncomingWindow, "Incoming", look.Incoming, fyne.NewSize(940, 560),
		func(w *desk.Window) *desk.Page { return &incomingwindow.New(w).Page }, func(s builder.Snapshot) int { return len(s.Incoming) },
	},
	{
		role.EnvironmentsWindow, "Environments", look.Environments, fyne.NewSize(1220, 700),
		func(w *desk.Window) *desk.Page { return &browser.New(w).Page }, nil,
	},
	{role.TrashWindow, "Trash", look.Trash, fyne.NewSize(940, 560), func(w *desk.Window) *desk.Page { return &trashwindow.New(w).Page },
		nil},
	{
		role.SettingsWindow, "Settings", look.Settings, fyne.NewSize(860, 760),
		func(w *desk.Window) *desk.Page { return &settingswindow.New(w).Page }, nil,
	},
}

// viewNamed returns the zero view for a name that the rail does not have.
func viewNamed(name string) view {
	if i := slices.IndexFunc(views, func(one view) bool { return one.name == name }); i >= 0 {
		return views[i]
	}
	return view{}
}

func sizeOf(kind string) fyne.Size {
	if one := viewNamed(kind); one.build != nil {
		return one.size
	}
	return fyne.NewSize(1180, 720)
}

func (v view) title() string {
	if v.name == role.HierarchyWindow {
		return "Muster"
	}
	return "Muster: " + v.label
}
