package news

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/store"
)

// remembered is how many keys Told keeps.
const remembered = 500

// Told remembers, across restarts, which changes of a handoff the user has been told of.
type Told struct {
	store *store.Store
	keys  []string
}

// NewTold reads what has been told.
func NewTold(state *store.Store) *Told {
	return &Told{store: state, keys: strings.Fields(state.Mark(store.ToldHandoffs))}
}

// Has reports whether the user has been told.
func (t *Told) Has(key string) bool { return slices.Contains(t.keys, key) }

// Add notes that the user has been told.
func (t *Told) Add(key string) {
	t.keys = append(t.keys[max(0, len(t.keys)-remembered):], key)
	_ = t.store.SetMark(store.ToldHandoffs, strings.Join(t.keys, "\n")) // at worst, the next login tells it again
}
