package desk

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/kit/widgets"
)

// PickFolder asks for a folder with the desktop's own picker. Where that has none, it asks for a path.
func (w *Window) PickFolder(title, confirm string, picked func(dir string)) {
	go func() {
		dir, err := w.Picker(context.Background(), title, confirm)
		w.ToUI(func() {
			if err != nil {
				w.askFolder(title, confirm, picked)
			} else if dir != "" {
				picked(dir)
			}
		})
	}()
}

func (w *Window) askFolder(title, confirm string, picked func(dir string)) {
	var path *widgets.Field
	box := widgets.NewDialog(w, title, confirm, func() {
		dir := strings.TrimSpace(path.Text)
		if home, err := os.UserHomeDir(); err == nil && !filepath.IsAbs(dir) {
			dir = filepath.Join(home, strings.TrimPrefix(dir, "~"))
		}
		picked(dir)
	})
	path = box.Field("~/code/shop", 1)
	box.Require(path)
	browse := widgets.NewButton("Browse…", widget.MediumImportance, func() {
		picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, _ error) {
			if folder != nil {
				path.SetText(folder.Path())
			}
		}, w.Window)
		picker.SetView(dialog.ListView)
		picker.Show()
		picker.Resize(w.Canvas().Size().SubtractWidthHeight(60, 60).Min(fyne.NewSize(860, 600)))
	})
	box.Open(path, box.Note("The folder's path."), widgets.Inset(0, 6, widgets.Beside(path, browse)))
}
