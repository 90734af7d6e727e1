package desk

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
)

// PickFolder asks for a folder, over a window.
func (b *Bar) PickFolder(window fyne.Window, title, confirm string, picked func(dir string)) {
	picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			b.Say(Notice{Text: err.Error(), Failed: true})
		} else if folder != nil {
			picked(folder.Path())
		}
	}, window)
	picker.SetConfirmText(confirm)
	picker.SetTitleText(title)
	picker.SetView(dialog.ListView)
	picker.Show()
	picker.Resize(window.Canvas().Size().SubtractWidthHeight(60, 60).Min(fyne.NewSize(860, 600)))
}
