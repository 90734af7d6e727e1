package builder

import "strings"

// Fate is how a builder has ended.
type Fate string

// The fates. The last is for one that was cleaned up before they were recorded.
const (
	EndedMerged      Fate = "merged"
	EndedPullRequest Fate = "pull-request"
	EndedHandedOff   Fate = "handed-off"
	EndedDropped     Fate = "dropped"
	EndedUnknown     Fate = "cleaned-up"
)

// Words are such as "sent as a pull request".
func (f Fate) Words() string {
	if f == EndedPullRequest {
		return "sent as a pull request"
	}
	return strings.ReplaceAll(string(f), "-", " ")
}

// FateOf says how a builder ends if it is cleaned up now. merged says that its base has its work. It is pure.
func FateOf(b Builder, merged bool) Fate {
	switch {
	case merged:
		return EndedMerged
	case b.Handoff != nil && b.Handoff.State == HandoffClosed:
		return EndedHandedOff
	case b.Pull.IsOpen():
		return EndedPullRequest
	}
	return EndedDropped
}

// Rivals returns the other builders that were given the same task.
func (s Snapshot) Rivals(b Builder) (rivals []Builder) {
	for i := range s.Builders {
		if other := &s.Builders[i]; b.Group != "" && other.Group == b.Group && other.Ref() != b.Ref() {
			rivals = append(rivals, *other)
		}
	}
	return rivals
}
