// Package actions is what the windows offer to do with a builder, a workspace or a machine: the menus, and the dialogs behind them.
package actions

import (
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Actions are those of one window, as its snapshot stands.
type Actions struct{ *desk.Window }

// run asks the machine for an action, through the bar.
func run[Request, Result any](a Actions, doing string, which action.Action[Request, Result], request Request, done func(Result)) {
	desk.Run(a.Bar, desk.Task[Request, Result]{Doing: doing, Action: which, Request: request, Done: done})
}

// entry is a menu entry that applies where an action does, and leads to it in a way of its own.
func entry[Request, Result any](a Actions, label string, which action.Action[Request, Result], request Request, do func()) widgets.Entry {
	if a.Lost {
		return widgets.Entry{Label: label, WhyNot: "no connection"}
	}
	return widgets.Entry{Label: label, WhyNot: which.WhyNot(a.Snapshot, request), Do: do}
}

// direct is an entry that does its action at once.
func direct[Request, Result any](a Actions, label, doing string, which action.Action[Request, Result], request Request) widgets.Entry {
	return entry(a, label, which, request, func() { run(a, doing, which, request, nil) })
}

// unless disables an entry whose action would succeed in doing nothing.
func unless(pointless bool, why string, e widgets.Entry) widgets.Entry {
	if pointless && e.WhyNot == "" {
		e.WhyNot = why
	}
	return e
}

// tidy leaves out the entries that do not apply. A reason that holds for many of them is given once, at the end.
func tidy(entries []widgets.Entry) (menu []widgets.Entry) {
	const many = 3
	counts := map[string]int{}
	common := ""
	for _, one := range entries {
		switch {
		case one.WhyNot != "":
			counts[one.WhyNot]++
			if counts[one.WhyNot] > counts[common] {
				common = one.WhyNot
			}
		case one.Label == "" && (len(menu) == 0 || menu[len(menu)-1].Label == ""):
		case one.Label == "" || !slices.ContainsFunc(menu, func(earlier widgets.Entry) bool { return earlier.Label == one.Label }):
			menu = append(menu, one)
		}
	}
	if len(menu) > 0 && menu[len(menu)-1].Label == "" {
		menu = menu[:len(menu)-1]
	}
	if counts[common] < many && len(menu) > 0 {
		return menu
	}
	if len(menu) > 0 {
		menu = append(menu, widgets.Entry{})
	}
	return append(menu, widgets.Remark(widgets.Sentence(common)+"."))
}
