package widgets

import (
	"fmt"
	"regexp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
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
	field.OnChanged = func(text string) { d.Accept.Set(d.Accept.Text, strings.TrimSpace(text) != "") }
	field.OnChanged(field.Text)
}

// Pane returns a sheet of lines for the dialog, as high as they are, up to a limit.
func (d *Dialog) Pane(text string, mostLines int) (fyne.CanvasObject, *Lines) {
	lines := NewLines()
	content := PlainLines(text)
	rows := 0
	for _, line := range content {
		rows += 1 + int(float32(len([]rune(line.Text)))*cellWidth()/(d.width()-5*linesMargin))
	}
	lines.Scroll.SetMinSize(fyne.NewSize(0, min(float32(min(rows, mostLines))*lineHeight+linesMargin, d.window.Canvas().Size().Height-220)))
	lines.Set(content)
	sheet := NewSheet(theme.ColorNameBackground, "", 6)
	return Inset(0, 6, container.NewStack(sheet, container.New(layout.NewCustomPaddedLayout(6, 0, 0, 0), lines.Container))), lines
}

// Prose is a Pane whose lines break between words.
func (d *Dialog) Prose(text string, mostLines int) fyne.CanvasObject {
	columns := max(1, int((d.width()-5*linesMargin)/cellWidth())-1)
	row := regexp.MustCompile(fmt.Sprintf(`(?m)(.{1,%d})( +|$\n?)`, columns))
	pane, _ := d.Pane(row.ReplaceAllString(text, "$1\n"), mostLines)
	return pane
}

func (d *Dialog) width() float32 { return min(d.Width, d.window.Canvas().Size().Width-60) }

// Open shows the dialog, with the focus on one of its parts or else on Cancel.
func (d *Dialog) Open(focus fyne.Focusable, content ...fyne.CanvasObject) {
	strut := canvas.NewRectangle(nil)
	strut.SetMinSize(fyne.NewSize(d.width(), 0))
	title := NewText(d.title, Style{Bold: true, Size: theme.SizeNameSubHeadingText}, Cut)
	buttons := container.NewHBox(layout.NewSpacer(), Inset(0, 6, Row(6, d.Cancel, d.other, d.Accept)))
	body := Inset(8, 8, container.NewStack(strut, Column(10, Column(0, append([]fyne.CanvasObject{title}, content...)...), buttons)))
	// Wrapped text knows its height only once it has its width.
	body.Resize(fyne.NewSize(d.width()+16, 0))
	d.box = widget.NewModalPopUp(body, d.window.Canvas())
	d.box.Show()
	d.box.Resize(d.box.MinSize())
	if focus == nil {
		focus = d.Cancel
	}
	d.window.Canvas().Focus(focus)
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
