package builder

import (
	"slices"
	"strconv"
	"time"
)

// Detail is what costs git or sampling to know. Only a detailed snapshot has it.
type Detail struct {
	// Standing is absent where the builder has no branch of its own, or nothing is known of its beginning.
	Standing *Standing `json:"standing,omitempty"`
	// Spec and Plan are the paths of those documents, where the builder has them.
	Spec     string   `json:"spec,omitempty"`
	Plan     string   `json:"plan,omitempty"`
	Activity Activity `json:"activity,omitzero"`
	// Uncommitted counts its files that differ from its last commit.
	Uncommitted int `json:"uncommitted,omitempty"`
	// Conflicts are those that its work would meet, committed or not. One with its base comes first.
	Conflicts   []Conflict   `json:"conflicts,omitempty"`
	PullRequest *PullRequest `json:"pullRequest,omitempty"`
	// Listening are the ports that its processes listen on.
	Listening []int `json:"listening,omitempty"`
}

// Standing is how a branch stands to its base.
type Standing struct {
	// Base is empty where the user has yet to say where the work lands.
	Base string `json:"base"`
	// Ahead counts the builder's own commits, and Behind those of the base that it lacks.
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
	// Merged is true where the branch has work of its own, and the base has all of it, squashed or not.
	Merged bool `json:"merged"`
	// BaseBehind counts the commits that the base lacks of its remote.
	BaseBehind int `json:"baseBehind,omitempty"`
	// Foreign counts the branch's commits that are neither the builder's nor the base's.
	Foreign int `json:"foreign,omitempty"`
	// Left names the builder's other branches that have work which this one lacks.
	Left []string `json:"left,omitempty"`
}

// Words are the standing's parts, such as "2 ahead" and "1 behind".
func (s *Standing) Words() (words []string) {
	if s == nil {
		return nil
	}
	if s.Merged {
		return []string{"merged"}
	}
	if s.Ahead > 0 {
		words = append(words, strconv.Itoa(s.Ahead)+" ahead")
	}
	if s.Behind > 0 {
		words = append(words, strconv.Itoa(s.Behind)+" behind")
	}
	for _, branch := range s.Left {
		words = append(words, "more on "+branch)
	}
	if s.Base == "" {
		words = append(words, "no base")
	}
	return words
}

// The sparkline's measures. A bucket counts the samples in which the builder printed.
const (
	ActivityBuckets = 20
	ActivityBucket  = 30 * time.Second
	ActivitySample  = 5 * time.Second
	FullBucket      = uint8(ActivityBucket / ActivitySample)
)

// Activity is when a builder printed. It is dated, so that time alone does not change it.
type Activity struct {
	// Latest is the latest sample with output. It lies in the last bucket.
	Latest  time.Time              `json:"latest"`
	Buckets [ActivityBuckets]uint8 `json:"buckets"`
}

// With returns the activity after output at a time.
func (a Activity) With(output time.Time) Activity {
	sample := output.Truncate(ActivitySample).UTC()
	if !sample.After(a.Latest) {
		return a
	}
	next := Activity{Latest: sample, Buckets: a.At(sample)}
	next.Buckets[ActivityBuckets-1]++
	return next
}

// At returns the buckets that end with the one that holds now.
func (a Activity) At(now time.Time) (buckets [ActivityBuckets]uint8) {
	passed := max(0, now.Truncate(ActivityBucket).Sub(a.Latest.Truncate(ActivityBucket))/ActivityBucket)
	if passed < ActivityBuckets {
		copy(buckets[:], a.Buckets[passed:])
	}
	return buckets
}

// Plot is a workspace's own state.
type Plot struct {
	// Machine is empty for this one.
	Machine string `json:"machine,omitempty"`
	Path    string `json:"path"`
	// Dark is why its folder cannot be read.
	Dark string `json:"dark,omitempty"`
	// Setup and Leftovers are in a detailed snapshot only.
	Setup     Setup      `json:"setup,omitzero"`
	Leftovers []Leftover `json:"leftovers,omitempty"`
}

// Ref returns the workspace's name.
func (p Plot) Ref() Ref { return Ref{Machine: p.Machine, Workspace: p.Path} }

// Setup is what a workspace's own settings provide.
type Setup struct {
	Agent string `json:"agent,omitempty"`
	// Prepares is true where there are files to copy or setup commands.
	Prepares bool `json:"prepares,omitempty"`
	Dev      bool `json:"dev,omitempty"`
	// Check is true where a command must pass before work lands.
	Check bool `json:"check,omitempty"`
	// Untrusted is true where there are commands that the user has yet to trust.
	Untrusted bool `json:"untrusted,omitempty"`
	// Environment is true for a research environment's folder.
	Environment bool `json:"environment,omitempty"`
	// Problem is what is wrong with the settings.
	Problem string `json:"problem,omitempty"`
}

// Leftover is a worktree that no builder owns.
type Leftover struct {
	Path   string `json:"path"`
	Branch string `json:"branch,omitempty"`
	Bytes  int64  `json:"bytes"`
	// Holds words what may exist nowhere else. It is empty until that has been counted.
	Holds string `json:"holds,omitempty"`
}

// Plot returns a workspace's state, or the zero Plot.
func (s Snapshot) Plot(path string) Plot {
	if i := slices.IndexFunc(s.Plots, func(plot Plot) bool { return plot.Path == path && plot.Machine == s.own }); i >= 0 {
		return s.Plots[i]
	}
	return Plot{}
}
