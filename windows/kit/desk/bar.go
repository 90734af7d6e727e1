package desk

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	noticeLife = 6 * time.Second
	// offerLife is for a notice with a button, such as Undo.
	offerLife  = 30 * time.Second
	maxNotices = 3
)

// Notice is one line of a Bar.
type Notice struct {
	Text string
	// Failed keeps it until it is dismissed.
	Failed bool
	// Button, if it has a label, closes the notice and does Pressed.
	Button  string
	Pressed func()

	working bool
	card    fyne.CanvasObject
	// stop ends its animation.
	stop func()
}

// Bar floats over the foot of a window, so that nothing moves when it speaks. It belongs to Fyne's goroutine.
type Bar struct {
	*fyne.Container
	desk    *Desk
	column  *fyne.Container
	Notices []*Notice
}

// NewBar returns an empty bar, to be stacked over a window's content.
func (d *Desk) NewBar() *Bar {
	column := widgets.Column(6)
	return &Bar{desk: d, column: column, Container: container.New(footLayout{}, column)}
}

type footLayout struct{}

func (footLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (footLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(640, size.Width-32)
	column := objects[0]
	// Twice: the height of wrapped text is known only once it has its width.
	for range 2 {
		column.Resize(fyne.NewSize(width, column.MinSize().Height))
		widgets.Relayout(column)
	}
	column.Move(fyne.NewPos((size.Width-width)/2, size.Height-column.Size().Height-14))
}

// Say shows a notice.
func (b *Bar) Say(notice Notice) *Notice {
	n := &notice
	mark := look.Done
	if n.Failed {
		mark = look.Failed
	}
	var icon fyne.CanvasObject = widget.NewIcon(mark.Icon())
	dismiss := widgets.NewButton("Dismiss", widget.LowImportance, func() { b.remove(n) })
	button := widgets.NewButton(n.Button, widget.MediumImportance, func() { b.press(n) })
	switch {
	case n.working:
		spinner := widget.NewActivity()
		spinner.Start()
		icon = spinner
		n.stop = spinner.Stop
		dismiss.Hide()
	case !n.Failed:
		life := offerLife
		if n.Button == "" {
			life = noticeLife
		}
		time.AfterFunc(life, func() { b.desk.ToUI(func() { b.remove(n) }) })
	}
	text := widgets.NewText(builder.Shorten(builder.OneLine(n.Text), 600), widgets.Body, widgets.Wrap)
	sheet := container.NewStack(widgets.Inset(-3, -3, widgets.NewSheet(theme.ColorNameShadow, "", 11)),
		widgets.NewSheet(look.Card, look.Muted, 8))
	buttons := widgets.Row(4, button, dismiss)
	n.card = container.NewStack(
		sheet,
		widgets.Inset(
			6, 10,
			container.New(layout.NewBorderLayout(nil, nil, nil, buttons), container.NewBorder(nil, nil, widgets.Row(0, icon), nil, text),
				buttons),
		),
	)
	if i := slices.IndexFunc(b.Notices, func(old *Notice) bool { return !old.working }); i >= 0 && len(b.Notices) >= maxNotices {
		b.remove(b.Notices[i])
	}
	b.Notices = append(b.Notices, n)
	b.column.Add(n.card)
	b.Refresh()
	return n
}

func (b *Bar) remove(n *Notice) {
	if i := slices.Index(b.Notices, n); i >= 0 {
		if n.stop != nil {
			n.stop()
		}
		b.Notices = slices.Delete(b.Notices, i, i+1)
		b.column.Remove(n.card)
		b.Refresh()
	}
}

func (b *Bar) press(n *Notice) {
	if !n.working {
		b.remove(n)
	}
	n.Pressed()
}

// Press presses the newest button with a label, if there is one.
func (b *Bar) Press(label string) {
	for _, n := range slices.Backward(b.Notices) {
		if n.Button == label {
			b.press(n)
			return
		}
	}
}

// Dismiss closes the newest notice of finished work, and reports whether there was one.
func (b *Bar) Dismiss() bool {
	for _, n := range slices.Backward(b.Notices) {
		if !n.working {
			b.remove(n)
			return true
		}
	}
	return false
}

// Tell says a result, with its warnings. Any of those keeps it in view.
func (b *Bar) Tell(text string, warnings ...string) { b.Say(Warned(Notice{Text: text}, warnings)) }

// Warned returns a notice with warnings added.
func Warned(notice Notice, warnings []string) Notice {
	for _, warning := range warnings {
		notice.Text = notice.Text + " " + widgets.Sentence(warning) + "."
		notice.Failed = true
	}
	return notice
}
