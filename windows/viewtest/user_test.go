// Package viewtest works each view as a user does, on Fyne's test driver: it finds things by their text, and checks the actions asked for.
package viewtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	_ "github.com/muster-app/muster/app/agent/builtin"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/frame"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const patience = time.Minute

// user sits at a view. The test's goroutine is Fyne's.
type user struct {
	*machine
	t      *testing.T
	desk   *desk.Desk
	window fyne.Window
	// queued is what the view wants run on Fyne's goroutine.
	queued chan func()
}

// open shows a view of a machine.
func open(t *testing.T, m *machine, word string) *user {
	test.NewTempApp(t).Settings().SetTheme(look.Theme{})
	u := &user{machine: m, t: t, queued: make(chan func(), 1000)}
	u.desk = &desk.Desk{Machine: m, Data: t.TempDir(), ToUI: func(work func()) { u.queued <- work }, Quit: func() {}}
	u.desk.Picker = func(context.Context, string, string) (string, error) { return "", errors.New("the desktop has none") }
	u.desk.Aside = func(kind, title string, build func(*desk.Window) *desk.Page) {
		aside := frame.New(t.Context(), u.desk, kind, func() {})
		aside.DisplayAside(title, build(aside.Window))
		aside.Resize(size)
	}
	u.openWindow(word)
	return u
}

// size is given again after a window's content, for which the test driver would shrink it.
var size = fyne.NewSize(1280, 780)

func (u *user) openWindow(word string) {
	opened := frame.New(u.t.Context(), u.desk, role.ParseWord(word).Window, func() {})
	opened.Display(word)
	opened.Resize(size)
	u.window = opened.Window.Window
}

// await lets the view work until a condition holds.
func (u *user) await(what string, holds func() bool) {
	u.t.Helper()
	timeout := time.After(patience)
	for !holds() {
		select {
		case work := <-u.queued:
			work()
		case <-u.wasAsked:
		case <-timeout:
			u.t.Fatalf("gave up waiting until %s.\nAsked: %q\nShown: %s", what, u.asked(), u.text())
		}
	}
}

// label is a piece of text on the screen, with the widgets that hold it.
type label struct {
	*canvas.Text
	within []fyne.CanvasObject
}

func labelsIn(object fyne.CanvasObject, within []fyne.CanvasObject) (labels []label) {
	if !object.Visible() {
		return nil
	}
	var children []fyne.CanvasObject
	switch object := object.(type) {
	case *canvas.Text:
		return []label{{object, within}}
	case *fyne.Container:
		children = object.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(object).Objects()
	}
	for _, child := range children {
		labels = append(labels, labelsIn(child, append(slices.Clip(within), object))...)
	}
	return labels
}

// labels are those of the dialog or menu that is open, or else of the window.
func (u *user) labels() []label {
	if overlay := u.window.Canvas().Overlays().Top(); overlay != nil {
		return labelsIn(overlay, nil)
	}
	return labelsIn(u.window.Content(), nil)
}

func (u *user) text() string {
	var words []string
	for _, one := range u.labels() {
		words = append(words, strings.Fields(one.Text.Text)...)
	}
	return strings.Join(words, " ")
}

// sees waits until each of some texts is shown.
func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		u.await(fmt.Sprintf("%q is shown", text), func() bool { return strings.Contains(u.text(), text) })
	}
}

// seesNo waits until a text has gone.
func (u *user) seesNo(text string) {
	u.t.Helper()
	u.await(fmt.Sprintf("%q has gone", text), func() bool { return !strings.Contains(u.text(), text) })
}

// find waits for the first label with exactly this text within a widget of some kind.
// It returns that, and the label's middle on the canvas.
func find[Holder any](u *user, text string) (holder Holder, at fyne.Position) {
	u.t.Helper()
	var found *canvas.Text
	u.await(fmt.Sprintf("there is a %q", text), func() bool {
		for _, one := range u.labels() {
			for _, object := range slices.Backward(one.within) {
				if wanted, is := object.(Holder); is && one.Text.Text == text {
					holder, found = wanted, one.Text
					return true
				}
			}
		}
		return false
	})
	// The real driver lays out what has grown before each frame.
	widgets.Relayout(u.window.Content())
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(found)
	return holder, corner.AddXY(found.Size().Width/2, found.Size().Height/2)
}

func (u *user) click(text string) {
	u.t.Helper()
	_, at := find[fyne.Tappable](u, text)
	test.TapCanvas(u.window.Canvas(), at)
}

type withMenu interface {
	fyne.CanvasObject
	fyne.SecondaryTappable
}

// choose opens the menu of what shows a text, and clicks an entry.
func (u *user) choose(text, entry string) {
	u.t.Helper()
	holder, at := find[withMenu](u, text)
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(holder)
	holder.TappedSecondary(&fyne.PointEvent{AbsolutePosition: at, Position: at.Subtract(corner)})
	u.click(entry)
}

func (u *user) types(text string) {
	for _, r := range text {
		if focused := u.window.Canvas().Focused(); focused != nil {
			focused.TypedRune(r)
		} else {
			u.window.Canvas().OnTypedRune()(r)
		}
	}
}

func (u *user) presses(keys ...fyne.KeyName) {
	for _, key := range keys {
		switch focused := u.window.Canvas().Focused(); {
		case key == fyne.KeyTab:
			u.window.Canvas().FocusNext()
		case focused != nil:
			focused.TypedKey(&fyne.KeyEvent{Name: key})
		default:
			u.window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
		}
	}
}

// ctrl presses a key with Ctrl.
func (u *user) ctrl(key fyne.KeyName) {
	u.shortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault})
}

func (u *user) shortcut(shortcut fyne.Shortcut) {
	taker, takes := u.window.Canvas().Focused().(fyne.Shortcutable)
	if !takes {
		taker = u.window.Canvas().(fyne.Shortcutable)
	}
	taker.TypedShortcut(shortcut)
}

func (u *user) submits() { u.ctrl(fyne.KeyReturn) }

// asks waits for the view's next request for an action, and checks it.
func (u *user) asks(name, request string) {
	u.t.Helper()
	var got string
	u.await(name+" is asked for", func() (found bool) {
		got, found = u.take(name)
		return found
	})
	if got != request {
		u.t.Fatalf("it asked for %s with\n%s, want\n%s", name, got, request)
	}
}

// switchTo waits for another window, and goes on in that. It returns the way back.
func (u *user) switchTo(title string) (back func()) {
	u.t.Helper()
	was := u.window
	u.await("there is a window named "+title, func() bool {
		for _, window := range fyne.CurrentApp().Driver().AllWindows() {
			if window.Title() == title {
				u.window = window
			}
		}
		return u.window != was
	})
	return func() { u.window = was }
}

// shop is a snapshot of one workspace with some builders.
func shop(builders ...builder.Builder) builder.Snapshot {
	snapshot := builder.Snapshot{
		Host: "laptop", MaxAgeDays: 7, Agents: []string{"claude", "codex"}, Workspaces: []string{"/shop"},
		Plots: []builder.Plot{{Path: "/shop"}},
	}
	for _, b := range builders {
		b.Workspace = "/shop"
		b.WorktreePath = "/worktrees/" + b.ID
		b.Branch = "muster/" + b.ID
		b.Source = builder.OwnSource
		b.Agent = "claude"
		b.Architect = builder.MainArchitect
		b.LastActivity = time.Now()
		b.Protocol = builder.NoProtocol
		if b.Attention == nil {
			b.Attention = builder.AttentionOf(b)
		}
		snapshot.Builders = append(snapshot.Builders, b)
	}
	return snapshot
}
