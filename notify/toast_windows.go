package notify

import (
	"context"
	"fmt"
	"strings"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"

	"github.com/muster-app/muster/platform"
)

// toastClass is the COM class through which Windows tells of a pressed button.
const toastClass = "{6B1D3A0E-52C7-4E8F-9B34-7A0C5D2E91F6}"

// Notifier raises toasts.
type Notifier struct{ buttons }

// Connect registers Muster as a sender of toasts. icon is the path of an image.
func Connect(icon string) (*Notifier, error) {
	n := &Notifier{}
	wintoast.SetActivationCallback(func(_, word string, _ []wintoast.UserData) { n.press(word) })
	// A failure shows with the first toast, and must not cost the icon.
	_ = wintoast.SetAppData(wintoast.AppData{AppID: appName, GUID: toastClass, IconPath: icon})
	return n, nil
}

// Server names the notification service.
func (*Notifier) Server(context.Context) (name string, buttons bool, err error) {
	return "Windows toasts", true, nil
}

// Close has nothing to end.
func (*Notifier) Close() {}

// Show raises a toast. The function that it returns only disarms the buttons: the library cannot take a toast down.
func (n *Notifier) Show(_ context.Context, notice Notice) (withdraw func(), err error) {
	name := n.add(notice)
	// Not the library's own template and its fallback to PowerShell, in which a title would not stay text.
	if err := wintoast.Push(toastOf(name, notice)); err != nil {
		n.take(name)
		return nil, fmt.Errorf("no toast was shown: %w", err)
	}
	return func() { n.take(name) }, nil
}

func toastOf(name string, notice Notice) string {
	var actions strings.Builder
	for _, button := range notice.Buttons {
		fmt.Fprintf(&actions, `<action activationType="foreground" content="%s" arguments="%s"/>`,
			platform.XMLText(button.Label), platform.XMLText(name+"/"+button.Key))
	}
	scenario := "default"
	if notice.Stays {
		scenario = "reminder"
	}
	return fmt.Sprintf(
		`<toast scenario="%s" launch="%s"><visual><binding `+
			`template="ToastGeneric"><text>%s</text><text>%s</text></binding></visual><actions>%s</actions></toast>`,
		scenario, platform.XMLText(name+"/"+clickKey(notice)), platform.XMLText(notice.Title), platform.XMLText(notice.Body), &actions)
}

// clickKey returns the key that a click on the notification itself stands for, or "".
func clickKey(notice Notice) string {
	if notice.Clicked == nil {
		return ""
	}
	return bodyKey
}
