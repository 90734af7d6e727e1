package recoverwindow

import (
	"cmp"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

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
	var options *widgets.Choice
	dialog := widgets.NewDialog(window, "Which conversation was "+b.ID+" in?", "Recover", func() {
		chosen(b.Conversations[options.Selected].ID)
	})
	options = dialog.Choice(labels...)
	options.Upright = true
	options.OnChanged = dialog.Accept.Enable
	if b.MustChoose {
		options.Selected = -1
		dialog.Accept.Disable()
	}
	dialog.Open(options, dialog.Note(widgets.Sentence(b.Notice)+"."), widgets.Inset(0, 6, options))
}
