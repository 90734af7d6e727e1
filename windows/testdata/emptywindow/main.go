// Emptywindow is the benchmarks' baseline: a Fyne window of the hierarchy's size, with nothing in it.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
)

func main() {
	app.SetMetadata(fyne.AppMetadata{ID: "io.github.muster_app.Empty", Migrations: map[string]bool{"fyneDo": true}})
	window := app.New().NewWindow("Empty")
	window.Resize(fyne.NewSize(1180, 740))
	window.CenterOnScreen()
	window.ShowAndRun()
}
