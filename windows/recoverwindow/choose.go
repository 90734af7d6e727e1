package recoverwindow

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/widgets"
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
	options := widget.NewRadioGroup(labels, nil)
	dialog := widgets.NewDialog(window, "Which conversation was "+b.ID+" in?", "Recover", func() {
		chosen(b.Conversations[slices.Index(labels, options.Selected)].ID)
	})
	dialog.Accept.Disable()
	options.Required, options.OnChanged = true, func(string) { dialog.Accept.Enable() }
	if !b.MustChoose {
		options.SetSelected(labels[0])
	}
	dialog.Open(nil, dialog.Note(widgets.Sentence(b.Notice)+"."), options)
}
