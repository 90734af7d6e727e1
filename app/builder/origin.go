package builder

import "time"

// Origin is where a builder's branch began. It is recorded at the spawn.
type Origin struct {
	// Ref is the base: a full name such as refs/remotes/origin/develop, or a bare one where only that is known, as from a teammate.
	// It is empty where the builder began at a tag or a commit, or on a branch whose beginning git does not know.
	Ref string `json:"ref,omitempty"`
	// Commit is where the builder's branch stood at the spawn, and Holds whose work that is.
	Commit string `json:"commit,omitempty"`
	Holds  Holds  `json:"holds,omitempty"`

	// Branch is the one that the builder was given, and At the time of that. Its record has both already.
	Branch string    `json:"-"`
	At     time.Time `json:"-"`
}

// Holds says whose work an origin's commit is. It is empty where that is not known.
type Holds string

// What an origin's commit may hold.
const (
	// HoldsBase marks a commit with none of the builder's work in its history.
	HoldsBase Holds = "base"
	// HoldsWork marks a commit with work that the builder has taken over, and that its base lacked.
	HoldsWork Holds = "work"
)
