package desk

import (
	"cmp"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	noticeLife = 6 * time.Second
	// offerLife is for a notice with a button, such as Undo.
	offerLife = 30 * time.Second
)

// Undo is the label of the button that Ctrl+Z presses.
const Undo = "Undo"

// Notice is what a Bar says.
type Notice struct {
	Text string
	// Failed keeps it until it is dismissed, or later work succeeds.
	Failed bool
	// Mark, if set, takes the place of the tick or the cross.
	Mark look.Mark
	// Button, if it has a label, closes the notice and does Pressed.
	Button  string
	Pressed func()
}

// Bar is the strip under a view that says one thing at a time, and covers nothing. It belongs to Fyne's goroutine.
type Bar struct {
	*fyne.Container
	window *Window
	// said is the latest notice, and working the slow tasks, the latest of which shows while nothing is said.
	said    *Notice
	working []*Notice

	ground          *widgets.Drawing
	text            *widgets.Document
	button, dismiss *widgets.Button
}

func newBar(window *Window) *Bar {
	b := &Bar{window: window, text: widgets.NewDocument()}
	b.text.Side = 4
	b.ground = widgets.NewDrawing(fyne.Size{}, b.paint)
	b.button = widgets.NewButton("", widget.MediumImportance, func() { b.Press(b.button.Text) })
	b.dismiss = widgets.NewIconButton(look.Close, "Dismiss", func() { b.Dismiss() })
	arranged := widgets.Arranged{Least: func() fyne.Size { return fyne.Size{} }, Arrange: b.arrange}
	b.Container = container.New(arranged, b.ground, b.text.Frame, b.button, b.dismiss)
	b.Hide()
	return b
}

// Shown returns what the bar says, or nil.
func (b *Bar) Shown() *Notice {
	if b.said == nil && len(b.working) > 0 {
		return b.working[len(b.working)-1]
	}
	return b.said
}

func (b *Bar) textWidth(width float32) float32 {
	width -= 80
	if b.button.Visible() {
		width -= b.button.MinSize().Width + 6
	}
	return width
}

// HeightAt returns the room that the bar needs at a width.
func (b *Bar) HeightAt(width float32) float32 {
	if b.Shown() == nil {
		return 0
	}
	return min(104, b.text.HeightAt(b.textWidth(width))) + 1
}

func (b *Bar) arrange(size fyne.Size) {
	b.ground.Resize(size)
	widgets.Place(b.text.Frame, widgets.Box{X: 34, Y: 1, W: b.textWidth(size.Width), H: size.Height - 1})
	width := b.button.MinSize().Width
	widgets.Place(b.button, widgets.Box{X: size.Width - 44 - width, Y: 6, W: width, H: 30})
	widgets.Place(b.dismiss, widgets.Box{X: size.Width - 38, Y: 6, W: 30, H: 30})
}

func (b *Bar) paint(s *widgets.Sketch) {
	notice := b.Shown()
	if notice == nil {
		return
	}
	size := b.ground.Size()
	s.Rect(widgets.Box{W: size.Width, H: size.Height}, 0, look.Raised, "")
	s.Rect(widgets.Box{W: size.Width, H: 1}, 0, theme.ColorNameInputBorder, "")
	mark := look.Done
	if notice.Failed {
		mark = look.Failed
	}
	s.Mark(widgets.Box{X: 16, Y: 1, H: 40}, cmp.Or(notice.Mark, mark))
}

func (b *Bar) draw() {
	notice := b.Shown()
	if notice != nil {
		b.text.Reset([]widgets.Line{widgets.Paragraph(builder.Shorten(builder.OneLine(notice.Text), 2000), widgets.Body)})
		b.button.Set(notice.Button, true)
		widgets.SetVisible(b.dismiss, b.said != nil)
	}
	if focused := b.window.Canvas().Focused(); notice == nil && (focused == b.button || focused == b.dismiss || focused == b.text) {
		b.window.Canvas().Unfocus()
	}
	widgets.SetVisible(b.Container, notice != nil)
	b.window.Arrange()
	b.Refresh()
}

// Say shows a notice in place of the last.
func (b *Bar) Say(notice Notice) {
	b.said = &notice
	b.draw()
	if notice.Failed {
		return
	}
	life := offerLife
	if notice.Button == "" {
		life = noticeLife
	}
	time.AfterFunc(life, func() { b.window.ToUI(func() { b.withdraw(&notice) }) })
}

func (b *Bar) withdraw(notice *Notice) {
	if notice != nil && b.said == notice {
		b.said = nil
		b.draw()
	}
}

// Press presses the button, if it has a label.
func (b *Bar) Press(label string) {
	if notice := b.Shown(); notice != nil && notice.Button == label {
		b.withdraw(notice)
		notice.Pressed()
	}
}

// Dismiss closes the notice, and reports whether there was one.
func (b *Bar) Dismiss() bool {
	said := b.said
	b.withdraw(said)
	return said != nil
}

// Tell says a result, with its warnings. Any of those keeps it in view.
func (b *Bar) Tell(text string, warnings ...string) { b.Say(Warned(Notice{Text: text}, warnings)) }

// Fail says an error.
func (b *Bar) Fail(err error) { b.Say(Notice{Text: err.Error(), Failed: true}) }

// Warned returns a notice with warnings added.
func Warned(notice Notice, warnings []string) Notice {
	for _, warning := range warnings {
		notice.Text = notice.Text + " " + widgets.Sentence(warning) + "."
		notice.Failed = true
		notice.Mark = look.Warning
	}
	return notice
}
