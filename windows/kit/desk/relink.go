package desk

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/relink"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// AskRelink asks where a workspace's repository is now, and joins its builders and its trash to that.
func (w *Window) AskRelink(home builder.Ref) {
	var folder *widgets.Field
	var box *widgets.Dialog
	box = widgets.NewDialog(w, "Relink "+home.Place(), "Relink", func() {
		Run(w.Bar, Task[relink.Request, relink.Result]{
			Doing: "Relinking " + home.Place(), Action: relink.Relink.On(home.Machine), Edit: box.Reopen,
			Request: relink.Request{Path: strings.TrimSpace(folder.Text), From: home.Workspace},
			Done: func(result relink.Result) {
				w.Bar.Tell(result.Summary(), slices.Concat(result.Failed, result.Warnings)...)
			},
		})
	})
	folder = box.Field("The repository's folder", 1)
	folder.SetText(home.Workspace)
	box.Require(folder)
	note := box.Note("Its repository was moved or cloned again. In which folder is it now? " +
		"Its builders and its trash are joined to that, and none of their work is changed.")
	box.Open(folder, note, widgets.Inset(0, 6, folder))
}
