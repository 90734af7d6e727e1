package diffview

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/windows/kit/widgets"
)

// finder is the search within the patch. While it has a text, no file is folded.
type finder struct {
	view    *View
	field   *widgets.Field
	matches []match
	// at is the index of the match that is selected.
	at int
}

type match struct {
	widgets.Part
	stretch [2]int
}

func newFinder(v *View) *finder {
	f := &finder{view: v, field: widgets.NewField("Find in the diff")}
	f.field.Hide()
	f.field.OnChanged = f.find
	f.field.OnKey = func(key fyne.KeyName) bool {
		switch key {
		case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyF3:
			f.step()
		case fyne.KeyEscape:
			f.close()
		default:
			return false
		}
		return true
	}
	return f
}

func (f *finder) parts() []fyne.CanvasObject { return []fyne.CanvasObject{f.field} }

// arrange puts the field at the top of a box, and returns how much of that it takes.
func (f *finder) arrange(free widgets.Box) float32 {
	const height = 38
	if !f.field.Visible() {
		return 0
	}
	widgets.Place(f.field, widgets.Box{X: 10, Y: free.Y, W: min(free.W-130, 420), H: height - 6})
	return height
}

func (f *finder) paint(s *widgets.Sketch) {
	if !f.field.Visible() || f.field.Text == "" {
		return
	}
	words := "No match"
	if len(f.matches) > 0 {
		words = fmt.Sprintf("%d of %d", f.at+1, len(f.matches))
	}
	s.Text(widgets.Box{X: f.field.Size().Width + 20, Y: f.field.Position().Y, W: 110, H: f.field.Size().Height}, words, widgets.Caption)
}

func (f *finder) open() {
	f.field.Show()
	f.view.Arrange()
	f.view.window.Canvas().Focus(f.field)
}

// close leaves the match selected, and its file open.
func (f *finder) close() {
	v := f.view
	if f.at < len(f.matches) {
		file := v.places[f.matches[f.at].Line].file
		v.folded[[2]string{file.name, file.version}] = false
	}
	f.field.SetText("")
	f.field.Hide()
	v.Arrange()
	v.TakeFocus()
}

func (f *finder) find(text string) {
	v := f.view
	refolds := (text == "") != (v.text.Found == "")
	v.text.Found = text
	if refolds {
		v.lay()
	} else {
		f.count()
	}
	top := v.text.Top()
	f.selectAt(max(0, slices.IndexFunc(f.matches, func(one match) bool { return one.Line >= top })))
}

// count finds the matches among the lines of code. An unchanged line counts once, though it stands on both sides.
func (f *finder) count() {
	v := f.view
	f.matches = nil
	for line := 0; line < len(v.places) && v.text.Found != ""; line++ {
		at := v.places[line]
		for _, right := range []bool{false, true} {
			one, has := at.row(right)
			if !has || at.rows[0] == at.rows[1] && right != at.halved {
				continue
			}
			for _, stretch := range widgets.Occurrences(widgets.Printable(one.text), v.text.Found) {
				f.matches = append(f.matches, match{widgets.Part{Line: line, Right: right}, stretch})
			}
		}
	}
	f.at = max(0, min(f.at, len(f.matches)-1))
}

// step goes to the next match, or with Shift to the one before.
func (f *finder) step() {
	by := 1
	if widgets.Shifted() {
		by = len(f.matches) - 1
	}
	f.selectAt((f.at + by) % max(1, len(f.matches)))
}

func (f *finder) selectAt(i int) {
	f.at = max(0, i)
	if f.at < len(f.matches) {
		one := f.matches[f.at]
		f.view.text.Select(one.Part, one.stretch[0], one.stretch[1])
	}
	f.view.text.Refresh()
	f.view.bar.ground.Refresh()
}
