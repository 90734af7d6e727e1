package diffview

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Patch is one that does not change.
type Patch struct {
	// Title names whose it is, and Against says what it is relative to.
	Title, Against string
	Text           string
	// Cut says that there was more.
	Cut bool
	// Approve, if set, is offered beside the patch.
	Approve func()
}

// Show opens a window on a patch, once that has been parsed off Fyne's goroutine.
func Show(at *desk.Desk, patch Patch) {
	go func() {
		files := Parse(patch.Text)
		at.ToUI(func() {
			at.Aside("diff", "Patch of "+builder.OneLine(patch.Title), func(window *desk.Window) *desk.Page {
				return newPatchView(window, patch, files).Page(nil)
			})
		})
	}()
}

func newPatchView(window *desk.Window, patch Patch, files Files) *View {
	label := ""
	if patch.Approve != nil {
		label = "Approve and Apply"
	}
	approve := widgets.NewButton(label, widget.HighImportance, func() {
		window.Close()
		patch.Approve()
	})
	v := New(window, nil, nil, []fyne.CanvasObject{approve})
	v.Set(Content{Files: files, Against: patch.Against, Cut: patch.Cut, Empty: "It changes no file."})
	return v
}

// Page returns the view as all of a window. enter may be nil.
func (v *View) Page(enter func(context.Context)) *desk.Page {
	return &desk.Page{
		Content: container.NewStack(widgets.NewSheet(look.Card, "", 0), v.Container), Keys: v.Keys(), Enter: enter,
		Draw: func() { v.window.FocusIfFree(v.text) },
		Rune: func(r rune) { v.typedRune(r) },
		Key: func(key fyne.KeyName) {
			switch key {
			case fyne.KeyEscape:
				v.window.Escape()
			case fyne.KeyLeft:
				v.goTo(v.current - 1)
			case fyne.KeyRight:
				v.goTo(v.current + 1)
			default:
				v.Scroll(key)
			}
		},
	}
}
