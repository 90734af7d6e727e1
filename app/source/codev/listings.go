package codev

import (
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
)

// listings is a cache of the project folders that took a listing to find. An
// entry holds for one terminal, since a respawn may make a new folder.
type listings struct {
	path    string
	folders map[string]string
	changed bool
}

func loadListings(paths config.Paths) *listings {
	l := &listings{path: filepath.Join(paths.Data, "codev-folders.json")}
	l.folders, _ = safefile.ReadJSON[map[string]string](l.path)
	if l.folders == nil {
		l.folders = map[string]string{}
	}
	return l
}

func listingKey(m *member) string { return m.handle() + " " + m.terminal }

func (l *listings) folder(m *member) string { return l.folders[listingKey(m)] }

func (l *listings) remember(m *member, folder string) {
	l.folders[listingKey(m)] = folder
	l.changed = true
}

// save keeps the entries of present builders only.
func (l *listings) save(present roster) {
	if !l.changed {
		return
	}
	kept := map[string]string{}
	for _, m := range present.members {
		if folder := l.folder(m); folder != "" {
			kept[listingKey(m)] = folder
		}
	}
	_ = safefile.WriteJSON(l.path, kept) // without it, the next report lists again
}
