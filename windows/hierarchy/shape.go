package hierarchy

import (
	"path/filepath"
	"slices"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// shape is how the user has arranged the board.
type shape struct {
	// Compact gives each builder one line.
	Compact bool          `json:"compact,omitempty"`
	Folded  []builder.Ref `json:"folded,omitempty"`
}

func shapeFile(data string) string { return filepath.Join(data, "hierarchy.json") }

func loadShape(data string) shape {
	saved, _ := safefile.ReadJSON[shape](shapeFile(data)) // a damaged one is the usual one
	return saved
}

func (s *shape) setFolded(home builder.Ref, folded bool) {
	s.Folded = slices.DeleteFunc(s.Folded, func(other builder.Ref) bool { return other == home })
	if folded {
		s.Folded = append(s.Folded, home)
	}
}

// reshaped draws the board in its new shape, and remembers that.
func (v *View) reshaped() {
	_ = safefile.WriteJSON(shapeFile(v.window.Data), v.shape) // it lasts as long as the window all the same
	v.board.arranged = arrangement{}
	v.draw(false)
}

func (v *View) toggleFold(home builder.Ref) {
	if home.Workspace == "" {
		return
	}
	v.shape.setFolded(home, !slices.Contains(v.shape.Folded, home))
	v.reshaped()
	v.board.choose(v.board.arranged.find(key{plotItem, home}))
}

func (v *View) foldAll(folded bool) {
	v.shape.Folded = nil
	for _, plot := range v.window.Snapshot.Plots {
		v.shape.setFolded(plot.Ref(), folded)
	}
	v.reshaped()
}

func (v *View) toggleDensity() {
	v.shape.Compact = !v.shape.Compact
	v.reshaped()
	v.board.reveal(v.board.current())
}
