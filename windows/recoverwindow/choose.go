package recoverwindow

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/widgets"
)

// chooseConversation asks which conversation a builder was in, where Muster can only guess.
func chooseConversation(window fyne.Window, b builder.Builder, chosen func(id string)) {
	var labels []string
	for _, conversation := range b.Conversations {
		age, _ := builder.Ago(conversation.Updated, time.Now())
		// The id's end tells apart conversations that open alike.
		tail := conversation.ID[max(0, len(conversation.ID)-6):]
		labels = append(labels, fmt.Sprintf("%s · %s · …%s", builder.Shorten(cmp.Or(conversation.Opening, "Untitled"), 56), age, tail))
	}
	var box *widget.PopUp
	options := widget.NewRadioGroup(labels, nil)
	accept := widgets.NewButton("Recover", widget.HighImportance, func() {
		box.Hide()
		chosen(b.Conversations[slices.Index(labels, options.Selected)].ID)
	})
	accept.Disable()
	options.Required, options.OnChanged = true, func(string) { accept.Enable() }
	if !b.MustChoose {
		options.SetSelected(labels[0])
	}
	why := widgets.NewText(sentence(b.Notice, false)+".", widgets.Quiet, widgets.Whole)
	question := widgets.NewText("Which conversation was "+b.ID+" in?", widgets.Strong, widgets.Whole)
	cancel := widgets.NewButton("Cancel", widget.LowImportance, func() { box.Hide() })
	buttons := container.NewHBox(layout.NewSpacer(), widgets.Row(6, cancel, accept))
	box = widget.NewModalPopUp(widgets.Inset(10, 12, widgets.Column(12, widgets.Column(-8, question, why), options, buttons)), window.Canvas())
	box.Show()
}
