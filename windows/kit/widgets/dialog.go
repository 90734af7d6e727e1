package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/kit/look"
)

const dialogWidth = 520

// Dialog is a question over a window. Esc closes it wherever the focus is.
type Dialog struct {
	Accept, Cancel *Button
	other          *Button
	// Width is the content's.
	Width  float32
	window fyne.Window
	title  string
	box    *widget.PopUp
}

// NewDialog returns a dialog that is not open yet. With no label for accept, it only has Close.
func NewDialog(window fyne.Window, title, accept string, accepted func()) *Dialog {
	d := &Dialog{window: window, title: title, Width: dialogWidth}
	d.Accept = NewButton(accept, widget.HighImportance, func() {
		d.Close()
		accepted()
	})
	label := "Cancel"
	if accept == "" {
		label = "Close"
	}
	d.Cancel = NewButton(label, widget.LowImportance, d.Close)
	d.other = NewButton("", widget.MediumImportance, nil)
	return d
}

// Offer adds a third button.
func (d *Dialog) Offer(label string, pressed func()) {
	d.other = NewButton(label, widget.MediumImportance, func() {
		d.Close()
		pressed()
	})
}

// Choice returns a choice whose Enter accepts the dialog.
func (d *Dialog) Choice(options ...string) *Choice {
	choice := NewChoice(options...)
	choice.OnSubmitted = func() { d.Accept.Tapped(nil) }
	return choice
}

// Note returns a wrapped remark.
func (*Dialog) Note(text string) *Text { return NewText(text, Quiet, Wrap) }

// Field returns an input whose Enter, or Ctrl+Enter if it has several rows, accepts the dialog.
func (d *Dialog) Field(hint string, rows int) *Field {
	field := NewField(hint)
	field.OnSubmitted = func(string) { d.Accept.Tapped(nil) }
	if rows > 1 {
		field.MultiLine = true
		field.Wrapping = fyne.TextWrapWord
		field.SetMinRowsVisible(rows)
	}
	return field
}

// Require keeps the dialog from being accepted while an input is blank.
func (d *Dialog) Require(field *Field) {
	check := func(text string) { d.Accept.Set(d.Accept.Text, strings.TrimSpace(text) != "") }
	field.Watch(check)
	check(field.Text)
}

// Pane returns a sheet of code for the dialog, as high as that is, up to a number of lines.
func (d *Dialog) Pane(text string, mostLines int) fyne.CanvasObject {
	return d.Sheet(PlainLines(text), mostLines)
}

// Sheet is Pane for any lines.
func (d *Dialog) Sheet(lines []Line, mostLines int) fyne.CanvasObject {
	const lineHeight = 18
	document := NewDocument()
	document.Side = 10
	document.End = 7
	document.Set(lines)
	most := min(float32(mostLines)*lineHeight+2*document.End, d.window.Canvas().Size().Height-220)
	document.Scroll.SetMinSize(fyne.NewSize(0, min(document.HeightAt(d.width()-12), most)))
	return Inset(0, 6, container.NewStack(NewSheet(look.CodeGround, "", 6), document.Frame))
}

func (d *Dialog) width() float32 { return min(d.Width, d.window.Canvas().Size().Width-60) }

// Open shows the dialog, with the focus on one of its parts or else on Cancel.
func (d *Dialog) Open(focus fyne.Focusable, content ...fyne.CanvasObject) {
	strut := canvas.NewRectangle(nil)
	strut.SetMinSize(fyne.NewSize(d.width(), 0))
	title := NewText(d.title, Title, Cut)
	buttons := container.NewHBox(layout.NewSpacer(), Inset(0, 6, Row(6, d.Cancel, d.other, d.Accept)))
	body := Inset(8, 8, container.NewStack(strut, Column(10, Column(0, append([]fyne.CanvasObject{title}, content...)...), buttons)))
	// Wrapped text knows its height only once it has its width.
	body.Resize(fyne.NewSize(d.width()+16, 0))
	d.box = widget.NewModalPopUp(container.New(dialogLayout{layout.NewStackLayout(), d}, body), d.window.Canvas())
	d.box.Show()
	d.box.Resize(d.box.MinSize())
	if focus == nil {
		focus = d.Cancel
	}
	d.window.Canvas().Focus(focus)
}

type stack = fyne.Layout

// dialogLayout marks a pop-up as a dialog's.
type dialogLayout struct {
	stack
	dialog *Dialog
}

// AcceptDialog accepts the dialog that lies on top of a window, wherever its focus is, and reports whether one does.
func AcceptDialog(canvas fyne.Canvas) bool {
	popUp, _ := canvas.Overlays().Top().(*widget.PopUp)
	if popUp == nil {
		return false
	}
	content, _ := popUp.Content.(*fyne.Container)
	if content == nil {
		return false
	}
	marked, isDialog := content.Layout.(dialogLayout)
	if isDialog {
		marked.dialog.Accept.Tapped(nil)
	}
	return isDialog
}

// Close closes the dialog. It can be opened again, with what was typed.
func (d *Dialog) Close() { d.box.Hide() }

// Reopen shows a closed dialog again.
func (d *Dialog) Reopen() {
	d.box.Show()
	d.window.Canvas().FocusNext()
}

// Form sets labels beside inputs.
func Form(rows ...FormRow) fyne.CanvasObject {
	form := container.New(layout.NewFormLayout())
	for _, row := range rows {
		form.Add(container.NewVBox(NewText(row.Label, Quiet, Whole)))
		form.Add(container.New(layout.NewCustomPaddedLayout(0, 2, 0, 6), row.Input))
	}
	return form
}

// FormRow is a label and its input.
type FormRow struct {
	Label string
	Input fyne.CanvasObject
}
