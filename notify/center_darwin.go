package notify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/ebitengine/purego/objc"

	"github.com/muster-app/muster/platform/cocoa"
)

// clicked is the action of a click on a notification itself.
const clicked = "com.apple.UNNotificationDefaultActionIdentifier"

// Notifier talks to the Notification Center. That serves only a program in a signed bundle; any other gets no buttons.
type Notifier struct {
	buttons
	icon   string
	center objc.ID

	showing sync.Mutex // guards kinds
	// kinds are the sets of buttons that the Center has been told of, as its categories.
	kinds map[string]objc.ID
}

// Connect becomes the Center's delegate. icon is the path of an image.
func Connect(icon string) (*Notifier, error) {
	n := &Notifier{icon: icon, kinds: map[string]objc.ID{}}
	return n, cocoa.Do(func() error {
		// Outside a bundle, merely asking for the Center ends the process.
		if cocoa.Send(cocoa.Send(cocoa.Class("NSBundle"), "mainBundle"), "bundleIdentifier") == 0 {
			return nil
		}
		if err := cocoa.Load("UserNotifications"); err != nil {
			return err
		}
		delegate, err := objc.RegisterClass("MusterNotificationDelegate", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{
			{Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"), Fn: n.answered},
			{Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"), Fn: alsoInFront},
		})
		if err != nil {
			return err
		}
		n.center = cocoa.Send(cocoa.Class("UNUserNotificationCenter"), "currentNotificationCenter")
		cocoa.Send(n.center, "setDelegate:", cocoa.Send(objc.ID(delegate), "new"))
		return nil
	})
}

func (n *Notifier) answered(_ objc.ID, _ objc.SEL, _, response objc.ID, done *cocoa.Block) {
	request := cocoa.Send(cocoa.Send(response, "notification"), "request")
	name, key := cocoa.Text(cocoa.Send(request, "identifier")), cocoa.Text(cocoa.Send(response, "actionIdentifier"))
	if key == clicked {
		all := cocoa.Send(cocoa.Send(request, "content"), "userInfo")
		key = cocoa.Text(cocoa.Send(all, "objectForKey:", cocoa.String(clicked)))
	}
	n.press(name + "/" + key)
	done.Call()
}

func alsoInFront(_ objc.ID, _ objc.SEL, _, _ objc.ID, done *cocoa.Block) {
	const inList, asBanner = 1 << 3, 1 << 4
	done.Call(inList | asBanner)
}

// Server names the notification service.
func (n *Notifier) Server(context.Context) (name string, buttons bool, err error) {
	return "Notification Center", n.center != 0, nil
}

// Close withdraws the notifications, whose buttons would lead nowhere.
func (n *Notifier) Close() {
	n.showing.Lock()
	defer n.showing.Unlock()
	if len(n.kinds) > 0 {
		cocoa.Send(n.center, "removeAllDeliveredNotifications")
	}
}

// allowed asks the user, the first time, whether Muster may notify.
func (n *Notifier) allowed(ctx context.Context) error {
	const alerts = 1 << 2
	answer := make(chan bool, 1)
	told := objc.NewBlock(func(_ objc.Block, granted bool, _ objc.ID) { answer <- granted })
	defer told.Release()
	cocoa.Send(n.center, "requestAuthorizationWithOptions:completionHandler:", uint(alerts), told)
	select {
	case granted := <-answer:
		if !granted {
			return errors.New("notifications are not allowed; allow Muster's in System Settings")
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Show raises a notification, and returns the function that takes it down.
func (n *Notifier) Show(ctx context.Context, notice Notice) (withdraw func(), err error) {
	if n.center == 0 {
		return func() {}, showPlainApart(ctx, notice.Title, notice.Body+"\nOpen Muster from the menu bar.", n.icon)
	}
	if err := n.allowed(ctx); err != nil {
		return nil, err
	}
	n.showing.Lock()
	defer n.showing.Unlock()
	name := n.add(notice)
	withdraw = func() {
		n.take(name)
		_ = cocoa.Do(func() error { // it has worked once
			cocoa.Send(n.center, "removeDeliveredNotificationsWithIdentifiers:", cocoa.Array(cocoa.String(name)))
			return nil
		})
	}
	return withdraw, cocoa.Do(func() error {
		content := cocoa.Send(cocoa.Send(cocoa.Class("UNMutableNotificationContent"), "new"), "autorelease")
		cocoa.Send(content, "setTitle:", cocoa.String(notice.Title))
		cocoa.Send(content, "setBody:", cocoa.String(notice.Body))
		cocoa.Send(content, "setCategoryIdentifier:", cocoa.String(n.kindOf(notice.Buttons)))
		cocoa.Send(content, "setUserInfo:", cocoa.Send(cocoa.Class("NSDictionary"), "dictionaryWithObject:forKey:", cocoa.String(clickKey(notice)), cocoa.String(clicked)))
		request := cocoa.Send(cocoa.Class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", cocoa.String(name), content, objc.ID(0))
		cocoa.Send(n.center, "addNotificationRequest:withCompletionHandler:", request, objc.ID(0))
		return nil
	})
}

// kindOf returns the category with these buttons, and tells the Center of it if it is new. It needs showing.
func (n *Notifier) kindOf(buttons []Button) string {
	kind := "muster"
	var actions []objc.ID
	for _, button := range buttons {
		kind += "/" + button.Key + "=" + button.Label
		actions = append(actions, cocoa.Send(cocoa.Class("UNNotificationAction"), "actionWithIdentifier:title:options:", cocoa.String(button.Key), cocoa.String(button.Label), uint(0)))
	}
	if n.kinds[kind] == 0 {
		category := cocoa.Send(cocoa.Class("UNNotificationCategory"), "categoryWithIdentifier:actions:intentIdentifiers:options:", cocoa.String(kind), cocoa.Array(actions...), cocoa.Array(), uint(0))
		n.kinds[kind] = cocoa.Send(category, "retain")
		cocoa.Send(n.center, "setNotificationCategories:", cocoa.Send(cocoa.Class("NSSet"), "setWithArray:", cocoa.Array(slices.Collect(maps.Values(n.kinds))...)))
	}
	return kind
}
