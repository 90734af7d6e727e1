package notify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/ebitengine/purego/objc"

	"github.com/muster-app/muster/platform"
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

// Connect becomes the Center's delegate. icon is the path of an image, or "" for a caller that will show nothing.
func Connect(icon string) (*Notifier, error) {
	center, err := cocoa.NotificationCenter()
	n := &Notifier{icon: icon, center: center, kinds: map[string]objc.ID{}}
	if center == 0 || icon == "" {
		return n, err
	}
	delegate, err := objc.RegisterClass("MusterNotificationDelegate", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{
		{Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"), Fn: n.answered},
		{Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"), Fn: alsoInFront},
	})
	if err != nil {
		return nil, err
	}
	cocoa.Send(center, "setDelegate:", cocoa.Send(objc.ID(delegate), "new"))
	// The Center keeps an earlier tray's notifications through a restart, and their buttons lead nowhere.
	cocoa.Send(center, "removeAllDeliveredNotifications")
	// For a user whose launch at login was switched on without the question.
	if enabled, _ := platform.AutostartEnabled(); enabled {
		go func() { _ = platform.AskToNotify(context.Background()) }() // Show deals with a refusal
	}
	return n, nil
}

func (n *Notifier) answered(_ objc.ID, _ objc.SEL, _, response objc.ID, done *cocoa.Block) {
	request := cocoa.Send(cocoa.Send(response, "notification"), "request")
	name := cocoa.Text(cocoa.Send(request, "identifier"))
	key := cocoa.Text(cocoa.Send(response, "actionIdentifier"))
	if key == clicked {
		key = bodyKey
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

// Show raises a notification, and returns the function that takes it down.
func (n *Notifier) Show(ctx context.Context, notice Notice) (withdraw func(), err error) {
	if n.center == 0 {
		return func() {}, showPlainApart(ctx, notice.Title, notice.Body+"\nOpen Muster from the menu bar.", n.icon)
	}
	permission, err := platform.ReadNoticePermission(ctx)
	if err != nil {
		return nil, err
	}
	if notice.opensInstead(permission) {
		go notice.Clicked()
		return func() {}, nil
	}
	if err := platform.AskToNotify(ctx); err != nil {
		return nil, err
	}
	notice = notice.withOneButton()
	kind, err := n.kindOf(ctx, notice.Buttons)
	if err != nil {
		return nil, err
	}
	name := n.add(notice)
	withdraw = func() {
		n.take(name)
		_ = cocoa.Do(func() error { // it has worked once
			cocoa.Send(n.center, "removeDeliveredNotificationsWithIdentifiers:", cocoa.Array(cocoa.String(name)))
			return nil
		})
	}
	if err := n.post(ctx, name, kind, notice); err != nil {
		withdraw()
		return nil, err
	}
	return withdraw, nil
}

// post hands a notification to the Center, and waits for its word on that.
func (n *Notifier) post(ctx context.Context, name, kind string, notice Notice) error {
	answer := make(chan string, 1)
	told := objc.NewBlock(func(_ objc.Block, fault objc.ID) { answer <- cocoa.Text(cocoa.Send(fault, "localizedDescription")) })
	defer told.Release()
	err := cocoa.Do(func() error {
		content := cocoa.Send(cocoa.Send(cocoa.Class("UNMutableNotificationContent"), "new"), "autorelease")
		cocoa.Send(content, "setTitle:", cocoa.String(notice.Title))
		cocoa.Send(content, "setBody:", cocoa.String(notice.Body))
		cocoa.Send(content, "setCategoryIdentifier:", cocoa.String(kind))
		request := cocoa.Send(cocoa.Class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:",
			cocoa.String(name), content, objc.ID(0))
		cocoa.Send(n.center, "addNotificationRequest:withCompletionHandler:", request, told)
		return nil
	})
	if err != nil {
		return err
	}
	refusal, err := cocoa.Await(ctx, answer)
	if refusal != "" {
		return errors.New(refusal)
	}
	return err
}

// kindOf returns the category with these buttons, once the Center knows of it.
func (n *Notifier) kindOf(ctx context.Context, buttons []Button) (kind string, err error) {
	kind = "muster"
	for _, button := range buttons {
		kind += "/" + button.Key + "=" + button.Label
	}
	if err := cocoa.Do(func() error { n.declare(kind, buttons); return nil }); err != nil {
		return "", err
	}
	// The Center takes categories in its own time, and a notification that overtakes its own has no button.
	answer := make(chan struct{}, 1)
	told := objc.NewBlock(func(objc.Block, objc.ID) { answer <- struct{}{} })
	defer told.Release()
	cocoa.Send(n.center, "getNotificationCategoriesWithCompletionHandler:", told)
	_, err = cocoa.Await(ctx, answer)
	return kind, err
}

func (n *Notifier) declare(kind string, buttons []Button) {
	n.showing.Lock()
	defer n.showing.Unlock()
	if n.kinds[kind] != 0 {
		return
	}
	var actions []objc.ID
	for _, button := range buttons {
		actions = append(actions, cocoa.Send(cocoa.Class("UNNotificationAction"), "actionWithIdentifier:title:options:",
			cocoa.String(button.Key), cocoa.String(button.Label), uint(0)))
	}
	category := cocoa.Send(cocoa.Class("UNNotificationCategory"), "categoryWithIdentifier:actions:intentIdentifiers:options:",
		cocoa.String(kind), cocoa.Array(actions...), cocoa.Array(), uint(0))
	n.kinds[kind] = cocoa.Send(category, "retain")
	all := cocoa.Array(slices.Collect(maps.Values(n.kinds))...)
	cocoa.Send(n.center, "setNotificationCategories:", cocoa.Send(cocoa.Class("NSSet"), "setWithArray:", all))
}
